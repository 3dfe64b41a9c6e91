"""The director's pack: the recommendation, each list, and a page a player, as HTML, PDF or a workbook."""

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from importlib import resources
from pathlib import Path
from typing import Any

import polars as pl

from scoutline.data.prices import is_linked
from scoutline.domain import progress
from scoutline.domain.columns import COLUMNS
from scoutline.domain.errors import InputError
from scoutline.domain.text import listed, printable
from scoutline.models.ability.scale import MEANING
from scoutline.scouting.pack import case, people, workbook
from scoutline.scouting.pack.cover import Choice, cover
from scoutline.scouting.pack.people import Candidate
from scoutline.store import files

Table = Sequence[Sequence[str]]
_LIST_TERMS = {
    COLUMNS[key].label: COLUMNS[key].meaning
    for key in ("similarity", "projected_level", "potential", "chance")
}
_TERMS = {
    "Level": MEANING.removeprefix("Level: "),
    COLUMNS["estimated_value"].label: COLUMNS["estimated_value"].meaning,
    "Scouts": "Their mean grade against his league, where a regular is 5 or 6, and their latest advice.",
    "Percentile": "The share of comparable players whom he beats. Counts are per 90 minutes.",
}


@dataclass(frozen=True)
class Part:
    """One list."""

    text: dict[str, Any]
    rows: pl.DataFrame
    men: list[Candidate]
    outgoing: Candidate
    peers: str
    next_seasons: list[list[list[str]]]


@dataclass(frozen=True)
class Extras:
    """What a plan adds to a pack. A table is a title, and rows of which the first is its head."""

    totals: Sequence[tuple[str, str]] = ()  # In place of the usual ones.
    sides: Sequence[tuple[str, Table]] = ()  # Side by side on the first page.
    moves: Sequence[tuple[str, str]] = ()
    others: Sequence[Table] = ()  # For each man who is chosen, who else would do.
    appendix: Sequence[tuple[str, Table]] = ()
    end_notes: Sequence[str] = ()


class Pack:
    def __init__(
        self,
        title: str,
        choices: Sequence[Choice],
        parts: Sequence[Part] = (),
        *,
        headline: str | None = None,
        budget: float | None = None,
        notes: Sequence[str] = (),
        extras: Extras | None = None,
    ) -> None:
        """With no lists, the pages are those of the men who are chosen."""
        self._choices, self._parts = choices, parts
        self._alone = [] if parts else [choice.man for choice in choices]
        self.rows = (
            pl.concat([part.rows for part in parts], how="diagonal_relaxed") if parts else pl.DataFrame()
        )
        men = [*self._alone, *(part.outgoing for part in parts)]
        views = list({man.data.name: man.data for man in men if man.data}.values())
        sources = [
            f"Dataset '{data.name}' ({listed(data.seasons, 12)}). {data.credit}"
            + " Values: Transfermarkt, or the club's own sheet." * (is_linked(data) and not data.made_up)
            for data in views
        ]
        today, extras = date.today(), extras or Extras()
        others = extras.others or [()] * len(self._alone)
        text = cover(choices, headline, budget) | {
            "title": title,
            "banner": next((data.credit for data in views if data.made_up), ""),
            "notes": list(notes),
            "lists": [self._list(part, number) for number, part in enumerate(parts)],
            "alone": [
                self._page(
                    man,
                    f"alone-{n}",
                    man.figures.get("peers", ""),
                    None,
                    [case.next_season(man), others[n]],
                    case.of(man),
                )
                for n, man in enumerate(self._alone)
            ],
            "sides": extras.sides,
            "moves": extras.moves,
            "appendix": extras.appendix,
            "end_notes": list(
                dict.fromkeys([*extras.end_notes, *(n for p in parts for n in p.text["not_searched"])])
            ),
            "terms": [
                term
                for term in (_LIST_TERMS | _TERMS).items()
                if parts or term[0] != COLUMNS["similarity"].label
            ],
            "small_print": " ".join([f"Made on {today.day} {today:%B %Y} with Scoutline.", *sources]),
        }
        text["totals"] = extras.totals or text["totals"]
        self._text: dict[str, Any] = _printable(text)

    def save(self, path: str | Path) -> None:
        """As `.html`, `.pdf` or `.xlsx`."""
        path = Path(path)
        files.write_atomically(path, self.render(path.suffix.lower().removeprefix(".")))

    def render(self, kind: str) -> bytes:
        renderers = {"html": self._html, "pdf": self._pdf, "xlsx": self._xlsx}
        if kind not in renderers:
            raise InputError(f"A pack is saved as .html, .pdf or .xlsx, not as .{kind}.")
        return renderers[kind]()

    def _list(self, part: Part, number: int) -> dict[str, Any]:
        pages = [
            self._page(man, f"{number}-{place}", part.peers, part.outgoing, [part.next_seasons[place]])
            for place, man in enumerate(part.men)
        ]
        return part.text | {"pages": pages}

    def _page(self, man: Candidate, key: str, peers: str, *against: Any) -> dict[str, Any]:
        return people.page(man, key, *against) | {"peers": f"His figure, and its percentile among {peers}."}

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
        # Typst takes the machine's own fonts for any script that this one lacks.
        fonts = [str(Path(matplotlib.get_data_path()) / "fonts" / "ttf")]
        return bytes(typst.compile(sources, font_paths=fonts, sys_inputs={"pack": text}))

    def _xlsx(self) -> bytes:
        lists = [(part.rows, part.outgoing, part.men) for part in self._parts]
        return workbook.render(self._text, self._choices, lists)

    @cached_property
    def _pictures(self) -> dict[str, bytes]:
        wanted: list[tuple[Candidate, str, Candidate | None]] = [
            (man, f"alone-{n}", None) for n, man in enumerate(self._alone)
        ]
        for number, part in enumerate(self._parts):
            wanted += [(man, f"{number}-{place}", part.outgoing) for place, man in enumerate(part.men)]
        drawn: dict[str, bytes] = {}
        for done, each in enumerate(wanted, 1):
            drawn |= people.pictures(*each)
            progress.report("Drawing the pack", done, len(wanted))
        return drawn


def _printable(text: Any) -> Any:
    if isinstance(text, dict):
        return {key: _printable(value) for key, value in text.items()}
    if isinstance(text, list | tuple):
        return list(map(_printable, text))
    return printable(text) if isinstance(text, str) else text


def _template(name: str) -> bytes:
    return resources.files(__package__).joinpath(name).read_bytes()
