"""The currency that a workspace works in, and its rates."""

from collections.abc import Mapping
from pathlib import Path

from scoutline.domain.currency import CODES, Currency, use
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice

_NEAR_THE_EURO = ("USD", "CHF")


def currency_of(workspace: Path) -> Currency:
    from scoutline.store.records import Records

    return Currency(**Records(workspace).setting("currency", {}))


def use_currency_of(workspace: Path) -> None:
    use(lambda: currency_of(workspace))


def set_currency(workspace: Path, code: str | None, rates: Mapping[str, float]) -> None:
    from scoutline.store.records import Records

    held = currency_of(workspace)
    code = _known(code or held.code)
    rates = {**held.rates, **{_known(name): _checked(_known(name), rate) for name, rate in rates.items()}}
    if code not in ("EUR", *rates):
        raise InputError(
            Notice("option", "Say with {option:rate} how many euros one {code} buys.", code=code)
        )
    Records(workspace).set("currency", {"code": code, "rates": rates})
    use_currency_of(workspace)


def _known(code: str) -> str:
    if code.strip().upper() not in CODES:
        raise InputError(f"'{code}' is not a currency that Scoutline knows. They are {', '.join(CODES)}.")
    return code.strip().upper()


def _checked(code: str, rate: float) -> float:
    if code == "EUR" or not 1e-6 < rate < 1e6:
        raise InputError(
            Notice("option", "{option:rate} is the euros that one unit of another currency buys.")
        )
    if code not in _NEAR_THE_EURO and (rate > 1) != (code == "GBP"):
        text = "{option:rate} is the euros that one {code} buys, so {rate:g} is upside down. Try {other:.4g}."
        raise InputError(Notice("option", text, code=code, rate=rate, other=1 / rate))
    return rate
