"""A dataset's manifest: the list of its imports, and the names of the files that follow from them."""

from datetime import date
from pathlib import Path
from typing import Any, Literal

import msgspec

from scoutline.domain.errors import WorkspaceError
from scoutline.store import files

# Format 1 had no list of imports, and kept shortlists as JSON files.
FORMAT = 2
REPAIR = "Restore it from a backup, or remove the dataset and import its files again."
Kind = Literal["events", "tables", "attributes", "shots"]
MEASURES = "measures"  # How the names of their attachments start.


class Piece(msgspec.Struct):
    """What was read from one table, or from one import's matches. It is stored as it was read."""

    label: str
    tables: dict[str, str]
    parts: dict[str, dict[str, str]] = {}
    facts: dict[str, Any] = {}


class Import(msgspec.Struct, kw_only=True):
    number: int = 0
    day: date | None = None
    kind: Kind | Literal["prices"]
    source: str
    files: list[str] = []
    pieces: str = ""  # The stored file that lists them.
    rows: int = 0  # Matches, for events.
    in_use: int = 0  # The rows that no later import has replaced.
    seasons: list[str] = []
    competitions: list[str] = []
    mapping: str = ""  # The text of the mapping file.
    headers: list[str] = []  # A checksum of each header that the mapping is remembered for.
    overlap: str | None = None  # The user's answer, where its rows did not say whether it is an update.


class Change(msgspec.Struct):
    what: str
    before: str  # The stored file that holds the manifest as it was.


class Manifest(msgspec.Struct):
    format: int = FORMAT
    kind: Kind = "events"
    source: str = ""  # The provider, or the kind of table. Empty while the dataset holds nothing.
    # What follows from the imports. Models are refitted when any of these three changes.
    tables: dict[str, str] = {}
    parts: dict[str, dict[str, str]] = {}  # Batches of matches: part, then table, to file.
    facts: dict[str, Any] = {}
    # What the user added on top: links, corrections, trained models.
    attachments: dict[str, str] = {}
    imports: list[Import] = []
    changes: list[Change] = []  # What can be undone, oldest first.
    checksum: str = ""  # Of all the above, as written.

    def files(self) -> set[str]:
        """Those that a reader needs."""
        return stored_files(self) | set(self.attachments.values())

    def revision(self, *attached: str) -> str:
        """
        Of the imports, and of the attachments whose names start so. Linked measures always count, since they
        are part of every profile.
        """
        starts = (MEASURES, *attached)
        linked = [file for name, file in sorted(self.attachments.items()) if name.startswith(starts)]
        return files.digest(
            msgspec.json.encode([self.tables, self.parts, self.facts, *linked], order="sorted")
        )


def stored_files(holder: Manifest | Piece) -> set[str]:
    return {*holder.tables.values(), *(file for part in holder.parts.values() for file in part.values())}


def too_new(path: Path, found: int, known: int) -> WorkspaceError:
    return WorkspaceError(
        f"{path} was written by a newer Scoutline (format {found}; this one reads up to {known}). "
        "Upgrade Scoutline. Nothing was changed."
    )


class Heading(msgspec.Struct):
    """What can be read of a manifest of any format."""

    format: int
    source: str | None = None


def read_heading(path: Path) -> Heading | None:
    """None if it is damaged."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=Heading)
    except (OSError, UnicodeDecodeError, RecursionError, msgspec.DecodeError):
        return None


def read_manifest(path: Path) -> Manifest | None:
    try:
        fields = msgspec.json.decode(path.read_bytes(), type=dict)
        if (found := msgspec.convert(fields, Heading).format) > FORMAT:
            raise too_new(path, found, FORMAT)
        manifest = msgspec.convert(fields, Manifest)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, UnicodeDecodeError, RecursionError, msgspec.DecodeError) as error:
        raise WorkspaceError(f"{path} is damaged ({error}). {REPAIR}") from error
    if manifest.checksum and manifest.checksum != _checksum(fields):
        raise WorkspaceError(f"{path} is damaged. {REPAIR}")
    return manifest


def write_manifest(path: Path, manifest: Manifest) -> None:
    # Summed as it will be read back, when tuples have become lists and the like.
    fields = msgspec.json.decode(msgspec.json.encode(manifest)) | {"format": FORMAT}
    content = msgspec.json.encode(fields | {"checksum": _checksum(fields)})
    files.write_atomically(path, msgspec.json.format(content))


def _checksum(fields: dict[str, Any]) -> str:
    return files.digest(msgspec.json.encode(fields | {"checksum": ""}, order="sorted"))
