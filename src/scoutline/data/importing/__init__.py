"""Importing: recognise each file, then hand the files to the one importer that they are for."""

from dataclasses import replace
from functools import partial
from types import ModuleType

import msgspec

from scoutline.data.importing.summary import ImportSummary as ImportSummary
from scoutline.domain.errors import InputError
from scoutline.domain.text import listed, plural
from scoutline.readers import json_files
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import Source
from scoutline.store.datasets import Draft

_FORMATS = "Wyscout or StatsBomb events, an event feed that kloppy reads, shot tables, and player tables"


def run(
    draft: Draft, sources: list[Source], options: ImportOptions, summary: ImportSummary, scheduler: str | None
) -> None:
    from scoutline.data.importing import events, shots, tables, workers
    from scoutline.readers import other_providers, statsbomb, wyscout

    names: dict[ModuleType, str] = {
        wyscout: "Wyscout events",
        statsbomb: "StatsBomb events",
        other_providers: "another provider's events",
        shots: "a shot table",
        tables: "a player table",
    }
    claimed: dict[ModuleType | None, list[Source]] = {}
    for source in sources:
        claimed.setdefault(next((reader for reader in names if reader.recognises(source)), None), []).append(
            source
        )
    unknown = claimed.pop(None, [])
    if claimed.keys() - {shots, tables}:
        # Event downloads come with look-up tables beside them.
        unknown += claimed.pop(tables, [])
    for source in unknown:
        if source.suffix == ".json":
            # A match file that is cut off or empty looks like nothing, and must not be passed over.
            json_files.decode(source, msgspec.Raw, "JSON")
    if not claimed:
        unknown[0].read()
        raise InputError(
            f"{listed([s.label for s in unknown], 3)}: not a format that Scoutline reads ({_FORMATS})."
        )
    if len(claimed) > 1:
        kinds = "; ".join(
            f"{found[0].label} is {names[reader]}" for reader, found in claimed.items() if reader
        )
        raise InputError(f"These files cannot share a dataset: {kinds}. Import each kind apart.")

    [(reader, found)] = claimed.items()
    assert reader is not None
    if reader in (shots, tables):
        reader.run(draft, found, options, summary)
    else:
        options = replace(options, run_all=partial(workers.run_all, scheduler=scheduler))
        events.run(draft, reader.plan(found, options), summary, scheduler)
    if unknown:
        summary.skipped.append(
            f"{plural(len(unknown), 'file')} of no known format: {listed([s.label for s in unknown])}."
        )
