"""Saving scenarios and our club's registration limits with the records, and reading them back."""

from typing import Any

import polars as pl

from scoutline.data.clubs import our_club
from scoutline.data.view import View
from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.nations import nation_codes
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed, lookup
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.acting import Department
from scoutline.scouting.department.typed import amount_of, text_of
from scoutline.scouting.squads import actions
from scoutline.scouting.squads.questions import Registration, SquadOptions, Window
from scoutline.scouting.squads.roster import Roster
from scoutline.store.department import Scenario, Setting
from scoutline.store.records import Records

_REGISTRATION, _MARKS = "registration", "home_grown"
_LONGEST_NAME = 64


def scenarios_of(data: View) -> list[Scenario]:
    return sorted(Records(data.store.workspace).all(Scenario), key=lambda scenario: scenario.key)


def find_scenario(data: View, name: str) -> Scenario:
    saved = {scenario.key: scenario for scenario in scenarios_of(data)}
    if lookup(name) not in saved:
        names = listed([scenario.name for scenario in saved.values()], 30) or "none yet"
        raise NotFoundError(f"No scenario is called '{name}'. There are: {names}.")
    return saved[lookup(name)]


def over_scenario(data: View, name: str | None, given: dict[str, Any]) -> dict[str, Any]:
    """The saved options with those given. Lists of players add up."""
    saved = find_scenario(data, name).options if name else {}
    players = {key: [*saved[key], *given[key]] for key in saved.keys() & given if _names_players(key)}
    return saved | given | players


def by_ids(roster: Roster, window: Window) -> Window:
    """With each player as his id, since a name may come to fit two. Of two figures, the later holds."""

    def ids(option: str) -> list[str]:
        parts = (text.partition("=") for text in vars(window)[option])
        prices = {roster.named_in(option, name.strip()): price.strip() for name, _, price in parts}
        return [f"{who}={price}".removesuffix("=") for who, price in prices.items()]

    return window.but(**{option: ids(option) for option in window.given() if _names_players(option)})


def save(department: Department, asked: actions.SaveScenario) -> Answer:
    data = department.data(asked)
    if not (name := text_of(asked.name, "name", _LONGEST_NAME, lines=False)):
        raise InputError("A scenario needs a name.")
    window = Window(**over_scenario(data, asked.like, asked.into(Window).given()))
    if window.budget is None:
        raise Window.declared["budget"].refusal("is missing")
    roster = Roster(data, window.into(SquadOptions))
    options = {key: _lasting(key, value) for key, value in by_ids(roster, window).given().items()}
    fields: dict[str, Any] = {"team": roster.name, "options": options | {"team": roster.club["club_id"]}}
    ids = {text.partition("=")[0] for key in options if _names_players(key) for text in options[key]}
    fields["names"] = {who: data.find(who)["player"] for who in sorted(ids)}
    with department.change(asked) as records:
        if not (held := records.find(Scenario, key=lookup(name))):
            records.add(Scenario(name, **fields, author=records.author))
        elif asked.replace:
            records.update(held, **fields)
        else:
            words = "There is already a scenario '{name}'. Choose another name, or use {option:replace}."
            raise InputError(Notice("option", words, name=held.name))
    return Answer(f"Saved the scenario '{name}'.", _table(data).filter(scenario=held.name if held else name))


def listing(department: Department, asked: actions.ListScenarios) -> Answer:
    return Answer("Scenarios", _table(department.data(asked)))


def delete(department: Department, asked: actions.DeleteScenario) -> Answer:
    saved = find_scenario(data := department.data(asked), asked.name)
    with department.change(asked) as records:
        records.delete(records.get(Scenario, saved.id))
    return Answer(f"Deleted the scenario '{saved.name}'.", _table(data))


def kept_registration(data: View) -> dict[str, Any]:
    """As options. A mark on a player whom this dataset lacks is left out."""
    kept = dict(Records(data.store.workspace).setting(_REGISTRATION) or {})
    marked = [data.current_id(who) for who in kept.pop(_MARKS, {})]
    return kept | {_MARKS: [who for who in marked if who in data.profiles["player_id"]]}


def set_registration(department: Department, asked: actions.SetRegistration) -> pl.DataFrame:
    data = department.data(asked)
    if not our_club(data):
        raise InputError(Notice("no_club", "These limits are our club's. Set it first with {command:club}."))
    roster = Roster(data, SquadOptions())
    nation_codes("home_nation", asked.home_nation)
    edits = {key: list(v) if isinstance(v, tuple) else v for key, v in asked.edits(Registration).items()}
    added, taken = (
        [roster.anyone(name) for name in names] for names in (asked.home_grown, asked.not_home_grown)
    )
    with department.change(asked) as records:
        held = records.find(Setting, key=_REGISTRATION)
        seen = (records.base(held) if held else {}).get("value") or {}
        # By id, with the name for the log.
        marks = seen.get(_MARKS, {}) | {who: data.find(who)["player"] for who in added}
        edits[_MARKS] = {who: name for who, name in marks.items() if data.current_id(who) not in taken}
        value = {key: each for key, each in (seen | edits).items() if each or each == 0}
        records.update(held, value=value) if held else records.add(Setting(_REGISTRATION, value))
    return show_registration(department, asked)


def show_registration(
    department: Department, asked: actions.ShowRegistration | actions.SetRegistration
) -> pl.DataFrame:
    data = department.data(asked)
    kept = Registration(**kept_registration(data))
    lists = {
        _MARKS: [data.find(who)["player"] for who in kept.home_grown],
        "home_nation": [nation.upper() for nation in kept.home_nation],
    }
    kinds = {name: pl.List(pl.String) if name in lists else pl.Int64() for name in Registration.declared}
    return pl.DataFrame([vars(kept) | lists], kinds)


def _table(data: View) -> pl.DataFrame:
    rows = [(each.name, each.team, each.options.get("budget"), each.author) for each in scenarios_of(data)]
    return pl.DataFrame(
        rows, dict.fromkeys(["scenario", "team", "budget", "author"], pl.String), orient="row"
    )


def _names_players(option: str) -> bool:
    return option in Window.declared and Window.declared[option].metavar.startswith("PLAYER")


def _lasting(option: str, value: Any) -> Any:
    """With the currency of each amount, since the workspace may change its own."""

    def amount(typed: str) -> str:
        found = amount_of(typed, "wage" if "wage" in option else "fee")
        return str(found) if found and found.value else "0"

    if _names_players(option):
        return [
            who + (price and f"={amount(price)}") for who, _, price in (text.partition("=") for text in value)
        ]
    if Window.declared[option].metavar == "AMOUNT" or option in ("max_value", "max_wage"):
        return amount(value)
    return list(value) if isinstance(value, tuple) else value
