"""Importing: recognise each file, then hand the files to the one importer that they are for."""

from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import Any

import msgspec

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.text import listed, plural
from scoutline.importing.summary import ImportSummary as ImportSummary
from scoutline.readers import json_files
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import Source
from scoutline.store import files
from scoutline.store.datasets import Draft

_FORMATS = "Wyscout or StatsBomb events, an event feed that kloppy reads, shot tables, and player tables"
_MOST_NAMES_KEPT = 400


class PricesError(InputError):
    """The files are prices, which are attached to the players of a dataset."""


def file_names(labels: list[str]) -> list[str]:
    names = [label.rpartition("/")[2] for label in labels[:_MOST_NAMES_KEPT]]
    return names + ([f"and {len(labels) - len(names):,} more"] if labels[len(names) :] else [])


def _without_prices(peeked: dict[Source, set[str]], summary: ImportSummary) -> list[Source]:
    from scoutline.readers.tables.transfermarkt import table_with

    kinds = {source: table_with(header) for source, header in peeked.items()}
    prices = [source for source, kind in kinds.items() if kind not in (None, "other")]
    if not prices:
        return list(peeked)
    text = "{files}: these are {what}. Attach them to a dataset of players with {command:link}."
    is_moves = all(kinds[source] == "transfers" for source in prices)
    what = "transfers, with their fees" if is_moves else "Transfermarkt's prices"
    notice = Notice(
        "prices", text, files=listed(file_names([source.label for source in prices]), 3), what=what
    )
    others = [source for source, kind in kinds.items() if not kind]
    # A download may come with one file that describes it.
    if len(others) <= 1 and not any(peeked[source] for source in others):
        raise PricesError(notice)
    summary.skipped.append(notice)
    return others


def run_on_changed(
    draft: Draft, sources: list[Source], options: ImportOptions, summary: ImportSummary, *settings: Any
) -> None:
    """Tables are known by their checksums. Match files are all read, because they need each other."""
    from scoutline.readers.tables.tidying import NotPlayersError

    pieces = (piece for one in draft.manifest.imports for piece in draft.storage.pieces(one))
    checksum = len(files.digest(b""))
    held = {str(piece.facts["file"])[:checksum] for piece in pieces if "file" in piece.facts}
    changed = [source for source in sources if not held or files.digest(source.read()) not in held]
    try:
        if changed:
            run(draft, changed, options, summary, *settings)
            return
    except InputError as error:
        # A file that lies beside the exports is passed over, also in a week in which none of them changes.
        is_stray = isinstance(error, NotPlayersError | PricesError) or error.kind == "no_format"
        if not is_stray or len(changed) == len(sources):
            raise
        summary.skipped.append(error.notice)
    summary.read.append("No file has changed since it was imported.")


def run(
    draft: Draft,
    sources: list[Source],
    options: ImportOptions,
    summary: ImportSummary,
    scheduler: str | None,
    overlap: str | None = None,
) -> None:
    from scoutline.importing import events, history, mappings, shots, tables, workers
    from scoutline.readers import other_providers, statsbomb, wyscout
    from scoutline.readers.grids.sheets import decoded
    from scoutline.readers.grids.stacks import peek_headers

    def reader_of(source: Source) -> ModuleType | None:
        for feed in (wyscout, statsbomb, other_providers):
            if feed.recognises(source):
                return feed
        if shots.recognises(headers[source]):
            return shots
        return tables if tables.recognises(source, headers[source]) else None

    headers = peek_headers(sources)
    sources = _without_prices(headers, summary)
    names: dict[ModuleType, str] = {
        wyscout: "Wyscout events",
        statsbomb: "StatsBomb events",
        other_providers: "another provider's events",
        shots: "a shot table",
        tables: "a player table",
    }
    claimed: dict[ModuleType | None, list[Source]] = {}
    for source in sources:
        claimed.setdefault(reader_of(source), []).append(source)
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
        labels = listed([source.label for source in unknown], 3)
        raise InputError(tagged("no_format", f"{labels}: not a format that Scoutline reads ({_FORMATS})."))
    if len(claimed) > 1:
        kinds = "; ".join(
            f"{found[0].label} is {names[reader]}" for reader, found in claimed.items() if reader
        )
        raise InputError(f"These files cannot share a dataset: {kinds}. Import each kind apart.")

    [(reader, found)] = claimed.items()
    assert reader is not None
    if reader in (shots, tables):
        if not options.mapping:
            options = mappings.with_remembered(options, draft, found, summary)
        new, pieces = reader.run(draft, found, options, summary)
        if options.mapping:
            new.mapping = decoded(options.mapping.read_bytes(), str(options.mapping))[0]
            new.headers = mappings.headers_of(found)
    else:
        options = replace(options, run_all=partial(workers.run_all, scheduler=scheduler))
        new, pieces = events.run(draft, reader.plan(found, options), summary, scheduler)
    new.files, new.overlap = file_names([source.label for source in found]), overlap
    history.add(draft, new, pieces, summary)
    if unknown:
        summary.skipped.append(
            f"{plural(len(unknown), 'file')} of no known format: {listed([s.label for s in unknown])}."
        )
