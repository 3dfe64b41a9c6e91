"""Names and amounts as people type and read them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from anyascii import anyascii

from scoutline.domain import currency

_NOT_A_WORD = re.compile(r"[^a-z0-9]+")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Lower-case ASCII words, for comparing names: `N'Golo Kanté` gives `ngolo kante`."""
    return plain_letters(text).strip()


def plain_letters(text: str) -> str:
    return _NOT_A_WORD.sub(" ", anyascii(text).lower().replace("'", ""))


def names_any(text: str, names: Sequence[str]) -> bool:
    """By their surnames."""
    return any(word in fold(text).split() for name in names for word in fold(name).split()[-1:])


def printable(text: str) -> str:
    """A control character would steer a terminal, and is not allowed in a drawing or a sheet."""
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def lookup(name: str) -> str:
    """A name without regard to case, in any script. Two keyboards may encode one accent in two ways."""
    return unicodedata.normalize("NFKC", one_line(name)).casefold()


def format_money(euros: float | None, money: currency.Currency | None = None) -> str:
    """In the workspace's currency."""
    if euros is None:
        return "unknown"
    money = money or currency.current()
    amount = money.from_euros(abs(euros))
    size = (
        f"{round(amount / 1e6, 1):g}m"
        if amount >= 999_500
        else f"{round(amount / 1e3, int(amount < 1e5)):g}k"
    )
    return ("−" if euros < 0 else "") + money.symbol + (size if amount >= 999.5 else f"{amount:.0f}")


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def in_a_sentence(label: str) -> str:
    """Without its opening capital. `xG` and `PPDA` stay as they are."""
    return label if label[:2].isupper() and label[1:2].isalpha() else label[:1].lower() + label[1:]


def listed(names: list[str], most: int = 8) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def format_number(value: float, column: str = "") -> str:
    """As many decimals as a reader can use, given the number's size and what it is."""
    if not math.isfinite(value):
        return "–"
    if abs(value) >= 1000:
        return f"{value:,.0f}"
    if column.endswith(("log_loss", "brier", "error", "bias")) or (
        column.startswith("gain") and abs(value) < 0.05
    ):
        return f"{value:.4f}"
    if value == round(value):
        return f"{value:.0f}"
    return f"{value:.{1 if abs(value) >= 10 else 2 if abs(value) >= 1 else 3}f}"


def brief_number(value: float) -> str:
    """Two or three figures, for a sentence or a chart."""
    return f"{value:.{0 if abs(value) >= 20 else 1 if abs(value) >= 1 else 2}f}"


def brief_range(low: float, high: float) -> str:
    """With "to", because a dash beside a minus sign cannot be read."""
    return f"{brief_number(low)} to {brief_number(high)}"


def format_day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"
