"""What to compare with, where the reader has not yet seen anything."""

from scoutline.data import derived
from scoutline.data.rises import updates
from scoutline.data.view import View
from scoutline.store.datasets import Snapshot


@derived.in_memory(reads=())
def before_last_import(data: View) -> View | None:
    """None if there has been only one import, or the last can no longer be undone."""
    storage, last = data.snapshot.storage, [one.number for one in updates(data)[-1:]]
    for change in reversed(data.snapshot.manifest.changes) if last else ():
        manifest = storage.state_before(change)
        if manifest.source and all(one.number not in last for one in manifest.imports):
            return View(data.store, Snapshot(data.name, storage, manifest))
    return None
