"""The list of imports, and changes to it."""

from scoutline.data.view import View
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.importing import history
from scoutline.importing.summary import ImportSummary
from scoutline.scouting.answer import Answer
from scoutline.scouting.imports.questions import Imports, Undo
from scoutline.store.datasets import DatasetStore

_HEADLINE = ("import_id", "files", "date", "kind", "season", "competition", "rows", "in_use")


def imports(data: View, asked: Imports) -> Answer:
    summary, done = ImportSummary(data.name), []
    if (asked.season or asked.competition) and asked.relabel is None:
        raise InputError(Notice("option", "Say which import is meant with {option:relabel}."))
    if asked.remove is not None and asked.relabel is not None:
        raise InputError(Notice("option", "Give {option:remove} or {option:relabel}, and not both."))
    if asked.remove is not None:
        with data.change(f"removing import {asked.remove}") as draft:
            history.remove(draft, asked.remove, summary)
        done = [f"Removed import {asked.remove}."]
    if asked.relabel is not None:
        with data.change(f"relabelling import {asked.relabel}") as draft:
            history.relabel(draft, asked.relabel, summary, asked.season, asked.competition)
        done = [f"Relabelled import {asked.relabel}."]
    return _listed(data.store, data.name, done)


def undo(data: View, _: Undo) -> Answer:
    data.require_present()
    return undone(data.store, data.name)


def undone(store: DatasetStore, name: str) -> Answer:
    return _listed(store, name, [f"Undid {store.undo(name)}."])


def _listed(store: DatasetStore, name: str, notes: list[str]) -> Answer:
    snapshot = store.snapshot(name)
    if not snapshot.manifest.source:
        notes.append(f"Dataset '{name}' now holds nothing, so it is no longer listed.")
    if changes := snapshot.manifest.changes:
        notes.append(Notice("undo", "{command:undo} would take back {what}.", what=changes[-1].what))
    return Answer(f"Imports into dataset '{name}'", history.listing(snapshot), tuple(notes), _HEADLINE)
