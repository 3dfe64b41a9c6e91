"""The department's records: the players whom it knows, their reports, the board and its history."""

import datetime as dt
import sqlite3
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeVar

import msgspec

from scoutline.store.people import Person


class Row(msgspec.Struct, kw_only=True):
    table: ClassVar[str]
    as_json: ClassVar[tuple[str, ...]] = ()

    id: int = 0  # 0 until it is stored.


class Player(Row):
    table = "players"

    name: str
    team: str | None = None


class Identity(Row):
    table, as_json = "identities", ("person",)

    player: int
    dataset: str
    person: Person


class Report(Row):
    table, as_json = "reports", ("links",)

    player: int
    token: str
    author: str | None = None
    date: dt.date | None = None
    match: str | None = None
    grade: float | None = None
    recommendation: str | None = None
    text: str | None = None
    links: tuple[str, ...] = ()
    removed: bool = False


class Stage(Row):
    table = "stages"

    name: str
    outcome: Literal["open", "signed", "rejected"]
    place: float


class Facts(msgspec.Struct):
    """What the data says of a target."""

    level: float | None = None
    value: float | None = None
    team: str | None = None
    contract_until: dt.date | None = None


class Target(Row):
    table, as_json = "targets", ("seen",)

    player: int
    stage: int
    place: float
    position: str | None = None
    owner: str | None = None
    asking_price: float | None = None
    wage: float | None = None
    note: str | None = None
    seen: Facts | None = None
    removed: bool = False


class Event(Row):
    table = "history"

    time: dt.datetime
    author: str | None
    player: int | None
    change: str
    was: str | None
    now: str | None


Stored = TypeVar("Stored", bound=Row)


@dataclass(frozen=True)
class Book:
    """The records within one transaction, and who is making it."""

    database: sqlite3.Connection
    author: str | None = None

    def all(self, kind: type[Stored], **equal: Any) -> list[Stored]:
        """Oldest first."""
        tests = "".join(f' AND "{column}" = :{column}' for column in equal)
        found = self.database.execute(f"SELECT * FROM {kind.table} WHERE 1{tests} ORDER BY id", equal)
        rows = [dict(row) | {name: msgspec.json.decode(row[name]) for name in kind.as_json} for row in found]
        return [msgspec.convert(row, kind, strict=False) for row in rows]

    def put(self, row: Stored) -> Stored:
        """Add it, or store its changes."""
        values = msgspec.to_builtins(row) | {"id": row.id or None}
        values |= {name: msgspec.json.encode(values[name]).decode() for name in row.as_json}
        columns, marks = (", ".join(form.format(name) for name in values) for form in ('"{}"', ":{}"))
        [row.id] = self.database.execute(
            f"INSERT INTO {row.table} ({columns}) VALUES ({marks}) "
            f"ON CONFLICT (id) DO UPDATE SET ({columns}) = ({marks}) RETURNING id",
            values,
        ).fetchone()
        return row

    def delete(self, row: Row) -> None:
        self.database.execute(f"DELETE FROM {row.table} WHERE id = ?", [row.id])

    def target_of(self, players: tuple[int, ...]) -> Target | None:
        """Of one man's records. One that is on the board comes before one that was removed."""
        found = [target for player in players for target in self.all(Target, player=player)]
        return min(found, key=lambda target: target.removed, default=None)

    def log(self, player: int | None, change: str, was: str | None = None, now: str | None = None) -> None:
        time = dt.datetime.now(dt.UTC).replace(microsecond=0)
        self.put(Event(time, self.author, player, change, was, now))
