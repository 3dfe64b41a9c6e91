"""Money as people write it: its size, currency and period may stand in the cell or in the header."""

import re
from functools import lru_cache
from typing import Any

import polars as pl

from scoutline.domain.currency import SIGN, Currency, current
from scoutline.domain.errors import InputError
from scoutline.domain.notices import joined
from scoutline.domain.series import distinct, each
from scoutline.domain.text import fold
from scoutline.readers.grids.values import parse_numbers


def _meanings(words: dict[Any, str]) -> dict[str, Any]:
    return {word: meaning for meaning, text in words.items() for word in text.split()}


_MULTIPLES = _meanings(
    {
        1e6: "m mn mm mil mill million millions mio mln millones milioni milhoes miljoen",
        1e3: "k 000 000s thousand thousands tsd tausend teur miles milhares mila migliaia milliers tys tis",
    }
)
_WEEKS = _meanings(
    {
        1.0: "pw w wk week weekly woche semana semanal semaine settimana",
        52 / 12: "pm pcm mo mth month monthly monat monatlich monatsgehalt mes mensual mensal mois mensuel "
        "mese mensile",
        52.0: "pa py y yr year yearly annual annually annum season jahr jahresgehalt ano anual an "
        "annuel anno annuo",
    }
)
# In their languages `mil` is a thousand, and elsewhere it is short for a million.
_SPANISH_OR_PORTUGUESE = {"valor", "precio", "preco", "salario", "sueldo", "mercado", "coste", "custo"}
_PERIOD_IN_A_CELL = re.compile(r"(?i)\s*(p[./ ]?[wmay]\.?|pcm|(/|per |an? )\s*[a-z]+|weekly|monthly|yearly)$")
_RANGE = re.compile(r"(?<=[\dA-Za-z€£$])\s*[-–]\s*(?=\D{0,4}\d)")
_GROUPED = re.compile(r"\d{1,3}([.,]\d{3})+")
_ROLES = _meanings(
    {
        "wage": "wage wages salary gross gehalt jahresgehalt monatsgehalt salario sueldo salaire "
        "stipendio ingaggio",
        "value": "value price valuation fee marktwert valor valore valeur precio preco",
        "other": "agent agents loan signing clause bonus length start date highest peak max min",
    }
)


def header_words(name: str) -> list[str]:
    """`p.a.` and `p/m` are one word each, so that a month is not taken for a million."""
    spaced = SIGN.sub(" ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return re.sub(r"\bp ([amwy])\b", r"p\1", fold(spaced)).split()


def money_role(name: str) -> str | None:
    """`wage` or `value`, for a header such as `Annual salary` or `Asking price`."""
    roles = {_ROLES.get(word) for word in header_words(name)}
    return None if "other" in roles else "wage" if "wage" in roles else "value" if "value" in roles else None


def in_euros(
    cells: pl.Series, decimal_comma: bool, currency: Currency, *, is_wage: bool = False
) -> pl.Series:
    """
    A series named after its header, as euros, and a wage as euros a week. An amount with no sign is in
    `currency`. A range counts as its middle. An unknown currency or period is an `InputError`.
    """
    words, signs = header_words(cells.name), SIGN.findall(cells.name)
    if _SPANISH_OR_PORTUGUESE & set(words):
        words = ["k" if word == "mil" else word for word in words]
        cells = cells.str.replace(r"(?i)(\d) ?mil\b", "${1}k")
    multiple = next((_MULTIPLES[word] for word in words if word in _MULTIPLES), 1.0)
    weeks = next((_WEEKS[word] for word in words if word in _WEEKS), None) if is_wage else 1.0
    if weeks is None and {"wage", "wages"} & set(words):
        weeks = 1.0  # Football's wages are by the week. A salary may be for any period.
    texts = list(distinct(cells))
    parts = list(map(_parts, texts))
    lows, highs = ([part[end] for part in parts] for end in (0, 1))
    amounts = _amounts(pl.Series(lows, dtype=pl.String), decimal_comma, multiple)
    if highs != lows:
        amounts = (amounts + _amounts(pl.Series(highs, dtype=pl.String), decimal_comma, multiple)) / 2
    usual = max(signs, key=len, default=currency.code)
    euros: dict[str, float | None] = {}
    for text, amount, (_, _, sign, own_weeks) in sorted(zip(texts, amounts.to_list(), parts, strict=True)):
        if not amount:
            euros[text] = amount
            continue
        # `$` beside a header's `CAD` is the header's dollar.
        sign = usual if not sign or (signs and sign in ("$", "kr", "¥")) else sign
        try:
            rate = currency.euros_for(sign)
        except InputError as error:
            raise InputError(joined([f"column '{cells.name}':", error.notice], kind="no_rate")) from None
        if not (period := own_weeks or weeks):
            raise InputError(
                f"column '{cells.name}' does not say whether it is paid by the week, the month or the year. "
                f"Call it 'Weekly wage', 'Monthly salary' or 'Annual salary'."
            )
        euros[text] = round(amount * rate, 2) / period
    return each(cells, euros.get, pl.Float64)


@lru_cache(maxsize=4096)
def _parts(cell: str) -> tuple[str, str, str | None, float | None]:
    """The two ends of a range, the currency's sign, and the weeks that it pays for."""
    period = _PERIOD_IN_A_CELL.search(cell)
    weeks = _WEEKS.get(header_words(period[1])[-1]) if period else None
    text = cell[: period.start()] if period and weeks else cell
    sign = SIGN.search(text)
    low, high = (SIGN.sub("", end).strip() for end in (_RANGE.split(text) * 2)[:2])
    if (unit := re.search(r"\d\s*([A-Za-z]+)$", high)) and low[-1:].isdigit() and len(low) < 5:
        low += unit[1]  # `5-8m`
    return low, high, sign and sign[0], weeks


def _amounts(cells: pl.Series, decimal_comma: bool, multiple: float) -> pl.Series:
    """A cell such as `15m` has its own unit."""
    if multiple == 1:
        # Nobody prices a player to a thousandth of a euro, so such a mark groups thousands.
        whole = each(cells, lambda text: re.sub("[.,]", "", text) if _GROUPED.fullmatch(text) else text)
        return parse_numbers(whole, decimal_comma)
    numbers = parse_numbers(cells, decimal_comma)
    return numbers.zip_with(cells.str.contains(r"(?i)\d\s*[kmbt]").fill_null(False), numbers * multiple)


def parse_money(typed: str | float, currency: Currency | None = None) -> float:
    """`15m`, `£1.5M`, `800k` or `15,000,000` as euros. With no sign, it is in the workspace's currency."""
    text, currency = str(typed), currency or current()
    amount = _amounts(pl.Series([SIGN.sub("", text).strip()]), False, 1.0)[0]
    if amount is None or amount < 0 or re.search(r"%|\d[+-]\d", text):
        raise InputError(f"'{typed}' is not an amount of money. Write it as 15m, 800k or 15000000.")
    sign = SIGN.search(text)
    return round(float(amount) * currency.euros_for(sign[0] if sign else currency.code), 2)
