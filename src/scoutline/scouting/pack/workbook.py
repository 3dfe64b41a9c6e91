"""The pack as an Excel workbook."""

import io
from collections.abc import Sequence
from typing import Any

import msgspec
import polars as pl
from xlsxwriter import Workbook

from scoutline.domain.columns import COLUMNS
from scoutline.scouting.pack.cover import Choice
from scoutline.scouting.pack.people import Candidate
from scoutline.scouting.reports import sheet as reports_sheet
from scoutline.scouting.reports.views import summary
from scoutline.scouting.workbooks import Look, add_sheet, table_sheet, workbook

_OWN_LOOKS = {
    "added": ("Added by hand", 36, "@"),
    "note": ("Scout's note", 44, "@"),
    "note_by": ("Written", 24, "@"),
    "place": ("For", 16, "@"),
    "basis": ("The fee is the", 14, "@"),
    "scouts": ("Scouts", 36, "@"),
}


def _looks(keys: str) -> dict[str, Look]:
    return {key: _OWN_LOOKS.get(key) or COLUMNS[key].in_a_sheet for key in keys.split()}


_SHORTLIST = _looks(
    "rank player team competition position age minutes value estimated_value value_date contract_until "
    "similarity level projected_level potential chance confidence verdict added"
)
_REASONS = _looks("rank player likenesses gaps trend finishing caveats note note_by")
_CHOICES = _looks("place player team fee basis wage scouts")
_SCALE = {"type": "3_color_scale", "min_color": "#f3c9a8", "mid_color": "#ffffff", "max_color": "#9ccbe6"}


def render(
    text: dict[str, Any],
    choices: Sequence[Choice],
    lists: Sequence[tuple[pl.DataFrame, Candidate, list[Candidate]]],
) -> bytes:
    """Each list is its rows, the outgoing player and the candidates."""
    with workbook(buffer := io.BytesIO()) as book:
        for number, (rows, outgoing, men) in enumerate(lists, 1):
            suffix = f" {number}" * (len(lists) > 1)
            _link_videos(table_sheet(book, "Shortlist" + suffix, rows, _SHORTLIST, frozen=2), _SHORTLIST, men)
            table_sheet(book, "Reasons" + suffix, rows, _REASONS, frozen=2)
            _metrics(book, suffix, [outgoing, *men])
        chosen = [
            (c.place, c.man.name, c.man.figures["team"], *c.fee, c.man.wage, summary(c.man.dossier.reports))
            for c in choices
        ]
        sheet = table_sheet(
            book, "Recommendation", pl.DataFrame(chosen, list(_CHOICES), orient="row"), _CHOICES, 2
        )
        _link_videos(sheet, _CHOICES, [choice.man for choice in choices])
        _reports(book, [man for _, _, men in lists for man in men] or [choice.man for choice in choices])

        for title, (head, *cells) in (*text["sides"], *text["appendix"]):
            columns = [
                (name, 24, "@", pl.Series([row[n] for row in cells], dtype=pl.String))
                for n, name in enumerate(head)
            ]
            add_sheet(book, title, columns, frozen=1)

        lines = [
            text["title"],
            text["banner"],
            *text["objections"],
            text["headline"],
            *map(": ".join, text["totals"]),
        ]
        lines += (
            text["caveats"] + [": ".join(move) for move in text["moves"]] + text["notes"] + text["end_notes"]
        )
        for part in text["lists"]:
            lines += [f"{part['title']}: {part['outgoing']}", part["brief"], part["lead"], *part["warnings"]]
        lines += [*map(": ".join, text["terms"]), text["small_print"]]
        add_sheet(book, "About", [("About this pack", 100, "@", pl.Series(list(filter(None, lines))))], 0)
    return buffer.getvalue()


def _link_videos(sheet: Any, columns: dict[str, Look], men: Sequence[Candidate]) -> None:
    for row, man in enumerate(men, 1):
        if address := man.video:
            sheet.write_url(row, len(columns), address, string="Video")


def _metrics(book: Workbook, suffix: str, men: list[Candidate]) -> None:
    ranked = [man.percentiles for man in men if man.percentiles is not None]
    labels = ranked[0].select("metric", "group", "label", "unit")
    tables = [labels.join(table, on="metric", how="left", maintain_order="left") for table in ranked]
    for title, column, form in (("Metrics", "value", "0.00"), ("Percentiles", "percentile", "0")):
        columns = [
            ("Group", 13, "@", labels["group"]),
            ("Metric", 36, "@", labels["label"]),
            ("Unit", 10, "@", labels["unit"]),
            *((man.name, 15, form, table[column]) for man, table in zip(men, tables, strict=True)),
        ]
        sheet = add_sheet(book, title + suffix, columns, frozen=3)
    sheet.conditional_format(1, 3, labels.height, 2 + len(tables), _SCALE)


def _reports(book: Workbook, men: list[Candidate]) -> None:
    rows = {
        report.id: msgspec.structs.asdict(report)
        | {"player": man.name, "team": man.figures["team"], "links": "\n".join(report.links)}
        for man in men
        for report in man.dossier.reports
    }
    if rows:
        table = pl.DataFrame(list(rows.values()), infer_schema_length=None)
        looks = {name: look for name, look in reports_sheet.LOOKS.items() if name in table.columns}
        table_sheet(book, "Scouts' reports", table, looks, frozen=1)
