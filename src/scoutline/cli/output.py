"""Answers on standard output."""

import shutil
import sys
from pathlib import Path
from typing import Any, Literal

import click
import polars as pl

from scoutline.cli.terminal import IN_TERMINAL, printable, say
from scoutline.domain import columns as declared
from scoutline.domain.text import listed
from scoutline.scouting import export
from scoutline.scouting.answer import Answer

MAX_TABLE_ROWS = 200
_PIPE_WIDTH = 120
_WIDEST_HEADING, _GAP = 12, 2
# An import of a folder has hundreds of each. The other formats give them all.
_LONG_LISTS = ("files", "competition")


def show(result: Answer | pl.DataFrame, style: str, output: Path | None, plot: Path | None) -> None:
    answer = result.worded(IN_TERMINAL) if isinstance(result, Answer) else Answer("", result)
    notes = list(answer.notes)
    if plot:
        answer.plot(plot)
        say(f"Drew {plot}")
    if output:
        answer.save(output)
        say(f"Saved {answer.rows.height:,} rows to {output}")
    elif style == "table":
        if answer.lead or answer.leading:
            click.echo(printable(notes.pop(0)) + "\n")
        for title in answer.lead:
            print_table(title, answer.details[title].select(c for c in answer.details[title] if c.count()))
        print_table(answer.title, answer.rows[: answer.leading].select(answer.headline or pl.all()))
        if answer.leading and answer.leading < answer.rows.height:
            say(f"For all {answer.rows.height:,} rows, use --format csv or --output FILE.")
        for title, table in answer.details.items():
            if title not in answer.lead:
                print_table(title, table)
    else:
        encode = export.to_csv if style == "csv" else export.to_json
        click.echo(encode(export.with_currencies(answer.rows)).encode(), nl=False)
    for note in notes:
        say(note)


def print_table(title: str, rows: pl.DataFrame) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    columns = {
        c.name: [_cell(c.name, value, rows.columns) for value in c.to_list()]
        for c in rows.head(MAX_TABLE_ROWS)
    }
    headings = [_heading(printable(name), rows.schema[name].is_numeric()) for name in columns]
    texts = [[heading, *cells] for heading, cells in zip(headings, columns.values(), strict=True)]
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_WIDTH
    widths = _widths(texts, room - _GAP * len(texts))
    for name, heading, width in zip(columns, headings, widths, strict=True):
        justify: Literal["left", "right"] = "right" if rows.schema[name].is_numeric() else "left"
        table.add_column(Text(heading), justify=justify, overflow="fold", width=width)
    for row in zip(*columns.values(), strict=True):
        table.add_row(*map(Text, row))
    console = Console(width=max(room, sum(widths) + _GAP * len(widths)), highlight=False)
    if title:
        console.print(Text(printable(title), style="bold"))
    console.print(table)
    if rows.height > MAX_TABLE_ROWS:
        say(
            f"The first {MAX_TABLE_ROWS} of {rows.height:,} rows. For all, use --format csv or --output FILE."
        )


def _heading(name: str, is_numeric: bool) -> str:
    return "\n".join(name.rsplit("_", 1)) if is_numeric and len(name) > _WIDEST_HEADING else name


def _widths(columns: list[list[str]], room: int) -> list[int]:
    """Where room is short, the widest text wraps first, and only between words."""
    from rich.cells import cell_len

    least = [max(map(cell_len, " ".join(cells).split()), default=1) for cells in columns]
    most = [max(map(cell_len, "\n".join(cells).split("\n"))) for cells in columns]
    for limit in range(max(room, 1), 0, -1):
        widths = [max(word, min(line, limit)) for word, line in zip(least, most, strict=True)]
        if sum(widths) <= room:
            break
    return widths


def _cell(column: str, value: Any, beside: list[str]) -> str:
    if isinstance(value, list):
        return printable("\n".join(f"• {item}" for item in value))
    if isinstance(value, str) and column in _LONG_LISTS:
        return printable(listed(value.split(", "), 4))
    return printable(declared.show(value, column, beside))
