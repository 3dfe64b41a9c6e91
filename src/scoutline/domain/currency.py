"""
The workspace's currency. Amounts are kept in euros, and converted where they are typed and shown.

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

Amount = TypeVar("Amount")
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

    def from_euros(self, euros: Amount) -> Amount:
        """Of a number, an array or a column."""
        return euros / self.euros_for(self.code)  # type: ignore[operator, return-value]

    def euros_for(self, sign: str) -> float:
        """One unit of a currency, named by its code or its sign."""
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
        return rates[known[0]]


_current: ContextVar[Callable[[], Currency]] = ContextVar("currency", default=Currency)


def current() -> Currency:
    return _current.get()()


def use(look_up: Callable[[], Currency]) -> None:
    """From now on, in this thread or request. `look_up` is called only if there is money to read or show."""
    _current.set(cache(look_up))
