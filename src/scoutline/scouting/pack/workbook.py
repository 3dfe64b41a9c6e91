"""The pack as an Excel workbook."""

import io
from collections.abc import Sequence
from typing import Any

import msgspec
import polars as pl
from xlsxwriter import Workbook

from scoutline.scouting.pack.cover import Choice
from scoutline.scouting.pack.people import Man
from scoutline.scouting.reports import sheet as reports_sheet
from scoutline.scouting.reports.views import summary
from scoutline.scouting.workbooks import MONEY, add_sheet, table_sheet, workbook

# Column: heading, width and number format.
_SHORTLIST = {
    "rank": ("#", 5, "0"),
    "player": ("Player", 22, "@"),
    "team": ("Team", 20, "@"),
    "competition": ("Competition", 17, "@"),
    "position": ("Position", 10, "@"),
    "age": ("Age", 7, "0"),
    "minutes": ("Minutes", 10, "#,##0"),
    "value": ("Value", 14, MONEY),
    "estimated_value": ("Estimate", 14, MONEY),
    "value_date": ("Valued on", 12, "d mmm yyyy"),
    "contract_until": ("Contract", 12, "mmm yyyy"),
    "similarity": ("Style", 8, "0"),
    "level": ("Level", 8, "0"),
    "projected_level": ("Next level", 8, "0"),
    "chance": ("Works out", 8, "0%"),
    "confidence": ("Stays listed", 8, "0%"),
    "verdict": ("In short", 26, "@"),
    "added": ("Added by hand", 36, "@"),
}
_REASONS = {
    "rank": _SHORTLIST["rank"],
    "player": _SHORTLIST["player"],
    "likenesses": ("Likenesses", 56, "@"),
    "gaps": ("Gaps", 56, "@"),
    "trend": ("Trend", 28, "@"),
    "finishing": ("Finishing", 28, "@"),
    "caveats": ("Take care", 28, "@"),
    "note": ("Scout's note", 44, "@"),
    "note_by": ("Written", 24, "@"),
}
_CHOICES = {
    "place": ("For", 16, "@"),
    "player": _SHORTLIST["player"],
    "team": _SHORTLIST["team"],
    "fee": ("Fee", 14, MONEY),
    "basis": ("The fee is the", 14, "@"),
    "wage": ("Wage a week", 12, MONEY),
    "scouts": ("Scouts", 36, "@"),
}
_SCALE = {"type": "3_color_scale", "min_color": "#f3c9a8", "mid_color": "#ffffff", "max_color": "#9ccbe6"}


def render(
    text: dict[str, Any], choices: Sequence[Choice], lists: Sequence[tuple[pl.DataFrame, Man, list[Man]]]
) -> bytes:
    """Each list is its rows, the outgoing player and the candidates."""
    with workbook(buffer := io.BytesIO()) as book:
        for number, (rows, outgoing, men) in enumerate(lists, 1):
            suffix = f" {number}" * (len(lists) > 1)
            table_sheet(book, "Shortlist" + suffix, rows, _SHORTLIST, frozen=2)
            table_sheet(book, "Reasons" + suffix, rows, _REASONS, frozen=2)
            _metrics(book, suffix, [outgoing, *men])
        chosen = [
            (c.place, c.man.name, c.man.his["team"], *c.fee, c.wage, summary(c.man.dossier.reports))
            for c in choices
        ]
        table_sheet(book, "Recommendation", pl.DataFrame(chosen, list(_CHOICES), orient="row"), _CHOICES, 2)
        _reports(book, [man for _, _, men in lists for man in men] or [choice.man for choice in choices])

        lines = [text["title"], text["banner"], text["headline"], *map(": ".join, text["totals"])]
        lines += text["caveats"] + text["notes"]
        for part in text["lists"]:
            lines += [f"{part['title']}: {part['outgoing']}", part["brief"], part["lead"], *part["warnings"]]
        lines += [*map(": ".join, text["terms"]), text["small_print"]]
        add_sheet(book, "About", [("About this pack", 100, "@", pl.Series(list(filter(None, lines))))], 0)
    return buffer.getvalue()


def _metrics(book: Workbook, suffix: str, men: list[Man]) -> None:
    standings = [man.standing for man in men if man.standing is not None]
    labels = standings[0].select("metric", "group", "label", "unit")
    tables = [labels.join(table, on="metric", how="left", maintain_order="left") for table in standings]
    for title, column, form in (("Metrics", "value", "0.00"), ("Percentiles", "percentile", "0")):
        columns = [
            ("Group", 13, "@", labels["group"]),
            ("Metric", 36, "@", labels["label"]),
            ("Unit", 10, "@", labels["unit"]),
            *((man.name, 15, form, table[column]) for man, table in zip(men, tables, strict=True)),
        ]
        sheet = add_sheet(book, title + suffix, columns, frozen=3)
    sheet.conditional_format(1, 3, labels.height, 2 + len(tables), _SCALE)


def _reports(book: Workbook, men: list[Man]) -> None:
    rows = {
        report.id: msgspec.structs.asdict(report)
        | {"player": man.name, "team": man.his["team"], "links": "\n".join(report.links)}
        for man in men
        for report in man.dossier.reports
    }
    if rows:
        table = pl.DataFrame(list(rows.values()), infer_schema_length=None)
        looks = {name: look for name, look in reports_sheet.LOOKS.items() if name in table.columns}
        table_sheet(book, "Scouts' reports", table, looks, frozen=1)
