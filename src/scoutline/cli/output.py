"""Answers on standard output."""

import sys
from pathlib import Path
from typing import Any, Literal

import click
import polars as pl

from scoutline.cli.terminal import IN_TERMINAL, printable, say
from scoutline.domain.currency import is_money_column
from scoutline.domain.text import format_money, format_number
from scoutline.scouting import export
from scoutline.scouting.answer import Answer

MAX_TABLE_ROWS = 200
_PIPE_WIDTH = 240


def show(result: Answer | pl.DataFrame, style: str, output: Path | None, plot: Path | None) -> None:
    answer = result.worded(IN_TERMINAL) if isinstance(result, Answer) else Answer("", result)
    if plot:
        answer.plot(plot)
        say(f"Drew {plot}")
    if output:
        answer.save(output)
        say(f"Saved {answer.rows.height:,} rows to {output}")
    elif style == "table":
        if answer.lead:
            click.echo(printable(answer.notes[0]) + "\n")
        for title in answer.lead:
            _print_table(title, answer.details[title].select(c for c in answer.details[title] if c.count()))
        _print_table(answer.title, answer.rows.select(answer.headline or pl.all()))
        for title, table in answer.details.items():
            if title not in answer.lead:
                _print_table(title, table)
    else:
        encode = export.to_csv if style == "csv" else export.to_json
        click.echo(encode(export.with_currencies(answer.rows)).encode(), nl=False)
    for note in answer.notes:
        say(note)


def _print_table(title: str, rows: pl.DataFrame) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    money = {name for name in rows.columns if is_money_column(name, rows.columns)}
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for name, dtype in rows.schema.items():
        # In a narrow terminal, text wraps and numbers stay whole.
        numeric = dtype.is_numeric()
        justify: Literal["left", "right"] = "right" if numeric else "left"
        table.add_column(
            Text(printable(name)), justify=justify, overflow="fold", no_wrap=numeric and " " not in name
        )
    for row in rows.head(MAX_TABLE_ROWS).iter_rows(named=True):
        table.add_row(*(Text(_cell(name, value, name in money)) for name, value in row.items()))
    console = Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH, highlight=False)
    if title:
        console.print(Text(printable(title), style="bold"))
    console.print(table)
    if rows.height > MAX_TABLE_ROWS:
        say(
            f"The first {MAX_TABLE_ROWS} of {rows.height:,} rows. For all, use --format csv or --output FILE."
        )


def _cell(column: str, value: Any, is_money: bool) -> str:
    if value is None:
        return "–"
    if isinstance(value, list):
        return printable("\n".join(f"• {item}" for item in value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return format_money(value) if is_money else format_number(value, column)
    return printable(str(value))
