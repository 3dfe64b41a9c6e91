"""Shortlists on disk: one readable JSON file each, apart from the datasets so that they outlive them."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import msgspec

from scoutline.domain.errors import InputError, NotFoundError, WorkspaceError
from scoutline.domain.text import listed
from scoutline.store import files
from scoutline.store.datasets import FORMAT, check_format, check_name
from scoutline.store.locks import locked


class Entry(msgspec.Struct):
    """A player as he stood when the list was last run."""

    player_id: str
    player: str
    season: str
    team: str | None = None
    position: str | None = None
    age: int | None = None
    value: float | None = None
    similarity: float | None = None
    level: float | None = None
    confidence: float | None = None
    verdict: str | None = None
    by_hand: bool = False  # Stays in the list whatever the brief finds.


class Shortlist(msgspec.Struct):
    name: str
    dataset: str
    player_ids: list[str]  # Who is being replaced.
    player: str
    options: dict[str, Any]  # The brief, as given to `replace`.
    updated: date
    entries: list[Entry] = []
    removed: list[str] = []  # Never suggested again.
    notes: dict[str, str] = {}  # By player id. A note outlives its player's place in the list.
    format: int = FORMAT


@dataclass(frozen=True)
class ShortlistStore:
    workspace: Path

    def names(self) -> list[str]:
        return sorted(path.stem for path in (self.workspace / "shortlists").glob("*.json"))

    def open(self, name: str) -> Shortlist:
        path = self._existing(name)
        try:
            content = path.read_bytes()
            check_format(path, content)
            return msgspec.structs.replace(msgspec.json.decode(content, type=Shortlist), name=name)
        except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
            raise WorkspaceError(
                f"{path} is damaged ({error}). It is plain JSON: mend or restore it."
            ) from error

    def create(self, shortlist: Shortlist) -> None:
        with self._locked(shortlist.name):
            if shortlist.name.lower() in map(str.lower, self.names()):
                raise InputError(
                    f"There is already a shortlist '{shortlist.name}'. Refresh it, or choose another name."
                )
            self._write(shortlist)

    @contextmanager
    def change(self, name: str) -> Iterator[Shortlist]:
        with self._locked(name):
            shortlist = self.open(name)
            yield shortlist
            self._write(shortlist)

    def delete(self, name: str) -> None:
        with self._locked(name), files.explaining_write_failure(self.workspace):
            self._existing(name).unlink()

    def _locked(self, name: str) -> AbstractContextManager[None]:
        return locked(self.workspace, f"shortlist '{name}'")

    def _write(self, shortlist: Shortlist) -> None:
        files.write_atomically(
            self._path(shortlist.name), msgspec.json.format(msgspec.json.encode(shortlist))
        )

    def _path(self, name: str) -> Path:
        return self.workspace / "shortlists" / f"{check_name(name, 'shortlist')}.json"

    def _existing(self, name: str) -> Path:
        if not self._path(name).exists():
            known = f"The shortlists are {listed(self.names())}." if self.names() else "None is saved yet."
            raise NotFoundError(f"There is no shortlist '{name}'. {known}")
        return self._path(name)
