"""The pack as an Excel workbook, with real numbers that the reader can sort."""

import io
from textwrap import wrap
from typing import Any

import polars as pl
from xlsxwriter import Workbook

from scoutline.scouting.export import TEXT_STAYS_TEXT

# Column: heading, width and number format.
_SHORTLIST = {
    "rank": ("#", 5, "0"),
    "player": ("Player", 22, "@"),
    "team": ("Team", 20, "@"),
    "competition": ("Competition", 17, "@"),
    "position": ("Position", 10, "@"),
    "age": ("Age", 7, "0"),
    "minutes": ("Minutes", 10, "#,##0"),
    "value": ("Value", 14, "€#,##0"),
    "value_date": ("Valued on", 12, "d mmm yyyy"),
    "contract_until": ("Contract", 12, "mmm yyyy"),
    "similarity": ("Style", 8, "0"),
    "level": ("Level", 8, "0"),
    "projected_level": ("Next level", 8, "0"),
    "chance": ("Works out", 8, "0%"),
    "confidence": ("Stays listed", 8, "0%"),
    "verdict": ("In short", 26, "@"),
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
}
_HEADING = {"bold": True, "font_color": "white", "bg_color": "#16202a", "text_wrap": True, "valign": "top"}
_LINE_POINTS, _TALLEST_ROW = 15, 409
_SCALE = {"type": "3_color_scale", "min_color": "#f3c9a8", "mid_color": "#ffffff", "max_color": "#9ccbe6"}


def render(text: dict[str, Any], rows: pl.DataFrame, standings: list[pl.DataFrame], outgoing: str) -> bytes:
    buffer = io.BytesIO()
    with Workbook(buffer, TEXT_STAYS_TEXT | {"in_memory": True}) as book:
        cells = rows.with_columns(pl.col("likenesses", "gaps", "caveats").list.join("\n"))
        for title, looks in (("Shortlist", _SHORTLIST), ("Reasons", _REASONS)):
            _sheet(book, title, [(*look, cells[name]) for name, look in looks.items()], frozen=2)

        labels = standings[0].select("metric", "group", "label", "unit")
        tables = [labels.join(table, on="metric", how="left", maintain_order="left") for table in standings]
        for title, column, form in (("Metrics", "value", "0.00"), ("Percentiles", "percentile", "0")):
            columns = [
                ("Group", 13, "@", labels["group"]),
                ("Metric", 36, "@", labels["label"]),
                ("Unit", 10, "@", labels["unit"]),
            ]
            columns += [
                (name, 15, form, table[column])
                for name, table in zip([outgoing, *rows["player"]], tables, strict=True)
            ]
            sheet = _sheet(book, title, columns, frozen=3)
        sheet.conditional_format(1, 3, labels.height, 2 + len(tables), _SCALE)

        lines = [text[key] for key in ("title", "banner", "outgoing", "brief", "lead")] + text["warnings"]
        lines += [f"{term}: {meaning}" for term, meaning in text["terms"]] + [text["small_print"]]
        _sheet(book, "About", [("About this list", 100, "@", pl.Series(list(filter(None, lines))))], frozen=0)
    return buffer.getvalue()


def _sheet(book: Workbook, title: str, columns: list[tuple[str, int, str, pl.Series]], frozen: int) -> Any:
    sheet, lines = book.add_worksheet(title), [1] * (1 + len(columns[0][3]))
    for number, (name, width, form, values) in enumerate(columns):
        side = {"align": "left" if form == "@" else "right", "indent": 1}
        heading = book.add_format(_HEADING | side)
        look = book.add_format({"num_format": form, "text_wrap": True, "valign": "top"} | side)
        sheet.set_column(number, number, width + 2)
        for row, value in enumerate([name, *values]):
            if isinstance(value, str):
                sheet.write_string(row, number, value, look if row else heading)
                lines[row] = max(lines[row], sum(len(wrap(line, width)) for line in value.splitlines()))
            else:
                sheet.write(row, number, value, look)
    # Not every spreadsheet program fits a row to its wrapped text.
    for row, count in enumerate(lines):
        sheet.set_row(row, min(_LINE_POINTS * count + 2, _TALLEST_ROW))
    sheet.repeat_rows(0)
    sheet.freeze_panes(1, frozen)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    return sheet
