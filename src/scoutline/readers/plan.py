"""What an event reader hands to the importer."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from scoutline.domain.schema import MatchData

# Reads some whole matches. It may run in another process or on another machine, so it must pickle.
Job = Callable[[], MatchData]


@dataclass(frozen=True)
class ImportOptions:
    season: str | None = None
    competition: str | None = None
    mapping: Path | None = None


@dataclass(frozen=True)
class EventPlan:
    provider: str  # The prefix of its player ids.
    jobs: list[Job]
    unrecorded: tuple[str, ...] = ()  # Metrics that this provider cannot give: unknown, not 0.
    # The ids of the matches that the files list, so that those with no events can be named.
    listed_matches: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    left_out: str = ""  # The kinds of event that are not kept.
