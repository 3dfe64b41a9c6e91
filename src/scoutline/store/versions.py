"""
Records with versions. Nothing is overwritten: a change closes a record's row and adds the next one.

A version names a moment, the latest change. A write that names the version it started from is merged, field
by field, with what others have written since. Each write is put into words for the log, and can be undone.
"""

import secrets
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, ClassVar, TypeVar

import msgspec
from msgspec.structs import asdict, replace

from scoutline.domain.errors import ClashError, InputError, NotFoundError, WorkspaceError
from scoutline.store.merging import CLASH, merged


class Record(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Subclass it for a new kind of record. A field that is added later needs a default, and no migration."""

    texts: ClassVar[tuple[str, ...]] = ()  # Where two people change these at once, both texts are kept.
    unlogged: ClassVar[tuple[str, ...]] = ()  # Fields that the log does not mention.
    refers: ClassVar[Mapping[str, type["Record"]]] = {}  # Fields that hold ids. The first is its parent.
    is_logged: ClassVar[bool] = True  # Whether the log tells when one is added or deleted.

    id: int = 0  # 0 until it is stored.

    @property
    def key(self) -> str | None:
        """No two records of a kind have the same."""
        return None

    @property
    def about(self) -> int | None:
        """The player in whose history its changes stand."""
        return None

    def title(self, records: "Transaction") -> str:
        """What the log calls it."""
        return f"{kind_of(type(self))} {getattr(self, 'name', self.id)}"

    def summary(self, records: "Transaction") -> str | None:
        """What it holds, for the log's line when it is added or deleted."""
        return None

    def in_words(self, records: "Transaction", name: str, value: Any) -> str | None:
        """A value of one of its fields, for the log."""
        if value is not None and name in self.refers:
            return str(getattr(records.latest(self.refers[name], value), "name", value))
        return _in_words(value) or None

    @classmethod
    def check(cls, records: "Transaction") -> None:
        """Raise if the records of this kind break a rule. It runs before each change to them is kept."""


Stored = TypeVar("Stored", bound=Record)


def kind_of(kind: type[Record]) -> str:
    return kind.__name__.lower()


@dataclass
class Transaction:
    """One consistent view of the records, and at most one change to them."""

    database: sqlite3.Connection
    author: str | None = None
    account: str | None = None
    least_role: str | None = None  # To undo the change.
    based_on: str | None = None  # The version that the writer saw. None is the present one.
    overwrite: bool = False  # In a clash, the writer's value wins.
    moment: int | None = None  # For a view of the past: the last change that it includes.
    number: int | None = None  # Of the change, once something is written.
    written: set[type[Record]] = field(default_factory=set)

    @property
    def version(self) -> str:
        return str(self.database.execute("SELECT version FROM changes ORDER BY id DESC").fetchone()[0])

    def as_of(self, version: str | None) -> "Transaction | None":
        """None for a version that this workspace never had."""
        found = self.database.execute("SELECT id FROM changes WHERE version = ?", [version]).fetchone()
        return found and Transaction(self.database, moment=found[0])

    def all(self, kind: type[Stored], parent: int | None = None, name: str | None = None) -> list[Stored]:
        """The oldest first. With a `parent` or a `name`, only those that have it."""
        return self._select(kind, **{k: v for k, v in (("parent", parent), ("name", name)) if v is not None})

    def find(self, kind: type[Stored], **id_or_key: Any) -> Stored | None:
        return next(iter(self._select(kind, **id_or_key)), None)

    def get(self, kind: type[Stored], number: int) -> Stored:
        if not (record := self.find(kind, id=str(number))):
            raise NotFoundError(f"There is no {kind_of(kind)} {number}.")
        return record

    def versions(self, kind: type[Stored], number: int) -> Iterator[Stored]:
        """All that a record has been, the latest first."""
        query = "SELECT * FROM records WHERE kind = ? AND id = ? ORDER BY since DESC"
        return (
            decoded(kind, row) for row in self.database.execute(query, [kind_of(kind), number]).fetchall()
        )

    def latest(self, kind: type[Stored], number: int) -> Stored:
        """Even if it has been deleted."""
        return next(self.versions(kind, number))

    def keys(self, kind: type[Record]) -> dict[str, int]:
        """The ids by their keys, those of damaged records too."""
        query = "SELECT key, id FROM records WHERE kind = ? AND until IS NULL"
        return dict(self.database.execute(query, [kind_of(kind)]).fetchall())

    def most(self, kind: type[Record], name: str) -> Any:
        query = "SELECT max(json_extract(body, ?)) FROM records WHERE kind = ? AND until IS NULL"
        return self.database.execute(query, [f"$.{name}", kind_of(kind)]).fetchone()[0] or 0

    def base(self, record: Record) -> dict[str, Any]:
        """Its fields as the writer saw them. Empty if that is not known, so that he overwrites nothing."""
        past = self.as_of(self.based_on) if self.based_on else self
        seen = past and past.find(type(record), id=record.id)
        return asdict(seen) if seen else {}

    def add(self, record: Stored) -> Stored:
        query = "SELECT coalesce(max(id), 0) + 1 FROM records WHERE kind = ?"
        [number] = self.database.execute(query, [kind_of(type(record))]).fetchone()
        self.write(None, record := replace(record, id=number))
        return record

    def update(self, record: Stored, base: Mapping[str, Any] | None = None, /, **mine: Any) -> Stored:
        """Change the fields in which the writer differs from what he saw. Raises `ClashError`."""
        now, base = self.get(type(record), record.id), self.base(record) if base is None else base
        blank = {f.name: f.default for f in msgspec.structs.fields(now) if f.default is not msgspec.NODEFAULT}
        base = blank | dict(base)
        values = {n: merged(base.get(n), v, getattr(now, n), n in now.texts) for n, v in mine.items()}
        for name in (name for name, value in values.items() if value is CLASH):
            if not self.overwrite:
                theirs, own = (now.in_words(self, name, v) for v in (getattr(now, name), mine[name]))
                said = f" It is now {theirs or 'empty'}, and yours is {own or 'empty'}."
                what = "order" if name == "place" else name.replace("_", " ")
                raise ClashError(f"Someone else has changed the {what}.{said * (name not in now.unlogged)}")
            values[name] = mine[name]
        self.write(now, changed := replace(now, **values))
        return changed

    def set(self, record: Stored, /, **fields: Any) -> Stored:
        """For fields that nobody types, and that have no earlier version in a form or a sheet."""
        return self.update(record, asdict(self.get(type(record), record.id)), **fields)

    def delete(self, record: Record) -> None:
        if self.based_on and not self.overwrite and self.base(record) != asdict(record):
            raise ClashError(f"Someone else has changed {record.title(self)}.")
        self.write(record, None)

    def extend(self, before: Record, record: Record) -> None:
        """Change its present version in place. It is for a text that only grows, while it is being typed."""
        query = "UPDATE records SET body = ? WHERE kind = ? AND id = ? AND until IS NULL RETURNING since"
        [(since,)] = self.database.execute(query, [_body(record), kind := kind_of(type(record)), record.id])
        query = "UPDATE log SET now = ? WHERE number = ? AND kind = ? AND now = ?"
        self.database.execute(query, [record.summary(self), since, kind, before.summary(self)])

    def write(self, before: Record | None, after: Record | None) -> None:
        if before == after or not (record := after or before):
            return
        kind, row = type(record), {"kind": kind_of(type(record)), "id": record.id, "change": self._started()}
        if after and after.key and (taken := self.find(kind, key=after.key)) and taken.id != after.id:
            raise InputError(f"There is already a {taken.title(self) or 'target for him'}.")
        present = "kind = :kind AND id = :id AND until IS NULL"
        self.database.execute(f"DELETE FROM records WHERE {present} AND since = :change", row)
        self.database.execute(f"UPDATE records SET until = :change WHERE {present}", row)
        if after:
            parent = next((getattr(after, name) for name in kind.refers), None)
            self.database.execute(
                "INSERT INTO records VALUES (:kind, :id, :key, :parent, :body, :change, NULL)",
                row | {"key": after.key, "parent": parent, "body": _body(after)},
            )
        self.written.add(kind)
        self._describe(record, before, after)

    def log(self, record: Record, change: str, was: str | None = None, now: str | None = None) -> None:
        line = [self._started(), kind_of(type(record)), record.about, change.strip(": "), was, now]
        self.database.execute("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?)", line)

    def finish(self) -> None:
        """Before the commit. Only a change that wrote records can be undone."""
        for kind in self.written:
            kind.check(self)
        if self.written:
            self.database.execute(
                "UPDATE changes SET least_role = ? WHERE id = ?", [self.least_role, self.number]
            )

    def _describe(self, record: Record, before: Record | None, after: Record | None) -> None:
        if not (before and after):
            if record.is_logged:
                held = record.summary(self)
                done, was, now = ("added", None, held) if after else ("deleted", held, None)
                self.log(record, f"{record.title(self)} {done}", was, now)
            return
        for name, now in asdict(after).items():
            if (was := getattr(before, name)) == now or name in record.unlogged:
                continue
            if name == "removed":
                self.log(record, f"{record.title(self)} {'removed' if now else 'put back'}")
            else:
                words = (record.in_words(self, name, value) for value in (was, now))
                self.log(record, f"{record.title(self)}: {name.replace('_', ' ')}", *words)

    def _started(self) -> int | None:
        if self.number is None:
            time, version = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}", f"v{secrets.token_hex(5).upper()}"
            self.number = self.database.execute(
                "INSERT INTO changes (version, time, author, account) VALUES (?, ?, ?, ?)",
                [version, time, self.author, self.account],
            ).lastrowid
        return self.number

    def _select(self, kind: type[Stored], **equal: Any) -> list[Stored]:
        then = "until IS NULL" if self.moment is None else "since <= :at AND coalesce(until > :at, 1)"
        tests = "".join(f" AND {column} = :{column}" for column in equal)
        query = f"SELECT id, key, body FROM records WHERE kind = :kind AND {then}{tests} ORDER BY +id"
        rows = self.database.execute(query, equal | {"kind": kind_of(kind), "at": self.moment})
        return [decoded(kind, row) for row in rows]


def decoded(kind: type[Stored], row: sqlite3.Row) -> Stored:
    try:
        return replace(msgspec.json.decode(row["body"], type=kind, strict=False), id=row["id"])
    except msgspec.DecodeError as error:
        what = f"The {kind_of(kind)} '{row['key'] or row['id']}'"
        raise WorkspaceError(f"{what} is damaged ({error}). Restore it from a backup.") from error


def _body(record: Record) -> str:
    return msgspec.json.encode(record).decode()


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_in_words(each)}" for key, each in value.items() if each)
    if isinstance(value, list | tuple):
        return ", ".join(map(_in_words, value))
    return "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
