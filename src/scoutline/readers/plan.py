"""What an event reader hands to the importer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec

from scoutline.domain.currency import Currency
from scoutline.domain.schema import MatchData

# Reads some whole matches. It may run in another process or on another machine, so it must pickle.
Job = Callable[[], MatchData]

# Numbers that a file may hold. Anything else is damage, and would overflow a column.
Id = Annotated[int, msgspec.Meta(ge=-(2**62), le=2**62)]
Seconds = Annotated[float, msgspec.Meta(ge=-600, le=6 * 3600)]
Goals = Annotated[int, msgspec.Meta(ge=0, le=999)]

T = TypeVar("T")
_MOST_MATCHES_A_BATCH = 200


def batches(matches: Sequence[T], fewest: int = 90) -> list[Sequence[T]]:
    """Batches small enough to keep many cores busy, and large enough to be worth setting up."""
    size = min(max(len(matches) // 32, fewest), _MOST_MATCHES_A_BATCH)
    return [matches[start : start + size] for start in range(0, len(matches), size)]


def in_turn(jobs: Sequence[Callable[[], T]]) -> Iterator[T]:
    return (job() for job in jobs)


@dataclass(frozen=True)
class ImportOptions:
    season: str | None = None
    competition: str | None = None
    mapping: Path | None = None
    gender: str | None = None
    currency: Currency = field(default_factory=Currency, kw_only=True)  # The workspace's.
    overrules: bool = field(default=True, kw_only=True)  # Season and competition beat what the files say.
    mapping_remembered: bool = field(default=False, kw_only=True)  # From an earlier import.
    # Runs jobs wherever this import runs them, for a reader that has heavy work to do before it can plan.
    run_all: Callable[[Sequence[Callable[[], Any]]], Iterator[Any]] = in_turn


@dataclass(frozen=True)
class EventPlan:
    provider: str  # Datasets do not mix providers.
    jobs: list[Job]
    unrecorded: tuple[str, ...] = ()  # Metrics that this provider cannot give: unknown, not 0.
    # The ids of the matches that the files list, so that those with no events can be named.
    listed_matches: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    left_out: str = ""  # The kinds of event that are not kept.
