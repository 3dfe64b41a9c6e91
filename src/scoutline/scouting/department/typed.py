"""Texts, days and amounts that a user typed, as they are stored."""

import datetime as dt

import polars as pl

from scoutline.domain.currency import SIGN, Amount, Currency, current
from scoutline.domain.errors import InputError
from scoutline.domain.text import fold, format_day, one_line, printable
from scoutline.readers.grids.values import parse_dates
from scoutline.readers.tables.money import parse_money

FREE = ("free", "free transfer")
_LEAST = {"fee": 1000, "wage": 100}  # Below these, the k or the m has surely been left out.


def text_of(typed: str | None, what: str, most: int, lines: bool = True) -> str | None:
    if len(typed or "") > most:
        raise InputError(f"The {what} holds at most {most:,} characters.")
    return (printable(typed or "").strip() if lines else one_line(typed or "")) or None


def day_of(typed: str | None) -> dt.date | None:
    if not (text := one_line(typed or "")):
        return None
    day: dt.date | None = parse_dates(pl.Series([text]), "The date")[0]
    if not day:
        raise InputError(f"'{text[:80]}' is not a date. Write it as 2025-03-01.")
    return day


def past_day(day: dt.date | None, what: str) -> dt.date | None:
    # It may be tomorrow already where the scout is.
    if day and day > dt.date.today() + dt.timedelta(1):
        raise InputError(f"{what} cannot be dated {format_day(day)}, which is in the future.")
    return day


def amount_of(typed: str | None, what: str, shown: Amount | None = None) -> Amount | None:
    """A fee or a wage, in the currency that it was typed in. `shown` is what the form held."""
    if not (text := one_line(typed or "")) or text == str(shown):
        return shown if text else None
    sign = SIGN.search(text)
    code = current().code_for(sign[0]) if sign else current().code
    value = 0.0 if fold(text) in FREE else parse_money(text, Currency(code, {code: 1.0}))
    return plausible(Amount(value, code), what)


def plausible(amount: Amount, what: str) -> Amount:
    if 0 < amount.value < _LEAST[what]:
        number = f"{amount.value:g}"
        raise InputError(
            f"{amount} is too little for a {what}. Write {number}k or {number}m, if you mean that."
        )
    return amount
