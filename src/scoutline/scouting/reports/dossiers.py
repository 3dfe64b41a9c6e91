"""All that the department knows of some players, for a pack or a plan."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from scoutline.data.recognising import person_of
from scoutline.data.view import View
from scoutline.scouting.department.players import PlayerIndex, Who, handle
from scoutline.scouting.reports.views import latest_first
from scoutline.store.department import Player, Report, Stage, Target
from scoutline.store.records import Records
from scoutline.store.versions import Transaction


@dataclass(frozen=True)
class OnTheBoard:
    handle: str
    stage: str
    outcome: str
    asking_price: float | None  # In euros, at today's rate.
    wage: float | None


@dataclass(frozen=True)
class Dossier:
    reports: list[Report] = field(default_factory=list)  # The latest first.
    target: OnTheBoard | None = None


def dossiers(data: View, profiles: Sequence[dict[str, Any]]) -> list[Dossier]:
    with Records(data.store.workspace).reading() as records:
        people = PlayerIndex(records.all(Player), {}).in_dataset(data, list(map(person_of, profiles)))
        return [dossier_of(records, who) for who in people]


def on_the_board(data: View) -> dict[str, OnTheBoard]:
    """The targets who are in this dataset, by their ids there."""
    with Records(data.store.workspace).reading() as records:
        shown = [target.player for target in records.all(Target) if not target.removed]
        found = PlayerIndex(records.all(Player), {data.name: data}).located(shown).values()
        targets = {who.person.player_id: dossier_of(records, who).target for who in found if who.person}
    return {player_id: target for player_id, target in targets.items() if target}


def target_of(records: Transaction, players: Iterable[int]) -> Target | None:
    """Of one man's records. One that is on the board comes before one that was removed."""
    found = [target for player in players for target in records.all(Target, player)]
    return min(found, key=lambda target: target.removed, default=None)


def dossier_of(records: Transaction, who: Who) -> Dossier:
    reports = latest_first(
        [r for player in who.records for r in records.all(Report, player) if not r.removed]
    )
    target = target_of(records, who.records)
    if target is None or target.removed:
        return Dossier(reports)
    stage, euros = (
        records.get(Stage, target.stage),
        (a.euros() if a else None for a in (target.asking_price, target.wage)),
    )
    return Dossier(reports, OnTheBoard(handle(target.player), stage.name, stage.outcome, *euros))
