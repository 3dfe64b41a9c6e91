"""Columns of money: what a header such as `Value (€m)` or `Annual salary` says of its cells."""

import re

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.text import fold
from scoutline.readers.grids.values import parse_numbers

_MULTIPLES = dict.fromkeys(("m", "million", "millions", "mio"), 1e6) | dict.fromkeys(
    ("k", "000", "000s"), 1e3
)
_WEEKS = dict.fromkeys(("annual", "annum", "yearly", "year", "yr", "season", "pa"), 52.0)
_WEEKS |= dict.fromkeys(("month", "monthly", "pm", "pcm"), 52 / 12)
_OTHER_MONEY = r"(?i)[£$]|\b(gbp|usd|pounds|dollars)\b"


def header_words(name: str) -> list[str]:
    """`p.a.` and `p/m` are one word each, so that a month is not taken for a million."""
    return re.sub(r"\bp ([am])\b", r"p\1", fold(name.replace("€", " "))).split()


def amounts(cells: pl.Series, decimal_comma: bool, weekly: bool = False) -> pl.Series:
    """In whole units, by the header that the series is named after. A cell such as `15m` has its own unit."""
    words = header_words(cells.name)
    multiple = next((_MULTIPLES[word] for word in words if word in _MULTIPLES), 1.0)
    weeks = next((_WEEKS[word] for word in words if weekly and word in _WEEKS), 1.0)
    numbers = parse_numbers(cells, decimal_comma)
    if multiple == 1:
        return numbers / weeks
    has_unit = cells.str.contains(r"(?i)\d\s*[kmbt]").fill_null(False)
    return numbers.zip_with(has_unit, numbers * multiple) / weeks


def parse_money(typed: str | float) -> float:
    """`15m`, `€1.5M`, `800k` or `15,000,000`, read as a table's cell would be."""
    amount = parse_numbers(pl.Series([str(typed)]))[0]
    if amount is None or amount < 0 or re.search(r"%|\d[+-]\d", str(typed)):
        raise InputError(f"'{typed}' is not an amount of money. Write it as 15m, 800k or 15000000.")
    return float(amount)


def is_other_money(cells: pl.Series) -> bool:
    in_header = re.search(_OTHER_MONEY, cells.name.replace("_", " "))
    return bool(in_header) or cells.str.contains(_OTHER_MONEY).any()
