"""StatsBomb's open-data layout: `events/`, `lineups/` and `matches/`, or the first two alone."""

import re
from functools import partial

import polars as pl

from scoutline.domain import schema, seasons
from scoutline.domain.errors import InputError
from scoutline.domain.schema import MatchData
from scoutline.domain.text import listed
from scoutline.readers import assembly, json_files
from scoutline.readers.plan import EventPlan, ImportOptions, Job, batches
from scoutline.readers.sources import Source
from scoutline.readers.statsbomb import events as translation
from scoutline.readers.statsbomb import shapes
from scoutline.readers.statsbomb.lineups import Squads
from scoutline.readers.statsbomb.matches import read_matches, read_players

_LAYOUTS = {
    "events": ("[", "period", "timestamp", "type", "team", "index"),
    "lineups": ("[", "team_id", "team_name", "lineup"),
    "matches": ("[", "match_id", "home_team", "away_team"),
    "competitions": ("[", "competition_id", "season_id", "competition_name"),
}
_YEAR = re.compile(r"(19|20)\d\d")
UNRECORDED = ("sliding_tackles",)


def recognises(source: Source) -> bool:
    return json_files.layout_of(source, _LAYOUTS) is not None


def plan(sources: list[Source], options: ImportOptions) -> EventPlan:
    found = json_files.sorted_by_layout(sources, _LAYOUTS)
    if not found["events"]:
        raise InputError(f"{sources[0].label}: StatsBomb data needs its events files in the same import.")
    matches = read_matches(found["matches"], options)
    known = set(matches["match_id"])
    event_files: dict[str, Source] = {}
    for source in found["events"]:
        match = _number_in_name(source, known) or _first_event_id(source)
        other = event_files.setdefault(match, source)
        if other != source and _first_event_id(other) != _first_event_id(source):
            raise InputError(
                f"{other.label} and {source.label} are different matches with one number. Rename one."
            )
    unlisted = sorted(set(event_files) - known) if found["matches"] else []
    ids = sorted(set(event_files) - set(unlisted))
    lineups = {_number_in_name(source, known) or source.label: source for source in found["lineups"]}
    unpaired = [source for number, source in lineups.items() if number not in event_files]

    jobs: list[Job] = []
    for batch in batches(ids):
        names = [lineups[match] for match in batch if match in lineups]
        files = {match: event_files[match] for match in batch}
        fixtures = matches.filter(pl.col("match_id").is_in(batch))
        jobs.append(
            partial(_read, files, names if len(names) == len(batch) else names + unpaired, fixtures, options)
        )
    warning = f"No matches file lists match {listed(unlisted)}, so those events were left out."
    return EventPlan(
        "statsbomb",
        jobs,
        UNRECORDED,
        tuple(matches["match_id"]),
        (warning,) if unlisted else (),
        "stoppages, shoot-out kicks and ball receipts",
    )


def _number_in_name(source: Source, known: set[str]) -> str | None:
    """Events do not name their match; their file does. But `final_2018` and `week_3` hold no match number."""
    numbers: list[str] = re.findall(r"\d+", source.name)
    stem = source.name.removesuffix(".json")
    likely = [n for n in numbers if n in known or n == stem or (len(n) >= 4 and not _YEAR.fullmatch(n))]
    return max(likely, key=lambda number: (number in known, len(number)), default=None)


def _first_event_id(source: Source) -> str:
    events = json_files.decode(source, list[shapes.Event], shapes.WHAT)
    return min(events, key=lambda event: event.index).id[:8] if events else source.name


def _read(
    files: dict[str, Source], lineups: list[Source], fixtures: pl.DataFrame, options: ImportOptions
) -> MatchData:
    rows, squads = translation.Rows(), Squads()
    for match_id, source in files.items():
        events = translation.each_once(json_files.decode(source, list[shapes.Event], shapes.WHAT))
        rows.add(match_id, events, source.label)
        squads.add(match_id, events, source.label)
    table, freeze_frames = rows.translated(raw := rows.in_order())

    # The names in the events are the ones that the events' teams must match.
    sides = pl.DataFrame(squads.sides, ["match_id", "first", "second"], orient="row")
    swapped = (pl.col("home") == pl.col("second")) | (pl.col("away") == pl.col("first"))
    matches = sides.join(fixtures, on="match_id", how="left", maintain_order="left").with_columns(
        pl.col("season").fill_null(options.season or seasons.UNDATED),
        pl.col("competition").fill_null(options.competition or "Unnamed competition"),
        pl.col("tournament").fill_null(False),
        home=pl.when(swapped).then("second").otherwise("first"),
        away=pl.when(swapped).then("first").otherwise("second"),
    )
    # Events give full names only. The short name that a lineups file once gave must outlast them.
    named = pl.DataFrame({"player_id": list(squads.names), "full_name": list(squads.names.values())})
    players = pl.concat([schema.conform(named, schema.PLAYERS), read_players(lineups)])
    periods = assembly.period_lengths(raw.select("match_id", pl.col("period").cast(pl.Int8), "second"))
    return assembly.assemble(matches, players, squads.stints(raw), table, periods, freeze_frames)
