"""The director's pack: one summary page, then a page a candidate, as HTML, PDF or an Excel workbook."""

import base64
import json
from collections.abc import Sequence
from functools import cached_property
from importlib import resources
from pathlib import Path
from typing import Any

import polars as pl

from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.scouting import export
from scoutline.scouting.pack import content, workbook
from scoutline.scouting.pack.questions import Report
from scoutline.scouting.players.standings import radar, standings
from scoutline.scouting.replace.successors import Successors
from scoutline.store import files

MAX_CANDIDATES = 30


class Pack:
    def __init__(
        self,
        successors: Successors,
        rows: Array,
        shown: pl.DataFrame | None = None,
        warnings: Sequence[str] = (),
    ) -> None:
        """`shown` has a saved list's own figures and notes, row for row. They stand over today's."""
        if len(rows) > MAX_CANDIDATES:
            raise InputError(
                Notice("option", f"A pack holds at most {MAX_CANDIDATES} players. Lower {{option:top}}.")
            )
        self._successors, self._rows = successors, rows
        self.rows = successors.table(rows).with_columns(note=pl.lit(None, pl.String))
        if shown is not None:
            self.rows = self.rows.with_columns(shown.get_columns())
        self._standings, peers = standings(successors.data, [successors.search.model_rows[0], *rows])
        self._text = content.pack_text(successors, self.rows, peers, warnings)

    def save(self, path: str | Path) -> None:
        """As `.html`, `.pdf` or `.xlsx`."""
        path = Path(path)
        files.write_atomically(path, self.render(path.suffix.lower().removeprefix(".")))

    def render(self, kind: str) -> bytes:
        renderers = {"html": self._html, "pdf": self._pdf, "xlsx": self._xlsx}
        if kind not in renderers:
            raise InputError(f"A pack is saved as .html, .pdf or .xlsx, not as .{kind}.")
        return renderers[kind]()

    def _html(self) -> bytes:
        from jinja2 import Template

        pictures = {name: base64.b64encode(svg).decode() for name, svg in self._pictures.items()}
        template: Template = Template(_template("pack.html").decode(), autoescape=True)
        return template.render(self._text, pictures=pictures).encode()

    def _pdf(self) -> bytes:
        import matplotlib
        import typst

        # The text goes in as data, so nothing in a name or a note is ever read as markup.
        sources: Any = {"main.typ": _template("pack.typ"), **self._pictures}
        text = json.dumps(self._text | {"pictures": list(self._pictures)})
        fonts = [str(Path(matplotlib.get_data_path()) / "fonts" / "ttf")]
        return bytes(typst.compile(sources, font_paths=fonts, sys_inputs={"pack": text}))

    def _xlsx(self) -> bytes:
        return workbook.render(self._text, self.rows, self._standings, self._successors.search.name)

    @cached_property
    def _pictures(self) -> dict[str, bytes]:
        from scoutline.charts.players import action_maps, radar_and_bars

        data, model = self._successors.data, self._successors.model
        profiles = [model, *self.rows.to_dicts()]
        events = data.actions_of(profiles) if data.kind == "events" else []
        figures = {}
        for number, row in enumerate(self._rows, 1):
            pair = [self._successors.search.model_rows[0], row]
            shape = radar(data, pair, [self._standings[0], self._standings[number]])
            shown = pl.col("label").is_in(list(shape.labels))
            bars = self._standings[number].filter(shown)
            figures[f"radar-{number}.svg"] = radar_and_bars(shape, bars, profiles[number]["player"])
            if events:
                figures[f"maps-{number}.svg"] = action_maps(
                    [(profiles[n]["player"], events[n]) for n in (0, number)]
                )
        return {name: export.figure_to_bytes(figure, "svg") for name, figure in figures.items()}


def report(data: View, asked: Report) -> Pack:
    successors = Successors(data, asked)
    return Pack(successors, successors.chosen)


def _template(name: str) -> bytes:
    return resources.files(__package__).joinpath(name).read_bytes()
