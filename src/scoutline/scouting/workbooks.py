"""Excel sheets for people to read, with real numbers that they can sort."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from textwrap import wrap
from typing import Any

import polars as pl
from xlsxwriter import Workbook

from scoutline.domain.currency import current
from scoutline.scouting.export import TEXT_STAYS_TEXT, write_text

Look = tuple[str, int, str]  # A column's heading, width and number format.
MONEY = "money"  # Euros, to be shown in the workspace's currency.
_HEADING = {"bold": True, "font_color": "white", "bg_color": "#16202a", "text_wrap": True, "valign": "top"}
_LINE_POINTS, _TALLEST_ROW = 15, 409


@contextmanager
def workbook(buffer: io.BytesIO) -> Iterator[Workbook]:
    with Workbook(buffer, TEXT_STAYS_TEXT | {"in_memory": True}) as book:
        yield book


def table_sheet(
    book: Workbook, title: str, rows: pl.DataFrame, looks: Mapping[str, Look], frozen: int
) -> Any:
    cells = rows.with_columns(pl.selectors.list().list.join("\n"))
    return add_sheet(book, title, [(*look, cells[name]) for name, look in looks.items()], frozen)


def add_sheet(book: Workbook, title: str, columns: list[tuple[str, int, str, pl.Series]], frozen: int) -> Any:
    sheet, lines = book.add_worksheet(title), [1] * (1 + len(columns[0][3]))
    for number, (name, width, form, values) in enumerate(columns):
        if form == MONEY:
            values, form = current().from_euros(values.cast(pl.Float64)), f'"{current().symbol}"#,##0'
        side = {"align": "left" if form == "@" else "right", "indent": 1}
        heading = book.add_format(_HEADING | side)
        look = book.add_format({"num_format": form, "text_wrap": True, "valign": "top"} | side)
        sheet.set_column(number, number, width + 2)
        for row, value in enumerate([name, *values]):
            if isinstance(value, str):
                write_text(sheet, row, number, value, look if row else heading)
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
