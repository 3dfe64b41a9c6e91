"""
The workspace's currency. Prices in the data are kept in euros, and converted where they are shown.
What the department types is kept as an `Amount`, in the currency that it was typed in.

Opening a workspace or asking a question says whose currency holds.
"""

import re
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice

Euros = TypeVar("Euros")
_CODES = (
    "EUR GBP USD CHF SEK NOK DKK ISK PLN CZK HUF RON BGN RSD TRY RUB UAH ILS SAR AED QAR EGP MAD ZAR NGN "
    "BRL ARS MXN COP CLP UYU CAD AUD NZD JPY KRW CNY INR"
)
CODES = _CODES.split()
_SYMBOLS = {"EUR": "€", "GBP": "£", "USD": "$"}
# What people write for a currency, beside its code. The first of several is the usual one.
_SIGNS = {
    "EUR": "€ euro euros",
    "GBP": "£ pounds sterling",
    "USD CAD AUD NZD MXN ARS COP CLP UYU": "$ dollars",
    "SEK NOK DKK ISK": "kr kronor kroner",
    "JPY CNY": "¥",
    "BRL": "r$",
    "PLN": "zł",
    "CZK": "kč",
    "TRY": "₺",
    "RUB": "₽",
    "KRW": "₩",
    "INR": "₹",
}
_MEANT = {code.lower(): [code] for code in CODES} | {
    sign: codes.split() for codes, signs in _SIGNS.items() for sign in signs.split()
}
SIGN = re.compile(rf"(?i)r\$|[€£$¥₺₽₩₹]|(?<![a-z])(?:{'|'.join(filter(str.isalpha, _MEANT))})(?![a-z])")


@dataclass(frozen=True)
class Currency:
    code: str = "EUR"
    rates: Mapping[str, float] = field(default_factory=dict)  # The euros that one unit of each buys.

    @property
    def symbol(self) -> str:
        return _SYMBOLS.get(self.code, f"{self.code} ")

    def from_euros(self, euros: Euros) -> Euros:
        """Of a number, an array or a column."""
        return euros / self.euros_for(self.code)  # type: ignore[operator, return-value]

    def euros_for(self, sign: str) -> float:
        """One unit of a currency, named by its code or its sign."""
        return self.rates.get(self.code_for(sign), 1.0)

    def code_for(self, sign: str) -> str:
        """The currency that a sign means. It must be one that has a rate."""
        rates, meant = {"EUR": 1.0, **self.rates}, _MEANT.get(sign.lower(), [sign])
        known = [self.code] if self.code in meant else [code for code in meant if code in rates]
        if len(known) != 1:
            text = (
                "'{sign}' is not in euros, and the workspace has no rate for it. Give one with "
                "{command:currency}."
            )
            if known:
                text = "'{sign}' may be {known}. Write its code."
            raise InputError(Notice("no_rate", text, sign=sign, known=" or ".join(known)))
        return known[0]


@dataclass(frozen=True)
class Amount:
    value: float
    currency: str

    def euros(self, money: Currency | None = None) -> float | None:
        """At today's rate, or at those of `money`. None if it has no rate."""
        rate = {"EUR": 1.0, **(money or current()).rates}.get(self.currency)
        return rate and round(self.value * rate, 2)

    def __str__(self) -> str:
        """Exact, and read back as the same amount."""
        is_clear = self.currency != "USD" or current().code == "USD"
        sign = Currency(self.currency).symbol if is_clear else "USD "
        return f"{sign}{self.value:,.2f}".removesuffix(".00") if self.value else "free"


_current: ContextVar[Callable[[], Currency]] = ContextVar("currency", default=Currency)


def current() -> Currency:
    return _current.get()()


def use(look_up: Callable[[], Currency]) -> None:
    """From now on, in this thread or request. `look_up` is called only if there is money to read or show."""
    _current.set(cache(look_up))
