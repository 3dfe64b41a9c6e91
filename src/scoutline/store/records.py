"""
The SQLite file that holds all that people write. It outlives every dataset.

The schema is the numbered files in `migrations/`. To change it, add the next file. Never edit an old one.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from scoutline.domain.errors import DamagedError, WorkspaceError
from scoutline.domain.text import fold, lookup
from scoutline.store import files, format_1, moves
from scoutline.store.department import Setting
from scoutline.store.locks import locked
from scoutline.store.manifest import too_new
from scoutline.store.versions import Stored, Transaction

PRIVATE = 0o600
_PATIENCE_SECONDS, _COPY_ATTEMPTS = 30, 200


@cache
def migrations() -> list[str]:
    return [path.read_text("utf-8") for path in sorted(Path(__file__).with_name("migrations").glob("*.sql"))]


@dataclass(frozen=True)
class Records:
    workspace: Path

    @property
    def path(self) -> Path:
        return self.workspace / moves.RECORDS

    @property
    def writable(self) -> bool:
        return os.access(self.workspace, os.W_OK, effective_ids=os.name == "posix")

    def exist(self) -> bool:
        moves.settle(self.workspace)
        return self.path.exists() or (self.workspace / "shortlists").exists()

    @contextmanager
    def reading(self) -> Iterator[Transaction]:
        """One consistent view. Where nothing is or can be stored, it is of a copy in memory."""
        on_disk = self.exist() and self.writable
        with self._explaining(), closing(self._on_disk() if on_disk else self._in_memory()) as database:
            database.execute("BEGIN")
            yield Transaction(database)

    @contextmanager
    def writing(self, dry_run: bool = False, **writer: Any) -> Iterator[Transaction]:
        """One change, which is on the disk when the block ends. Keep it short: other writers wait."""
        moves.settle(self.workspace)
        with self._explaining(), closing(self._on_disk()) as database:
            database.execute("BEGIN IMMEDIATE")
            yield (records := Transaction(database, **writer))
            records.finish()
            database.execute("ROLLBACK" if dry_run else "COMMIT")

    def all(self, kind: type[Stored]) -> list[Stored]:
        if not self.exist():
            return []
        with self.reading() as records:
            return records.all(kind)

    def setting(self, name: str, default: Any = None) -> Any:
        return next((each.value for each in self.all(Setting) if each.name == name), default)

    def check(self) -> None:
        with self.reading() as records:
            if (problem := records.database.execute("PRAGMA integrity_check").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(problem.splitlines()[-1])

    def _on_disk(self) -> sqlite3.Connection:
        if not self.path.exists():
            with locked(self.workspace, "the records"), files.explaining_write_failure(self.workspace):
                self._create()
        if not self.path.stat().st_size:  # SQLite would take it for a new file, which has no accounts.
            raise sqlite3.DatabaseError("it is empty")
        database = _connect(self.path)
        if self._version(database) < len(migrations()):
            with locked(self.workspace, "the records"):
                with suppress(PermissionError):
                    self.path.chmod(PRIVATE)
                database.execute("PRAGMA journal_mode = WAL")
                self._migrate(database)
        self._take_in_format_1(database)
        return database

    def _create(self) -> None:
        if not self.path.exists():
            (draft := self.path.with_name(".records.draft")).unlink(missing_ok=True)
            draft.touch(PRIVATE)
            with closing(_connect(draft)) as database, closing(self._in_memory()) as blank:
                blank.backup(database)
                database.execute("PRAGMA journal_mode = WAL")
            draft.rename(self.path)

    def _in_memory(self) -> sqlite3.Connection:
        database = _connect(":memory:")
        if self.path.exists() and not any(self._copied_to(database) for _ in range(_COPY_ATTEMPTS)):
            raise sqlite3.OperationalError("it keeps changing, and cannot be read whole")
        self._migrate(database)
        self._take_in_format_1(database)
        return database

    def _copied_to(self, database: sqlite3.Connection) -> bool:
        """Without leave to write, SQLite can lock the file only while a writer has its log open."""
        log, content = Path(f"{self.path}-wal"), self.path.read_bytes()
        if log.exists():
            address = f"{self.path.as_uri()}?mode=ro"
            with suppress(sqlite3.OperationalError), closing(sqlite3.connect(address, uri=True)) as stored:
                stored.execute("BEGIN").execute("SELECT * FROM sqlite_master").fetchall()
                stored.backup(database)
                return True
        if log.exists() or self.path.read_bytes() != content:
            return False
        # These two bytes say that there is a write-ahead log, which a copy in memory cannot have.
        database.deserialize(content[:18] + b"\1\1" + content[20:])
        return True

    def _migrate(self, database: sqlite3.Connection) -> None:
        for function in (fold, lookup):
            database.create_function(function.__name__, 1, function)
        done = self._version(database)
        for number, script in enumerate(migrations()[done:], done + 1):
            database.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")

    def _take_in_format_1(self, database: sqlite3.Connection) -> None:
        if any(format_1.readable(Transaction(database), self.workspace)):
            database.execute("BEGIN IMMEDIATE")
            format_1.take_in(Transaction(database), self.workspace)
            database.execute("COMMIT")

    def _version(self, database: sqlite3.Connection) -> int:
        version: int = database.execute("PRAGMA user_version").fetchone()[0]
        if version > len(migrations()):
            raise too_new(self.path, version, len(migrations()))
        return version

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except PermissionError as error:
            raise WorkspaceError(f"Cannot use {error.filename}: its owner has not allowed it.") from error
        except sqlite3.OperationalError as error:
            raise WorkspaceError(f"Cannot use {self.path}: {error}. Nothing was changed.") from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:  # A fault in the program, and not in the file.
                raise
            raise DamagedError(f"{self.path} is damaged ({error}). Restore it from a backup.") from error


def _connect(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=_PATIENCE_SECONDS, isolation_level=None)
    database.row_factory = sqlite3.Row
    database.execute("PRAGMA synchronous = FULL")
    return database
