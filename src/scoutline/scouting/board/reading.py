"""The board as it stands, set against the data as it is today."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import msgspec
import polars as pl

from scoutline.scouting.board import facts, stages
from scoutline.scouting.department.desk import Desk
from scoutline.scouting.department.register import Register, Who, handle
from scoutline.scouting.reports.dossiers import Dossier, dossier_of
from scoutline.scouting.reports.views import disagreements, mean_grade, summary
from scoutline.store.department import Event, Player, Stage, Target

_ROWS = pl.Schema(
    {"stage": pl.String(), "rank": pl.Int64()}
    | dict.fromkeys(["player_id", "player", "team", "dataset", "position"], pl.String())
    | {"age": pl.Int64(), "level": pl.Float64(), "value": pl.Float64(), "contract_until": pl.Date()}
    | {"owner": pl.String(), "asking_price": pl.Float64(), "wage": pl.Float64(), "note": pl.String()}
    | {"reports": pl.Int64(), "grade": pl.Float64(), "scouts": pl.String()}
    | {"disagreements": pl.List(pl.String), "changes": pl.List(pl.String), "target": pl.String()}
)
_HISTORY = dict.fromkeys(["time", "author", "player", "change", "was", "now"], pl.String)


@dataclass(frozen=True)
class Card:
    target: Target
    stage: Stage
    rank: int | None  # None once he is removed.
    who: Who
    profile: dict[str, Any]
    dossier: Dossier

    @property
    def changes(self) -> list[str]:
        if self.target.seen and not self.profile:
            return ["No longer found in the data"]
        return facts.changes(self.target.seen, facts.facts_of(self.profile))

    def row(self) -> dict[str, Any]:
        reports = self.dossier.reports
        return (
            msgspec.structs.asdict(self.target)
            | self.who.columns
            | {name: self.profile[name] for name in _ROWS if name in self.profile}
            | {"position": self.target.position, "wage": self.target.wage}
            | {"stage": self.stage.name, "rank": self.rank, "target": handle(self.target.player)}
            | {"reports": len(reports), "grade": mean_grade(reports), "scouts": summary(reports) or None}
            | {"disagreements": disagreements(reports, self.profile), "changes": self.changes}
        )


def cards(desk: Desk, *, removed: bool = False, only: int | None = None) -> list[Card]:
    """In the order of the stages, and within each in the department's own."""
    with desk.reading() as book:
        register, counted, placed = Register(book), Counter[int](), []
        targets = sorted(book.all(Target, removed=removed), key=lambda target: (target.place, target.id))
        for stage in stages.in_order(book):
            for target in (target for target in targets if target.stage == stage.id):
                counted[stage.id] += 1
                if only in (None, target.player):
                    placed.append((target, stage, None if removed else counted[stage.id]))
        people = list(register.located([target.player for target, *_ in placed], desk.views()).values())
        known = [dossier_of(book, who) for who in people]
    found = zip(placed, people, facts.today(people), known, strict=True)
    return [Card(*place, who, profile, dossier) for place, who, profile, dossier in found]


def furthest(shown: list[Card]) -> list[Card]:
    """Those who are signed, and those in the last open stage that has anyone."""
    last = [card.stage for card in shown if card.stage.outcome == "open"][-1:]
    return [card for card in shown if card.stage.outcome == "signed" or card.stage in last]


def table(shown: list[Card]) -> pl.DataFrame:
    return pl.DataFrame([card.row() for card in shown], _ROWS)


def history(desk: Desk, records: tuple[int, ...] | None = None) -> pl.DataFrame:
    """The latest change first."""
    with desk.reading() as book:
        names = {player.id: player.name for player in book.all(Player)}
        events = [event for event in book.all(Event) if records is None or event.player in records]
    rows = [
        (f"{e.time:%Y-%m-%d %H:%M} UTC", e.author, names.get(e.player or 0), e.change, e.was, e.now)
        for e in reversed(events)
    ]
    return pl.DataFrame(rows, _HISTORY, orient="row")
