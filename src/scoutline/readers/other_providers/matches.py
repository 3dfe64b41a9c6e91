"""From a match's files to our tables."""

import logging
import re
import warnings
from collections.abc import Sequence
from dataclasses import fields
from datetime import date

import polars as pl

from scoutline.domain import pitch, schema, seasons
from scoutline.domain.competitions import gender_of
from scoutline.domain.errors import InputError
from scoutline.domain.schema import MatchData
from scoutline.readers import assembly, inference
from scoutline.readers.other_providers import completion, dialects, feeds, sportec, wyscout_v3
from scoutline.readers.other_providers.events import translated
from scoutline.readers.other_providers.feeds import Feed
from scoutline.readers.other_providers.files import MatchFiles
from scoutline.readers.other_providers.lineups import lineups
from scoutline.readers.plan import ImportOptions

# How each is loaded, and how one of its events becomes our rows.
_PROVIDERS = {
    "opta": (feeds.load_opta, dialects.opta),
    "statsperform": (feeds.load_statsperform, dialects.opta),
    "wyscout v3": (wyscout_v3.load, wyscout_v3.dialect),
    "sportec": (sportec.load, sportec.dialect),
    "datafactory": (feeds.load_datafactory, dialects.datafactory),
    "metrica": (feeds.load_metrica, dialects.metrica),
    "impect": (feeds.load_impect, dialects.impect),
}
_LONGEST_PERIOD_SECONDS = {1: 70 * 60, 2: 70 * 60, 3: 25 * 60, 4: 25 * 60}
_TEXTS = dict.fromkeys(["team_id", "player", "recipient", "name"], pl.String())
_ROWS = pl.Schema({**schema.EVENTS, **_TEXTS, "fouled": pl.Boolean()})
_LINEUPS = pl.Schema({**assembly.STINTS, **schema.PLAYERS, "number": pl.String(), "team_id": pl.String()})

logging.getLogger("kloppy").setLevel(logging.ERROR)


def read(provider: str, matches: Sequence[MatchFiles], options: ImportOptions) -> MatchData:
    found = {data.matches["match_id"][0]: data for data in (_read(provider, m, options) for m in matches)}
    tables = [field.name for field in fields(MatchData) if field.name != "warnings"]
    return MatchData(
        **{table: pl.concat(getattr(found[match], table) for match in sorted(found)) for table in tables},
        warnings=tuple(warning for data in found.values() for warning in data.warnings),
    )


def _read(provider: str, files: MatchFiles, options: ImportOptions) -> MatchData:
    load, _ = _PROVIDERS[provider]
    try:
        with warnings.catch_warnings(action="ignore"):
            feed = load(files)
        return _tables(provider, feed, files.match_id, options)
    except InputError:
        raise
    except Exception as error:  # kloppy checks little, so a bad file fails in any way at all.
        names = " with ".join(source.label for source in (files.events, files.sheet) if source)
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error) or type(error).__name__
        raise InputError(f"{names}: this is not a whole {provider} match ({cause}).") from error


def _tables(provider: str, feed: Feed, match_id: str | None, options: ImportOptions) -> MatchData:
    match = _match(feed, match_id, options)
    home, away = feed.dataset.metadata.teams
    names = {home.team_id: match["home"][0], away.team_id: match["away"][0]}
    prefix = provider.split()[0] + ":"
    context = {
        "match_id": pl.lit(match["match_id"][0]),
        "team": pl.col("team_id").replace_strict(names, default=None),
    }

    _, dialect = _PROVIDERS[provider]
    rows = [row for event in feed.dataset.events for row in dialect(event, translated(event))]
    events = pl.DataFrame([row for row in rows if row["period"] <= assembly.LAST_PERIOD], _ROWS)
    events = _timed(events).with_columns(
        **context, player_id=prefix + pl.col("player"), recipient_id=prefix + pl.col("recipient")
    )
    periods = _periods(events, feed)
    events = (
        completion.with_fouled(events)
        .drop_nulls(["type", "team"])
        .with_columns(pl.col(schema.EVENT_FLAGS).fill_null(False))
    )
    if feed.dataset.metadata.orientation.name != "ACTION_EXECUTING_TEAM":
        events = _turned(events, names[home.team_id], feed.dataset.metadata.orientation.name == "HOME_AWAY")

    # Metrica logs no substitutions.
    men = pl.DataFrame([] if provider == "metrica" else lineups(feed, events), _LINEUPS)
    men = men.with_columns(**context, player_id=prefix + pl.col("number"))
    guessed, notes = inference.missing_stints(events, men)
    stints = pl.concat([schema.conform(men, assembly.STINTS), guessed])
    named = events.select("player_id", player="name").drop_nulls()
    players = (
        pl.concat(schema.conform(table, schema.PLAYERS) for table in (named, men, feed.people))
        .group_by("player_id", maintain_order=True)
        .agg(pl.all().drop_nulls().last())
    )
    events = completion.completed(events, stints, players)
    return assembly.assemble(match, players, stints, assembly.numbered(events), periods, warnings=notes)


def _match(feed: Feed, match_id: str | None, options: ImportOptions) -> pl.DataFrame:
    about = feed.dataset.metadata
    home, away = about.teams
    day = feed.day or (about.date.date() if about.date else None)
    score = feed.score or ([about.score.home, about.score.away] if about.score else [None, None])
    row = {
        "match_id": str(match_id or feed.match_id or about.game_id or f"{day}-{home.team_id}-{away.team_id}"),
        "date": day,
        "season": options.season or _season(feed, day),
        "competition": options.competition or feed.competition or "Unnamed competition",
        "home": home.name or f"Team {home.team_id}",
        "away": away.name or f"Team {away.team_id}",
        "home_goals": score[0] if isinstance(score[0], int) else None,
        "away_goals": score[1] if isinstance(score[1], int) else None,
        "gender": options.gender or gender_of(options.competition or feed.competition or "", feed.women),
        "tournament": feed.tournament,
    }
    return pl.DataFrame([row], schema.MATCHES)


def _season(feed: Feed, day: date | None) -> str:
    if named := re.search(r"\d{4}([/-]\d{2,4})?", feed.season or ""):
        return seasons.parse_season(named[0])
    if day is None:
        return seasons.UNDATED
    return str(day.year) if feed.tournament else seasons.season_of(day, day)


def _timed(events: pl.DataFrame) -> pl.DataFrame:
    """In order, and counted from each period's start even where the metadata has that wrong."""
    second = pl.col("second")
    first = second.min().over("period")
    events = events.with_columns(pl.when(first.is_between(0, 30 * 60)).then(second).otherwise(second - first))
    if (events["second"] > 3 * 3600).any():
        raise ValueError("an event is timed hours after its period began")
    return events.sort("period", "second", maintain_order=True)


def _periods(events: pl.DataFrame, feed: Feed) -> pl.DataFrame:
    """A period lasts until its last event, or until the whistle if the file gives a believable one."""
    whistles = [
        (events["match_id"][0], period.id, period.duration.total_seconds())
        for period in feed.dataset.metadata.periods
        if period.id in events["period"]
        and period.end_timestamp is not None
        and period.duration.total_seconds() < _LONGEST_PERIOD_SECONDS[period.id]
    ]
    ends = events.select("match_id", "period", "second")
    return assembly.period_lengths(pl.concat([ends, pl.DataFrame(whistles, ends.schema, orient="row")]))


def _turned(events: pl.DataFrame, home: str, home_starts_rightward: bool) -> pl.DataFrame:
    """Turn a fixed pitch so that the acting team attacks to the right. Shots overrule the metadata."""
    sign = pl.when(pl.col("team") == home).then(1).otherwise(-1)
    declared = pl.when((pl.col("period") % 2 == 1) == home_starts_rightward).then(1).otherwise(-1)
    shots = (
        pl.when(pl.col("type") == "shot").then(sign * (pl.col("x") - pitch.LENGTH / 2)).sum().over("period")
    )
    leftward = (shots + declared) * sign < 0
    return assembly.turned(events, leftward)
