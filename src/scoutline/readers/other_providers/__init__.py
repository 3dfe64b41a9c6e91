"""Opta, Stats Perform, Wyscout v3, Sportec, Datafactory, Metrica and Impect: events read through kloppy."""

from functools import partial
from importlib.util import find_spec

from scoutline.domain.errors import missing_extra
from scoutline.readers.other_providers import files
from scoutline.readers.other_providers.unrecorded import UNRECORDED
from scoutline.readers.plan import EventPlan, ImportOptions, Job, batches
from scoutline.readers.sources import Source


def recognises(source: Source) -> bool:
    return files.kind_of(source) is not None


def plan(sources: list[Source], options: ImportOptions) -> EventPlan:
    provider, matches, warnings = files.by_match(sources)
    if not find_spec("kloppy"):
        raise missing_extra(f"{sources[0].label}: reading {provider} events", "kloppy")
    from scoutline.readers.other_providers.matches import read

    jobs: list[Job] = [partial(read, provider, batch, options) for batch in batches(matches, fewest=20)]
    return EventPlan(
        provider, jobs, UNRECORDED[provider], warnings=warnings, left_out="stoppages and shoot-out kicks"
    )
