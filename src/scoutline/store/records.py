"""
What people write, in one SQLite file: shortlists, notes and settings. It outlives every dataset.

The schema is the numbered files in `migrations/`. To change it, add the next file. Never edit an old one.
"""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from scoutline.domain.errors import WorkspaceError
from scoutline.store import files
from scoutline.store.locks import locked
from scoutline.store.manifest import too_new

_PATIENCE_SECONDS = 30


@cache
def migrations() -> list[str]:
    return [path.read_text("utf-8") for path in sorted(Path(__file__).with_name("migrations").glob("*.sql"))]


@dataclass(frozen=True)
class Records:
    workspace: Path

    @property
    def path(self) -> Path:
        return self.workspace / "records.sqlite"

    @property
    def writable(self) -> bool:
        return os.access(self.workspace, os.W_OK, effective_ids=os.name == "posix")

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view. Where nothing is or can be stored, it is of a copy in memory."""
        on_disk = self.path.exists() and self.writable
        with self._explaining(), closing(self._on_disk() if on_disk else self._in_memory()) as database:
            database.execute("BEGIN")
            yield database

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends. Keep it short: other writers wait."""
        with files.explaining_write_failure(self.workspace):
            self.workspace.mkdir(parents=True, exist_ok=True)
        with self._explaining(), closing(self._on_disk()) as database:
            database.execute("BEGIN IMMEDIATE")
            yield database
            database.execute("COMMIT")

    def setting(self, key: str, default: Any = None) -> Any:
        with self.reading() as database:
            found = database.execute("SELECT value FROM settings WHERE key = ?", [key]).fetchone()
        return json.loads(found["value"]) if found else default

    def set(self, key: str, value: Any) -> None:
        """Keep anything that JSON can hold. None forgets the setting."""
        with self.writing() as database:
            database.execute("DELETE FROM settings WHERE key = ?", [key])
            if value is not None:
                database.execute("INSERT INTO settings VALUES (?, ?)", [key, json.dumps(value)])

    def _on_disk(self) -> sqlite3.Connection:
        database = _connect(self.path)
        if self._version(database) < len(migrations()):
            with locked(self.workspace, "the records"):
                database.execute("PRAGMA journal_mode = WAL")
                self._migrate(database)
        return database

    def _in_memory(self) -> sqlite3.Connection:
        database = _connect(":memory:")
        if self.path.exists():
            # SQLite cannot open a write-ahead file in a read-only folder unless a writer has it open too.
            mode = "mode=ro" if Path(f"{self.path}-wal").exists() else "immutable=1"
            with closing(sqlite3.connect(f"{self.path.as_uri()}?{mode}", uri=True)) as stored:
                stored.backup(database)
        self._migrate(database)
        return database

    def _migrate(self, database: sqlite3.Connection) -> None:
        done = self._version(database)
        for number, script in enumerate(migrations()[done:], done + 1):
            database.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")

    def _version(self, database: sqlite3.Connection) -> int:
        version: int = database.execute("PRAGMA user_version").fetchone()[0]
        if version > len(migrations()):
            raise too_new(self.path, version, len(migrations()))
        return version

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise WorkspaceError(f"Cannot use {self.path}: {error}. Nothing was changed.") from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:  # A fault in the program, and not in the file.
                raise
            raise WorkspaceError(f"{self.path} is damaged ({error}). Restore it from a backup.") from error


def _connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=_PATIENCE_SECONDS, isolation_level=None)
    database.row_factory = sqlite3.Row
    database.execute("PRAGMA foreign_keys = ON")
    database.execute("PRAGMA synchronous = FULL")
    return database
