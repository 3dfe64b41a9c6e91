"""Importing match events: run the reader's jobs, store each batch, and merge the match and player lists."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import polars as pl

from scoutline.domain import progress
from scoutline.domain.errors import InputError
from scoutline.domain.text import listed, plural
from scoutline.importing.pieces import rows_of, stored_piece, with_labels
from scoutline.importing.summary import ImportSummary
from scoutline.importing.workers import run_all
from scoutline.profiles.lines import match_lines
from scoutline.readers.plan import EventPlan, Job
from scoutline.store import files
from scoutline.store.datasets import Draft, Storage
from scoutline.store.manifest import Import, Piece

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
    name = _part_name(stored)
    if data.matches.height:
        storage.cache(name).frame("lines", partial(match_lines, data))
    counts = data.events.group_by("match_id").len("events")
    matches = data.matches.join(counts, on="match_id", how="left", maintain_order="left")
    return StoredPart(name, stored, matches, data.players, data.warnings)


def _part_name(stored: dict[str, str]) -> str:
    return files.digest(*(file.encode() for file in stored.values()))


def run(
    draft: Draft, plan: EventPlan, summary: ImportSummary, scheduler: str | None = None
) -> tuple[Import, list[Piece]]:
    draft.declare("events", plan.provider)
    results = run_all([partial(store_part, draft.storage, job) for job in plan.jobs], scheduler)
    parts = list(progress.track(results, "Reading matches", len(plan.jobs)))
    summary.warnings += dict.fromkeys(
        [*plan.warnings, *(warning for part in parts for warning in part.warnings)]
    )
    parts = [part for part in parts if part.matches.height]
    if not parts:
        raise InputError(" ".join(["No match could be imported.", *summary.warnings]))

    read = pl.concat(part.matches.with_columns(part=pl.lit(part.name)) for part in parts)
    versions = read.group_by("match_id").agg(pl.n_unique("events")).filter(pl.col("events") > 1)
    if versions.height:
        summary.warnings.append(
            f"Match {listed(sorted(versions['match_id']))} came more than once, with different events. "
            "The fullest version was kept."
        )
    read = read.sort("events", maintain_order=True).unique("match_id", keep="last")
    matches = _merged(None, read.drop("events"))
    piece = stored_piece(draft.storage, plan.provider, matches, {"unrecorded": sorted(plan.unrecorded)})
    piece.tables["players"] = draft.storage.put_frame("players", _merged_players([p.players for p in parts]))
    piece.parts = {part.name: part.files for part in parts if part.name in matches["part"]}

    before = draft.table("matches")
    held = {*matches["match_id"], *(() if before is None else before["match_id"])}
    new = len(held) - (0 if before is None else before.height)
    summary.read += [
        f"Read {plural(read.height, 'match', 'matches')} ({new:,} new) and "
        f"{plural(int(read['events'].sum()), 'event')} from {plan.provider}.",
        *_by_competition(read),
    ]
    if plan.left_out:
        summary.skipped.append(f"{plan.left_out}, which no metric counts.")
    if missing := sorted(set(plan.listed_matches) - held):
        summary.skipped.append(
            f"{plural(len(missing), 'match', 'matches')} listed with no events: {listed(missing, 20)}."
        )
    return Import(kind="events", source=plan.provider), [piece]


def settle(draft: Draft, imports: list[Import], summary: ImportSummary) -> tuple[int, int, int]:
    """Store the latest word on each match. Returns how many the last import brought, updated and dropped."""
    pieces = [draft.storage.pieces(one)[0] for one in imports]
    matches, before = None, 0
    for one, piece in zip(imports, pieces, strict=True):
        before = 0 if matches is None else matches.height
        matches = _merged(matches, rows_of(draft.storage, piece).with_columns(import_id=one.number))
    assert matches is not None
    for one in imports:
        one.in_use = int((matches["import_id"] == one.number).sum())
    draft.put_table("matches", matches.drop("import_id"))
    draft.put_table(
        "players", _merged_players([draft.storage.get_frame(p.tables["players"]) for p in pieces])
    )
    known = {name: stored for piece in pieces for name, stored in piece.parts.items()}
    draft.manifest.parts = {name: known[name] for name in sorted(set(matches["part"]))}
    draft.manifest.facts["unrecorded"] = pieces[-1].facts["unrecorded"]
    return matches.height - before, imports[-1].rows - (matches.height - before), 0


def relabelled(draft: Draft, piece: Piece, labels: dict[str, str]) -> Piece:
    """Each batch has its own copy of its matches, so it is stored anew."""
    storage, parts, names = draft.storage, {}, {}
    for name, stored in piece.parts.items():
        matches = with_labels(storage.get_frame(stored["matches"]), labels)
        stored = stored | {"matches": storage.put_frame("matches", matches)}
        names[name] = _part_name(stored)
        parts[names[name]] = stored
    rows = with_labels(rows_of(storage, piece), labels).with_columns(pl.col("part").replace(names))
    changed = stored_piece(storage, piece.label, rows, piece.facts)
    return Piece(piece.label, piece.tables | changed.tables, parts, changed.facts)


def _merged(before: pl.DataFrame | None, read: pl.DataFrame) -> pl.DataFrame:
    if before is not None:
        # Events that come again without their fixture list keep the fixture that they had.
        undated = read.filter(pl.col("date").is_null()).select("match_id", "part", "import_id")
        kept = before.drop_nulls("date").drop("part", "import_id").join(undated, on="match_id")
        read = pl.concat([before, read, kept]).unique("match_id", keep="last")
    return read.sort("date", "match_id").rechunk()


def _merged_players(tables: list[pl.DataFrame]) -> pl.DataFrame:
    """The latest known value of each fact about each player."""
    players = pl.concat(tables, how="diagonal")
    return players.group_by("player_id").agg(pl.all().drop_nulls().last()).sort("player_id").rechunk()


def _by_competition(matches: pl.DataFrame) -> Iterator[str]:
    counts = matches.group_by("competition", "season").len().sort("season", "competition")
    for competition, season, count in counts.iter_rows():
        yield f"  {competition} {season}: {plural(count, 'match', 'matches')}"
