"""Our club, the currency, the video address, and backups."""

from dataclasses import replace

import msgspec
import polars as pl

from scoutline.data.clubs import chosen_club, club_of, find_club, our_club, usual_dataset
from scoutline.data.currency import currency_of, use_currency_of
from scoutline.domain.currency import CODES
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.scouting import video
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.acting import Department
from scoutline.scouting.department.typed import amount_of
from scoutline.scouting.money.costs import WAGES, wage_figures
from scoutline.scouting.money.questions import WageFigures
from scoutline.scouting.settings import actions
from scoutline.store import backups
from scoutline.store.department import OurClub, Setting

_SHOWN = ("club_id", "team", "competition", "season", "dataset")
_NEAR_THE_EURO = ("USD", "CHF")


def club(department: Department, asked: actions.ChooseClub) -> Answer:
    data = department.data(asked)
    if asked.team and asked.forget:
        raise InputError(Notice("option", "Name a club or give {option:forget}, but not both."))
    if asked.team or asked.forget:
        data.require_present()
        found = club_of(data, find_club(data, asked.team, "")) if asked.team else None
        with department.change(asked) as records:
            for held in records.all(OurClub):
                if not found or held.club.dataset == data.name:
                    records.delete(held)
            if found:
                records.add(OurClub(found))
    if wages := asked.edits(WageFigures):
        _keep_wages(department, asked, wages)
    ours, kept = our_club(data), chosen_club(department.folder, data.name)
    rows = pl.DataFrame([ours | {"dataset": data.name}] if ours else [], dict.fromkeys(_SHOWN, pl.String))
    if not kept:
        return Answer("Our club", rows, ("No club is set. Name one to set it.",))
    missing = [] if ours else [f"Our club, {kept.team}, is not in dataset '{data.name}' under that name."]
    return Answer(
        "Our club", rows, (*missing, f"The default dataset is '{usual_dataset(department.folder)}'.")
    )


def _keep_wages(department: Department, asked: actions.ChooseClub, typed: dict[str, str | None]) -> None:
    with department.change(asked) as records:
        held = records.find(Setting, key=WAGES)
        amounts = {name: amount_of(text, "wage") for name, text in typed.items()}
        value = ((held and held.value) or {}) | msgspec.to_builtins(amounts)
        wage_figures(value)
        records.update(held, value=value) if held else records.add(Setting(WAGES, value))


def currency(department: Department, asked: actions.SetCurrency) -> pl.DataFrame:
    if asked.code or asked.rate:
        with department.change(asked) as records:
            held = records.find(Setting, key="currency")
            seen = (records.base(held) if held else {}).get("value") or {"code": "EUR", "rates": {}}
            code, rates = _known(asked.code or seen["code"]), dict(seen["rates"])
            for name, _, euros in (typed.rpartition("=") for typed in asked.rate):
                rates[_known(name or code)] = _rate(_known(name or code), euros)
            if code not in ("EUR", *rates):
                words = "Say with {option:rate} how many euros one {code} buys."
                raise InputError(Notice("option", words, code=code))
            value = {"code": code, "rates": rates}
            records.update(held, value=value) if held else records.add(Setting("currency", value))
        use_currency_of(department.folder)
    money = currency_of(department.folder)
    rows = [(name, euros, name == money.code) for name, euros in {"EUR": 1.0, **money.rates}.items()]
    return pl.DataFrame(
        rows, {"currency": pl.String, "euros": pl.Float64, "in_use": pl.Boolean}, orient="row"
    )


def video_address(department: Department, asked: actions.SetVideo) -> pl.DataFrame:
    if asked.pattern and asked.forget:
        raise InputError(Notice("option", "Give an address or {option:forget}, but not both."))
    if asked.pattern or asked.forget or "pattern" in asked.cleared:
        pattern = video.checked(asked.pattern) if asked.pattern else None
        with department.change(asked) as records:
            held = records.find(Setting, key=video.SETTING)
            records.update(held, value=pattern) if held else records.add(Setting(video.SETTING, pattern))
    return pl.DataFrame(
        {"pattern": [video.pattern_of(department.folder)]}, {"pattern": pl.String}
    ).drop_nulls()


def backup(department: Department, asked: actions.Backup) -> Answer:
    backups.backup(department.folder, asked.path.expanduser())
    return Answer(f"Saved {asked.path}", pl.DataFrame())


def restore(department: Department, asked: actions.Restore) -> Answer:
    path, user = asked.path.expanduser(), replace(department.user, name=department.author(asked.author))
    old, notes = backups.restore(department.folder, path, asked.replace, user)
    aside = [f"replaced/{old.name}"] if old else []
    notes += [f"What was here is set aside in the workspace's folder '{name}'." for name in aside]
    return Answer(
        "The backup is restored.", pl.DataFrame({"set_aside": aside}, {"set_aside": pl.String}), tuple(notes)
    )


def _known(code: str) -> str:
    if code.strip().upper() not in CODES:
        raise InputError(f"'{code}' is not a currency that Scoutline knows. They are {', '.join(CODES)}.")
    return code.strip().upper()


def _rate(code: str, typed: str) -> float:
    rate = pl.Series([typed.strip().replace(",", ".")]).cast(pl.Float64, strict=False).fill_null(0)[0]
    if code == "EUR" or not 1e-6 < rate < 1e6:
        words = "{option:rate} is the euros that one unit of another currency buys, such as 1.17."
        raise InputError(Notice("option", words))
    if code not in _NEAR_THE_EURO and (rate > 1) != (code == "GBP"):
        text = "{option:rate} is the euros that one {code} buys, so {rate:g} is upside down. Try {other:.4g}."
        raise InputError(Notice("option", text, code=code, rate=rate, other=1 / rate))
    return float(rate)
