"""
Wyscout's public layout: `events_*.json` and `matches_*.json`, with `players.json` and `teams.json`.
Also one file a match, as version 2 of its API gives them: the events are the same.
"""

from collections.abc import Sequence
from functools import partial

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.schema import MatchData
from scoutline.domain.text import listed
from scoutline.readers import assembly, inference, json_files
from scoutline.readers.plan import EventPlan, ImportOptions, Job, batches
from scoutline.readers.sources import Source
from scoutline.readers.wyscout import columns
from scoutline.readers.wyscout.events import translate
from scoutline.readers.wyscout.matches import Fixtures, Listing, fixtures_of, read_listing, timed_stints
from scoutline.readers.wyscout.players import read_players
from scoutline.readers.wyscout.single_matches import read_single_matches

_LAYOUTS = {
    "events": ("[", "matchId", "eventSec", "matchPeriod"),
    "single matches": ("{", "events", "matchId", "eventSec", "matchPeriod"),
    "matches": ("[", "teamsData"),
    "players": ("[", "wyId", "shortName", "role"),
    "competitions": ("[", "wyId", "name", "format"),
    "teams": ("[", "wyId", "name"),
}
UNRECORDED = ("pressures", "pressures_final_third")
# A league season is about 190 MB. A larger file is shared out in stretches of this many pieces.
_PIECES_A_JOB = 512
_MATCHES_A_JOB = 400


def recognises(source: Source) -> bool:
    return json_files.layout_of(source, _LAYOUTS) is not None


def plan(sources: list[Source], options: ImportOptions) -> EventPlan:
    found = json_files.sorted_by_layout(sources, _LAYOUTS)
    for needed in ("events", "matches"):
        if not found[needed] and (found["events"] or not found["single matches"]):
            raise InputError(
                f"{sources[0].label}: Wyscout data needs its {needed}_*.json in the same import."
            )
    listing = read_listing(found["matches"], found["teams"], found["competitions"])
    fixtures, players = fixtures_of(listing, options), read_players(found["players"])
    stretch = _PIECES_A_JOB * json_files.PIECE_BYTES
    jobs: list[Job] = []
    for source in found["events"]:
        if source.size > stretch:
            jobs += _shared_out(source, stretch, fixtures, players, options)
    small = [source for source in found["events"] if source.size <= stretch]
    jobs += [partial(_read, group, fixtures, players) for group in _grouped(small, stretch // 8)]
    jobs += [
        partial(_read_single, batch, listing, players, options) for batch in batches(found["single matches"])
    ]
    return EventPlan(
        "wyscout",
        jobs,
        UNRECORDED,
        tuple(fixtures.matches["match_id"]),
        left_out="stoppages and shoot-out kicks",
    )


def _grouped(sources: list[Source], least_bytes: int) -> list[list[Source]]:
    """Small files are read together: a batch costs the same to set up whatever its size."""
    groups: list[list[Source]] = []
    room = 0
    for source in sources:
        if source.size > room:
            groups.append([])
            room = least_bytes
        groups[-1].append(source)
        room -= source.size
    return groups


def _shared_out(
    source: Source, stretch: int, fixtures: Fixtures, players: pl.DataFrame, options: ImportOptions
) -> list[Job]:
    """Decode a large file on every core, then deal its matches into batches."""
    starts = range(0, source.size, stretch // 2)
    stretches = [
        partial(columns.read, source, *ends) for ends in zip(starts, [*starts[1:], None], strict=True)
    ]
    raw = pl.concat(options.run_all(stretches))
    batch = (pl.col("match_number").rank("dense") - 1) // _MATCHES_A_JOB
    parts = raw.with_columns(batch=batch).partition_by("batch", include_key=False)
    return [partial(_assembled, part, source.label, fixtures, players) for part in parts]


def _read(sources: list[Source], fixtures: Fixtures, players: pl.DataFrame) -> MatchData:
    raw = pl.concat(columns.read(source) for source in sources)
    return _assembled(raw, listed([source.label for source in sources], 2), fixtures, players)


def _read_single(
    sources: Sequence[Source], listing: Listing, players: pl.DataFrame, options: ImportOptions
) -> MatchData:
    raw, fixtures, own_players = read_single_matches(sources, listing, options)
    return _assembled(raw, sources[0].label, fixtures, pl.concat([players, own_players]))


def _assembled(raw: pl.DataFrame, label: str, fixtures: Fixtures, players: pl.DataFrame) -> MatchData:
    events, periods = translate(raw, fixtures.teams)
    stints = timed_stints(fixtures.stints(periods["match_id"]), periods, events)
    guessed, warnings = inference.missing_stints(events, stints)
    sides = ["match_number", "team_id"]
    strays = (
        raw.select(sides).unique().join(fixtures.teams, on=sides, how="anti").filter(pl.col("team_id") != 0)
    )
    if unlisted := [str(number) for number in strays["match_number"].unique().sort()]:
        warnings += (
            f"{label}: no matches file lists match {listed(unlisted)} with these teams, "
            "so those events were left out.",
        )
    stints = pl.concat([stints, guessed], how="diagonal_relaxed")
    return assembly.assemble(fixtures.matches, players, stints, events, periods, warnings=warnings)
