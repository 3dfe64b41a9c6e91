"""Importing match events: run the reader's jobs, store each batch, and merge the match and player lists."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import polars as pl

from scoutline.data.importing.summary import ImportSummary
from scoutline.data.importing.workers import run_all
from scoutline.domain import progress
from scoutline.domain.errors import InputError
from scoutline.domain.text import listed, plural
from scoutline.profiles.lines import match_lines
from scoutline.readers.plan import EventPlan, Job
from scoutline.store import files
from scoutline.store.datasets import Draft, Storage

PART_TABLES = ("matches", "appearances", "events", "freeze_frames")


@dataclass(frozen=True)
class StoredPart:
    name: str
    files: dict[str, str]
    matches: pl.DataFrame  # With the number of events in each.
    players: pl.DataFrame
    warnings: tuple[str, ...]


def store_part(storage: Storage, job: Job) -> StoredPart:
    """All the work on one batch of matches. Running it twice writes the same files, so it can be retried."""
    data = job()
    stored = {table: storage.put_frame(table, getattr(data, table)) for table in PART_TABLES}
    name = files.digest(*(file.encode() for file in stored.values()))
    if data.matches.height:
        storage.cache(name).frame("lines", partial(match_lines, data))
    counts = data.events.group_by("match_id").len("events")
    matches = data.matches.join(counts, on="match_id", how="left", maintain_order="left")
    return StoredPart(name, stored, matches, data.players, data.warnings)


def run(draft: Draft, plan: EventPlan, summary: ImportSummary, scheduler: str | None = None) -> None:
    draft.declare("events", plan.provider)
    results = run_all([partial(store_part, draft.storage, job) for job in plan.jobs], scheduler)
    parts = list(progress.track(results, "Reading matches", len(plan.jobs)))
    summary.warnings += dict.fromkeys(
        [*plan.warnings, *(warning for part in parts for warning in part.warnings)]
    )
    parts = [part for part in parts if part.matches.height]
    if not parts:
        raise InputError(" ".join(["No match could be imported.", *summary.warnings]))

    before = draft.table("matches")
    read = pl.concat(part.matches.with_columns(part=pl.lit(part.name)) for part in parts)
    versions = read.group_by("match_id").agg(pl.n_unique("events")).filter(pl.col("events") > 1)
    if versions.height:
        summary.warnings.append(
            f"Match {listed(sorted(versions['match_id']))} came more than once, with different events. "
            "The fullest version was kept."
        )
    read = read.sort("events", maintain_order=True).unique("match_id", keep="last")
    matches = _merged(before, read.drop("events"))
    players = _merged_players([draft.table("players"), *(part.players for part in parts)])
    draft.put_table("matches", matches)
    draft.put_table("players", players)
    known = draft.manifest.parts | {part.name: part.files for part in parts}
    draft.manifest.parts = {name: known[name] for name in sorted(set(matches["part"]))}
    draft.manifest.facts["unrecorded"] = sorted(plan.unrecorded)

    new = matches.height - (0 if before is None else before.height)
    summary.read += [
        f"Read {plural(read.height, 'match', 'matches')} ({new:,} new) and "
        f"{plural(int(read['events'].sum()), 'event')} from {plan.provider}.",
        *_by_competition(read),
    ]
    if plan.left_out:
        summary.skipped.append(f"{plan.left_out}, which no metric counts.")
    if missing := sorted(set(plan.listed_matches) - set(matches["match_id"])):
        summary.skipped.append(
            f"{plural(len(missing), 'match', 'matches')} listed with no events: {listed(missing, 20)}."
        )


def _merged(before: pl.DataFrame | None, read: pl.DataFrame) -> pl.DataFrame:
    if before is not None:
        # Events that come again without their fixture list keep the fixture that they had.
        undated = read.filter(pl.col("date").is_null()).select("match_id", "part")
        kept = before.drop_nulls("date").drop("part").join(undated, on="match_id")
        read = pl.concat([before, read, kept]).unique("match_id", keep="last")
    return read.sort("date", "match_id").rechunk()


def _merged_players(tables: list[pl.DataFrame | None]) -> pl.DataFrame:
    """The latest known value of each fact about each player."""
    players = pl.concat([table for table in tables if table is not None], how="diagonal")
    return players.group_by("player_id").agg(pl.all().drop_nulls().last()).sort("player_id").rechunk()


def _by_competition(matches: pl.DataFrame) -> Iterator[str]:
    counts = matches.group_by("competition", "season").len().sort("season", "competition")
    for competition, season, count in counts.iter_rows():
        yield f"  {competition} {season}: {plural(count, 'match', 'matches')}"
