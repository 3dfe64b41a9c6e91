"""Wyscout's public layout: `events_*.json` and `matches_*.json`, with `players.json` and `teams.json`."""

from functools import partial

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.schema import MatchData
from scoutline.domain.text import listed
from scoutline.readers import assembly, json_files
from scoutline.readers.plan import EventPlan, ImportOptions, Job
from scoutline.readers.sources import Source
from scoutline.readers.wyscout.events import read_events
from scoutline.readers.wyscout.matches import Fixtures, read_fixtures, timed_stints
from scoutline.readers.wyscout.players import read_players

_LAYOUTS = {
    "events": ("matchId", "eventSec", "matchPeriod"),
    "matches": ("teamsData",),
    "players": ("wyId", "shortName", "role"),
    "competitions": ("wyId", "name", "format"),
    "teams": ("wyId", "name"),
}
UNRECORDED = ("pressures", "pressures_final_third")


def recognises(source: Source) -> bool:
    return json_files.layout_of(source, _LAYOUTS) is not None


def plan(sources: list[Source], options: ImportOptions) -> EventPlan:
    found = json_files.sorted_by_layout(sources, _LAYOUTS)
    for needed in ("events", "matches"):
        if not found[needed]:
            raise InputError(
                f"{sources[0].label}: Wyscout data needs its {needed}_*.json in the same import."
            )
    fixtures = read_fixtures(found["matches"], found["teams"], found["competitions"], options)
    players = read_players(found["players"])
    jobs: list[Job] = [partial(_read, source, fixtures, players) for source in found["events"]]
    return EventPlan(
        "wyscout",
        jobs,
        UNRECORDED,
        tuple(fixtures.matches["match_id"]),
        left_out="stoppages and shoot-out kicks",
    )


def _read(source: Source, fixtures: Fixtures, players: pl.DataFrame) -> MatchData:
    events, periods, unlisted = read_events(source, fixtures.teams)
    warning = (
        f"{source.label}: no matches file lists match {listed(unlisted)}, so those events were left out."
    )
    stints = timed_stints(fixtures.stints, periods, events)
    return assembly.assemble(
        fixtures.matches, players, stints, events, periods, warnings=(warning,) if unlisted else ()
    )
