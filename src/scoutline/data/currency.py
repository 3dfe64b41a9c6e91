"""The currency that a workspace works in, and its rates."""

from pathlib import Path

from scoutline.domain.currency import Currency, use


def currency_of(workspace: Path) -> Currency:
    from scoutline.store.records import Records

    return Currency(**Records(workspace).setting("currency", {}))


def use_currency_of(workspace: Path) -> None:
    use(lambda: currency_of(workspace))
