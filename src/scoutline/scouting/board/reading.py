"""The board as it stands, set against the data as it is today."""

from dataclasses import dataclass
from typing import Any

import msgspec
import polars as pl

from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.text import listed
from scoutline.scouting.board import editing, facts, stages
from scoutline.scouting.department.acting import Department
from scoutline.scouting.department.players import HANDLE, PlayerIndex, Who, fitting, handle
from scoutline.scouting.reports.dossiers import Dossier, dossier_of
from scoutline.scouting.reports.views import disagreements, mean_grade, summary
from scoutline.store.department import Player, Stage, Target
from scoutline.store.records import Records

_ROWS = pl.Schema(
    {"stage": pl.String(), "rank": pl.Int64()}
    | dict.fromkeys(["player_id", "player", "team", "dataset", "position"], pl.String())
    | {"age": pl.Int64(), "level": pl.Float64(), "contract_until": pl.Date()}
    | dict.fromkeys(["value", "estimated_value", "agent_share"], pl.Float64())
    | {"kind": pl.String(), "years": pl.Int64()}
    | {"owner": pl.String(), "asking_price": pl.Float64(), "wage": pl.Float64(), "note": pl.String()}
    | {"reports": pl.Int64(), "grade": pl.Float64(), "scouts": pl.String()}
    | {"disagreements": pl.List(pl.String), "changes": pl.List(pl.String), "target": pl.String()}
    | dict.fromkeys(["asking_price_typed", "wage_typed", "version", "availability"], pl.String())
    | {"last_seen": pl.Date()}
)


@dataclass(frozen=True)
class Card:
    target: Target
    stage: Stage
    rank: int | None  # None once he is removed.
    who: Who
    profile: dict[str, Any]
    dossier: Dossier
    version: str

    @property
    def changes(self) -> list[str]:
        if self.target.seen and not self.profile:
            return ["No longer found in the data"]
        return facts.changes(self.target.seen, facts.facts_of(self.profile))

    def row(self) -> dict[str, Any]:
        reports, amounts = (
            self.dossier.reports,
            {"asking_price": self.target.asking_price, "wage": self.target.wage},
        )
        return (
            msgspec.structs.asdict(self.target)
            | self.who.columns
            | {name: self.profile[name] for name in _ROWS if name in self.profile}
            | {"position": self.target.position, "version": self.version}
            | {"availability": self.dossier.unavailable and str(self.dossier.unavailable)}
            | {name: amount and amount.euros() for name, amount in amounts.items()}
            | {f"{name}_typed": amount and str(amount) for name, amount in amounts.items()}
            | {"stage": self.stage.name, "rank": self.rank, "target": handle(self.target.player)}
            | {"reports": len(reports), "grade": mean_grade(reports), "scouts": summary(reports) or None}
            | {"disagreements": disagreements(reports, self.profile), "changes": self.changes}
        )


def cards(department: Department, *, removed: bool = False, only: int | None = None) -> list[Card]:
    """In the order of the stages, and within each in the department's own."""
    with department.reading() as records:
        order, ranks = {stage.id: stage for stage in stages.in_order(records)}, editing.ranks(records)
        targets = [target for target in records.all(Target, only) if target.removed == removed]
        targets.sort(key=lambda target: (list(order).index(target.stage), target.place))
        index = PlayerIndex(records.all(Player), department.views())
        people = list(index.located(target.player for target in targets).values())
        known, version = [dossier_of(records, who) for who in people], records.version
    found = zip(targets, people, facts.today(people), known, strict=True)
    return [
        Card(t, order[t.stage], ranks.get(t.id), who, profile, dossier, version)
        for t, who, profile, dossier in found
    ]


def find_target(department: Department, player: str, removed: bool = False) -> int:
    """The record of the one target meant by an id or a name."""
    held = [target.player for target in Records(department.folder).all(Target) if target.removed == removed]
    if by_handle := [record for record in held if handle(record) == player]:
        return by_handle[0]
    index = PlayerIndex.of(department)
    people = index.located(held)
    found = fitting(
        player, {r: ([who.columns["player_id"]], index.names(who)) for r, who in people.items()}, None
    )
    if len(found) > 1:
        who = [f"{people[r].name} of {people[r].team or 'no club'} ({handle(r)})" for r in found]
        raise InputError(f"'{player}' fits several targets: {listed(who)}. Give one of these ids.")
    if not found:
        name = "That player" if HANDLE.fullmatch(player) else f"'{player}'"
        raise NotFoundError(f"{name} is not {'among the removed' if removed else 'on the board'}.")
    return found[0]


def furthest(shown: list[Card]) -> list[Card]:
    """Those who are signed, and those in the last open stage that has anyone who is available."""
    wanted = [card for card in shown if card.stage.outcome == "open" and not card.dossier.unavailable]
    last = [card for card in wanted if card.stage == wanted[-1].stage]
    return last + [card for card in shown if card.stage.outcome == "signed"]


def table(shown: list[Card]) -> pl.DataFrame:
    return pl.DataFrame([card.row() for card in shown], _ROWS)
