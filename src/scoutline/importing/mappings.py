"""A mapping is kept with its import, and used again for files with the same headers."""

from contextlib import suppress
from dataclasses import replace

from scoutline.domain.errors import WorkspaceError
from scoutline.domain.notices import Notice
from scoutline.importing.summary import ImportSummary
from scoutline.readers.grids import peek_header
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import Source
from scoutline.store import files
from scoutline.store.datasets import DatasetStore, Draft


def headers_of(sources: list[Source]) -> list[str]:
    return sorted({files.digest(repr(sorted(peek_header(source))).encode()) for source in sources})


def with_remembered(
    options: ImportOptions, draft: Draft, sources: list[Source], summary: ImportSummary
) -> ImportOptions:
    """The dataset's own latest mapping for these headers, else another dataset's."""
    known = [(draft.name, one) for one in reversed(draft.manifest.imports)]
    store = DatasetStore(draft.storage.folder.parents[1])
    for name in store.names():
        with suppress(WorkspaceError):
            # A shot table's mapping gives its units, which the same headers elsewhere need not share.
            known += [(name, one) for one in store.open(name).manifest.imports[::-1] if one.kind != "shots"]
    known = [(name, one) for name, one in known if one.mapping]
    headers = set(headers_of(sources) if known else ())
    for name, one in known:
        if headers.intersection(one.headers):
            path = draft.storage.scratch() / "remembered.toml"
            path.write_text(one.mapping, "utf-8")
            text = (
                "The columns are read as in import {number} of '{dataset}', which had the same headers. "
                "Change that with {option:mapping}."
            )
            summary.read.append(Notice("remembered_mapping", text, number=one.number, dataset=name))
            return replace(options, mapping=path, mapping_remembered=True)
    return options
