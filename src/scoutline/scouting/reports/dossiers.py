"""All that the department knows of some players, for a pack or a plan."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from scoutline.data.recognising import person_of
from scoutline.data.view import View
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.text import listed, plural
from scoutline.scouting.department.players import PlayerIndex, Who, handle
from scoutline.scouting.reports.views import latest_first
from scoutline.store.department import Availability, Player, Report, Stage, Target
from scoutline.store.records import Records
from scoutline.store.versions import Transaction


@dataclass(frozen=True)
class OnTheBoard:
    handle: str
    stage: str
    outcome: str
    asking_price: float | None  # In euros, at today's rate.
    wage: float | None
    kind: str | None = None
    years: int | None = None
    agent_share: float | None = None
    owner: str | None = None
    note: str | None = None  # For the staff's own pages, and never for a pack.


@dataclass(frozen=True)
class Dossier:
    reports: list[Report] = field(default_factory=list)  # The latest first.
    target: OnTheBoard | None = None
    unavailable: Availability | None = None  # Only while it keeps him out of the lists.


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


def unavailable(data: View) -> dict[str, Availability]:
    """Those who cannot be signed today, by their ids in this dataset. A look back knows nothing of it."""
    store = Records(data.store.workspace)
    if data.hides_seasons or not store.exist():
        return {}
    with store.reading() as records:
        if not (marked := [each.player for each in records.all(Availability) if each.rules_him_out]):
            return {}
        people = PlayerIndex(records.all(Player), {data.name: data}).located(marked).values()
        found = {who.person.player_id: availability_of(records, who.records) for who in people if who.person}
    return {player_id: mark for player_id, mark in found.items() if mark and mark.rules_him_out}


def left_out_as_unavailable(people: Sequence[tuple[str, Availability]]) -> list[Notice]:
    """The note under a list. It takes each one's name."""
    names = listed([f"{name} ({mark.status})" for name, mark in people], 4)
    words = f"Left out {plural(len(people), 'player')} as not available: {names}."
    return [tagged("unavailable", words)] if people else []


def availability_of(records: Transaction, players: Iterable[int]) -> Availability | None:
    """The latest word among one man's records."""
    found = [each for player in players for each in records.all(Availability, player)]
    return max(found, key=lambda each: (each.date, each.id), default=None)


def target_of(records: Transaction, players: Iterable[int]) -> Target | None:
    """Of one man's records. One that is on the board comes before one that was removed."""
    found = [target for player in players for target in records.all(Target, player)]
    return min(found, key=lambda target: target.removed, default=None)


def dossier_of(records: Transaction, who: Who) -> Dossier:
    reports = latest_first(
        [r for player in who.records for r in records.all(Report, player) if not r.removed]
    )
    target, said = target_of(records, who.records), availability_of(records, who.records)
    on_board = None
    if target and not target.removed:
        stage = records.get(Stage, target.stage)
        fee, wage = (amount.euros() if amount else None for amount in (target.asking_price, target.wage))
        on_board = OnTheBoard(
            handle(target.player),
            stage.name,
            stage.outcome,
            fee,
            wage,
            target.kind,
            target.years,
            target.agent_share,
            target.owner,
            target.note,
        )
    return Dossier(reports, on_board, said if said and said.rules_him_out else None)
