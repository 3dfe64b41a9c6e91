"""Numbers and dates as people and spreadsheets write them. What cannot be read comes back as null."""

import re
from calendar import monthrange
from datetime import date

import numpy as np
import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.text import fold

BLANKS = [
    "",
    "-",
    "--",
    "–",
    "—",
    "NA",
    "N/A",
    "n/a",
    "na",
    "#N/A",
    "nan",
    "NaN",
    "NAN",
    "NULL",
    "null",
    "<NA>",
]

# `2,160` and `2.160` prove nothing: either mark may group thousands.
_PROVES = (
    r"^[^\d.,]{0,3}(0?MARK\d+|\d+MARK(\d\d?|\d{4,})|\d{4,}MARK\d+|\d+(GROUP\d{3})+(MARK\d+|GROUP\d{3}))\D*$"
)
_PROVES_COMMA = _PROVES.replace("MARK", ",").replace("GROUP", r"\.")
_PROVES_POINT = _PROVES.replace("MARK", r"\.").replace("GROUP", ",")
_NUMBER = (
    r"^(-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(?:[+-]\d+)?(?:(k|th|tsd|mila|m|mio|mln|mill|million|bn)\.?)?$"
)
_MULTIPLES = dict.fromkeys(["k", "th", "tsd", "mila"], 1e3) | {"bn": 1e9}
_MULTIPLES |= dict.fromkeys(["m", "mio", "mln", "mill", "million"], 1e6)
_DATE_FORMATS = ("%Y-%m-%d", "%Y%m%d", "%b-%d-%Y", "%d-%b-%Y", "%B-%d-%Y", "%d-%B-%Y")
# How each month's name starts in English, German, Spanish, French, Italian and Portuguese.
_MONTHS = (
    "jan ene gen, feb fev, mar mrz, apr abr avr, may mai mag, jun juin giu, jul juil lug, aug ago "
    "aou, sep set, oct okt ott out, nov, dec dez dic"
)
_EXCEL_EPOCH = (date(1899, 12, 30) - date(1970, 1, 1)).days


def has_decimal_comma(cells: pl.Series, otherwise: bool = False) -> bool:
    commas, points = (int(cells.str.contains(proof).sum()) for proof in (_PROVES_COMMA, _PROVES_POINT))
    return otherwise if commas == points else commas > points


def plain_numbers(cells: pl.Series, decimal_comma: bool) -> pl.Series:
    plain = cells.str.replace_many([",", "."], [".", "?"]) if decimal_comma else cells
    return plain.cast(pl.Float64, strict=False)


def parse_numbers(cells: pl.Series, decimal_comma: bool = False) -> pl.Series:
    """
    `2,160`, `0,63`, `+0.3`, `48%`, `89+3`, `€103.5M` or `4 ★` as Float64.
    `decimal_comma` is the file's habit. It decides only where the column itself does not.
    """
    numbers = plain_numbers(cells, decimal_comma)
    if numbers.null_count() > cells.null_count():
        text = cells.str.normalize("NFKC").str.to_lowercase().str.replace("[−–]", "-")
        text = text.str.replace(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", "-${1}${2}")
        text = text.str.replace_all(r"^\+|^=|[\s'’\"%★€£$]|eur", "")
        grouping = r"\." if has_decimal_comma(cells, decimal_comma) else ","
        text = text.str.replace_all(grouping + r"(\d{3})\b", "${1}").str.replace(",", ".", literal=True)
        parts = text.str.extract_groups(_NUMBER).struct
        multiple = parts[1].replace_strict(_MULTIPLES, default=1.0, return_dtype=pl.Float64)
        numbers = (parts[0].cast(pl.Float64, strict=False) * multiple).round(12).alias(cells.name)
    if np.isfinite(numbers.to_numpy()).sum() < numbers.count():
        return numbers.set(~numbers.is_finite().fill_null(True), None)
    return numbers


def identifiers(cells: pl.Series) -> pl.Series:
    """As text, without the decimals and the grouping that a spreadsheet gives a whole number."""
    if cells.str.contains("^-?[0-9]+$").all():
        return cells
    text = cells.str.normalize("NFKC")
    is_grouped = text.str.contains(r"^-?\d{1,3}([,. ']\d{3})+([.,]00?)?$").fill_null(False)
    text = text.str.replace_all(r"[,. '](\d{3})", "${1}").zip_with(is_grouped, text)
    written = text.str.extract(r"^(-?\d+[.,]0+|\d[.,]\d+[eE]\+?\d+)$").str.replace(",", ".")
    return written.cast(pl.Float64, strict=False).cast(pl.Int64, strict=False).cast(pl.String).fill_null(text)


def standard_dates(cells: pl.Series) -> pl.Series | None:
    """None unless all are written as 2027-06-30."""
    is_standard = cells.str.contains("^[12][0-9]{3}-[0-9]{2}-[0-9]{2}$").all()
    return cells.str.to_date("%Y-%m-%d", strict=False, cache=False) if is_standard else None


def parse_dates(cells: pl.Series, where: str) -> pl.Series:
    """`2027-06-30`, `30/06/2027`, `Jun 30, 2027`, `30-Jun-27` or Excel's day number. Times are dropped."""
    if (dates := standard_dates(cells)) is not None:
        return dates
    distinct = cells.drop_nulls().unique(maintain_order=True)
    text = distinct.str.replace(r"[T ]\d{1,2}:\d\d.*$|\s*\(\d+\)$", "").str.replace(r"\.0$", "")
    text = text.str.replace_all(r"[\s,./-]+", "-").str.replace(r"^(\d{1,2}-\w+)-(\d\d)$", "${1}-00${2}")
    formats = [*_DATE_FORMATS, _day_order(text, distinct, where)]
    cell = pl.first()
    written = pl.coalesce(
        pl.when(cell.str.len_bytes() >= 8).then(cell).str.to_date(form, strict=False) for form in formats
    )
    # A year of two digits lies at most 15 years ahead, as a contract may.
    century = pl.when(written.dt.year() <= (date.today().year + 15) % 100).then(pl.lit("2000y"))
    written = (
        pl.when(written.dt.year() < 100)
        .then(written.dt.offset_by(century.otherwise(pl.lit("1900y"))))
        .otherwise(written)
    )
    counted = (cell.str.extract(r"^(\d{5})(?:-\d+)?$").cast(pl.Int32) + _EXCEL_EPOCH).cast(pl.Date)
    dates = text.to_frame().select(pl.coalesce(counted, written)).to_series()
    return cells.replace_strict(distinct, dates, default=None, return_dtype=pl.Date).cast(pl.Date)


def month_named(word: str) -> int | None:
    starts = enumerate(_MONTHS.split(", "), 1)
    return next((month for month, names in starts if fold(word).startswith(tuple(names.split()))), None)


def end_of_month(text: str) -> date | None:
    """The last day of `Dec 2026`, `Dec-26`, `12/2026` or `2026-12`."""
    if found := re.fullmatch(r"([^\W\d]+)\W+(?:20)?(\d\d)|(\d\d?)[-/. ]20(\d\d)", text):
        month, year = int(found[3]) if found[3] else month_named(found[1]), found[2] or found[4]
    elif found := re.fullmatch(r"20(\d\d)-([01]\d)", text):
        month, year = int(found[2]), found[1]
    else:
        return None
    if not month or month > 12:
        return None
    return date(2000 + int(year), month, monthrange(2000 + int(year), month)[1])


def _day_order(text: pl.Series, written: pl.Series, where: str) -> str:
    parts = text.str.extract_groups(r"^(\d{1,2})-(\d{1,2})-\d{4}$").struct
    first, second = parts[0].cast(pl.Int8), parts[1].cast(pl.Int8)
    day_first, month_first = (
        (first > 12).any() or written.str.contains(r"^\d+\.\d+\.").any(),
        (second > 12).any(),
    )
    doubtful = written.filter(first != second)
    if day_first == month_first and len(doubtful):
        raise InputError(
            f"{where}: day and month cannot be told apart in '{doubtful[0]}'. Write dates as 2027-06-30."
        )
    return "%m-%d-%Y" if month_first else "%d-%m-%Y"
