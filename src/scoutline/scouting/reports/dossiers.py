"""All that the department knows of some players, for a pack or a plan."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from scoutline.data.view import View
from scoutline.scouting.department.register import Register, Who, handle
from scoutline.scouting.reports.views import latest_first
from scoutline.store.department import Book, Report, Stage, Target
from scoutline.store.records import Records


@dataclass(frozen=True)
class OnTheBoard:
    handle: str
    stage: str
    outcome: str
    asking_price: float | None
    wage: float | None


@dataclass(frozen=True)
class Dossier:
    reports: list[Report] = field(default_factory=list)  # The latest first.
    target: OnTheBoard | None = None


def dossiers(data: View, profiles: Sequence[dict[str, Any]]) -> list[Dossier]:
    with Records(data.store.workspace).reading() as database:
        book = Book(database)
        return [dossier_of(book, who) for who in Register(book).in_dataset(data, profiles)]


def on_the_board(data: View) -> dict[str, OnTheBoard]:
    """The targets who are in this dataset, by their ids there."""
    with Records(data.store.workspace).reading() as database:
        book = Book(database)
        records = [target.player for target in book.all(Target, removed=False)]
        found = Register(book).located(records, {data.name: data}).values() if records else []
        targets = {who.person.player_id: dossier_of(book, who).target for who in found if who.person}
    return {player_id: target for player_id, target in targets.items() if target}


def dossier_of(book: Book, who: Who) -> Dossier:
    reports = [report for record in who.records for report in book.all(Report, player=record, removed=False)]
    target = book.target_of(who.records)
    if target is None or target.removed:
        return Dossier(latest_first(reports))
    [stage] = book.all(Stage, id=target.stage)
    return Dossier(
        latest_first(reports),
        OnTheBoard(handle(target.player), stage.name, stage.outcome, target.asking_price, target.wage),
    )
