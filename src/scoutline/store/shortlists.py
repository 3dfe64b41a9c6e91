"""Shortlists and their notes, among the records."""

import re
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, Literal

import msgspec

from scoutline.domain.errors import InputError, NotFoundError, WorkspaceError
from scoutline.domain.text import listed, one_line
from scoutline.store import format_1
from scoutline.store.locks import locked
from scoutline.store.people import Person
from scoutline.store.records import Records


class Figures(msgspec.Struct):
    """What the last run said of him."""

    value: float | None = None
    estimated_value: float | None = None
    similarity: float | None = None
    level: float | None = None
    confidence: float | None = None
    projected_level: float | None = None
    chance: float | None = None
    verdict: str | None = None


class Note(msgspec.Struct):
    text: str
    author: str | None = None
    written: datetime = msgspec.field(default_factory=lambda: datetime.now(UTC))
    token: str = msgspec.field(default_factory=lambda: secrets.token_hex(8))


class Entry(msgspec.Struct):
    person: Person
    figures: Figures
    # `dropped` out at the last run, and `past` at an earlier one. A `removed` man is not suggested again.
    state: Literal["listed", "dropped", "past", "removed"] = "listed"
    by_hand: bool = False  # Stays in the list whatever the brief finds.
    notes: list[Note] = []
    id: int | None = None


class Recommendation(msgspec.Struct):
    """What the club says on the first page of the pack."""

    headline: str | None = None
    pick: int | None = None  # An entry's id.
    budget: float | None = None


class Shortlist(msgspec.Struct):
    name: str
    dataset: str
    player: str  # Who is being replaced, in words.
    outgoing: list[Person]
    options: dict[str, Any]  # The brief, as given to `replace`.
    updated: date
    revision: str = ""  # Of the data that it was run on.
    entries: list[Entry] = []
    recommendation: Recommendation = msgspec.field(default_factory=Recommendation)
    id: int | None = None


class ShortlistStore:
    def __init__(self, workspace: Path) -> None:
        self.records = Records(workspace)

    def names(self, dataset: str | None = None) -> list[str]:
        """All, damaged ones too, or those made from one dataset."""
        with self._reading() as database:
            rows = database.execute(
                "SELECT name FROM shortlists WHERE dataset = coalesce(?, dataset)", [dataset]
            )
            damaged = [] if dataset else self._waiting(database)
            return sorted({*(row["name"] for row in rows), *(path.stem for path in damaged)})

    def open(self, name: str) -> Shortlist:
        with self._reading() as database:
            if row := database.execute(
                "SELECT * FROM shortlists WHERE name = ?", [one_line(name)]
            ).fetchone():
                return _read(database, row)
            for path in self._waiting(database):
                if path.stem == name:
                    return format_1.read_shortlist(path, Shortlist)
        known = f"The shortlists are {listed(self.names())}." if self.names() else "None is saved yet."
        raise NotFoundError(f"There is no shortlist '{name}'. {known}")

    def create(self, shortlist: Shortlist) -> None:
        shortlist.name = _checked(shortlist.name)
        with self._locked(shortlist.name):
            if shortlist.name.lower() in map(str.lower, self.names()):
                raise InputError(
                    f"There is already a shortlist '{shortlist.name}'. Refresh it, or choose another name."
                )
            with self.records.writing() as database:
                _write(database, shortlist)

    @contextmanager
    def change(self, name: str) -> Iterator[Shortlist]:
        """Change the list and its entries. The block may be slow: notes are written meanwhile."""
        with self._locked(name):
            shortlist = self.open(name)
            yield shortlist
            with self.records.writing() as database:
                _write(database, shortlist)

    def put_note(self, entry: Entry, note: Note) -> None:
        """Add a note, or go on with the one of its token. With no text, that note is cleared."""
        with self.records.writing() as database:
            if note.text:
                _put_note(database, entry, note)
            else:
                database.execute(
                    "UPDATE notes SET cleared = 1 WHERE entry = ? AND token = ?", [entry.id, note.token]
                )

    def delete(self, name: str) -> None:
        with self._locked(name):
            if name not in self.names():
                name = self.open(name).name
            with self.records.writing() as database:
                database.execute("DELETE FROM shortlists WHERE name = ?", [name])
                database.execute("INSERT OR IGNORE INTO migrated_files VALUES (?)", [name])

    @contextmanager
    def following(self, dataset: str, new_name: str) -> Iterator[None]:
        """Point a dataset's lists at its new name, if the block that renames it ends well."""
        self.names()
        with self.records.writing() as database:
            database.execute("UPDATE shortlists SET dataset = ? WHERE dataset = ?", [new_name, dataset])
            database.execute(
                "UPDATE OR REPLACE identities SET dataset = ? WHERE dataset = ?", [new_name, dataset]
            )
            names = [msgspec.json.encode(name).decode() for name in (new_name, dataset)]
            database.execute("UPDATE settings SET value = ? WHERE key = 'dataset' AND value = ?", names)
            yield

    def _locked(self, name: str) -> Any:
        return locked(self.records.workspace, f"shortlist '{name}'")

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        """The lists of format 1 are taken in first, in one transaction. Their files are left as they are."""
        with self.records.reading() as database:
            old = format_1.readable(self._waiting(database), Shortlist)
            if not (old and self.records.writable):
                self._take_in(database, old)
                yield database
                return
        with self.records.writing() as database:
            self._take_in(database, old)
        with self.records.reading() as database:
            yield database

    def _take_in(self, database: sqlite3.Connection, old: list[Shortlist]) -> None:
        for shortlist in old:
            if database.execute("INSERT OR IGNORE INTO migrated_files VALUES (?)", [shortlist.name]).rowcount:
                while database.execute(
                    "SELECT 1 FROM shortlists WHERE name = ?", [shortlist.name]
                ).fetchone():
                    shortlist.name += " old"
                _write(database, shortlist)

    def _waiting(self, database: sqlite3.Connection) -> list[Path]:
        done = {row["name"] for row in database.execute("SELECT name FROM migrated_files")}
        return sorted(
            path for path in self.records.workspace.glob("shortlists/*.json") if path.stem not in done
        )


def _checked(typed: str) -> str:
    """Any text will do that can stand in an address, and is not the address of another list's download."""
    name = one_line(typed)
    if len(name) > 100 or not name.strip("./ ") or re.search(r"/(pack\.[^/]*|export\.json)$", name):
        raise InputError(f"'{name}' cannot name a shortlist. Use up to 100 characters, such as DM 2024/25.")
    return name


def _read(database: sqlite3.Connection, row: sqlite3.Row) -> Shortlist:
    def decoded(row: sqlite3.Row, *columns: str) -> dict[str, Any]:
        return dict(row) | {column: msgspec.json.decode(row[column]) for column in columns}

    try:
        found = database.execute("SELECT * FROM entries WHERE shortlist = ? ORDER BY place", [row["id"]])
        entries: dict[int, dict[str, Any]] = {
            entry["id"]: decoded(entry, "person", "figures") | {"notes": []} for entry in found
        }
        for note in database.execute(
            "SELECT notes.* FROM notes JOIN entries ON entry = entries.id "
            "WHERE shortlist = ? AND NOT cleared ORDER BY notes.id",
            [row["id"]],
        ):
            entries[note["entry"]]["notes"].append(dict(note))
        fields = decoded(row, "outgoing", "options", "recommendation") | {"entries": list(entries.values())}
        return msgspec.convert(fields, Shortlist, strict=False)
    except msgspec.DecodeError as error:
        raise WorkspaceError(
            f"Shortlist '{row['name']}' is damaged ({error}). Restore it from a backup."
        ) from error


def _write(database: sqlite3.Connection, saved: Shortlist) -> None:
    def json(value: Any) -> str:
        return msgspec.json.encode(value).decode()

    [saved.id] = database.execute(
        "INSERT INTO shortlists VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET "
        "(player, outgoing, options, updated, revision, recommendation) = (excluded.player, "
        "excluded.outgoing, excluded.options, excluded.updated, excluded.revision, excluded.recommendation) "
        "RETURNING id",
        [
            *(saved.id, saved.name, saved.dataset, saved.player),
            *(json(saved.outgoing), json(saved.options), str(saved.updated), saved.revision),
            json(saved.recommendation),
        ],
    ).fetchone()
    for place, entry in enumerate(saved.entries):
        is_new = entry.id is None
        [entry.id] = database.execute(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET "
            "(place, state, by_hand, person, figures) = "
            "(excluded.place, excluded.state, excluded.by_hand, excluded.person, excluded.figures) "
            "RETURNING id",
            [entry.id, saved.id, place, entry.state, entry.by_hand, json(entry.person), json(entry.figures)],
        ).fetchone()
        for note in entry.notes if is_new else ():
            _put_note(database, entry, note)


def _put_note(database: sqlite3.Connection, entry: Entry, note: Note) -> None:
    database.execute(
        "INSERT INTO notes (entry, token, author, written, text) VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT (entry, token) DO UPDATE SET (text, cleared) = (excluded.text, 0)",
        [entry.id, note.token, note.author, note.written.isoformat(timespec="seconds"), note.text],
    )
