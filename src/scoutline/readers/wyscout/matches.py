"""Wyscout's matches files: fixtures, scores, line-ups and substitutions."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Annotated

import msgspec
import polars as pl

from scoutline.domain import schema, seasons
from scoutline.domain.competitions import gender_of
from scoutline.domain.errors import InputError
from scoutline.readers import json_files
from scoutline.readers.plan import Goals, Id, ImportOptions
from scoutline.readers.sources import Source
from scoutline.readers.wyscout.players import player_id, unescaped

COMPETITIONS = {
    364: "Premier League",
    412: "Ligue 1",
    426: "Bundesliga",
    524: "Serie A",
    795: "La Liga",
    102: "European Championship",
    28: "World Cup",
}
_TOURNAMENTS = {102, 28}
_LABEL = re.compile(r"(.+?) - (.+), \d+ ?- ?\d+.*")


class _Selected(msgspec.Struct, rename="camel", gc=False):
    player_id: Id
    red_cards: str | int | None = None  # The minute, or "0".


class _Substitution(msgspec.Struct, rename="camel", gc=False):
    player_in: Id
    player_out: Id
    minute: Annotated[int, msgspec.Meta(ge=0, le=200)]


class _Formation(msgspec.Struct):
    lineup: list[_Selected] = []
    bench: list[_Selected] = []
    substitutions: list[_Substitution] | str | None = None  # The string is "null".


class Side(msgspec.Struct, rename="camel"):
    team_id: Id
    side: str
    score: Goals | None = None
    score_after_extra_time: Goals | None = msgspec.field(name="scoreET", default=None)
    formation: _Formation | None = None

    @property
    def goals(self) -> int | None:
        return None if self.score is None else max(self.score, self.score_after_extra_time or 0)


class Match(msgspec.Struct, rename="camel"):
    wy_id: Id
    teams_data: dict[str, Side]
    dateutc: str | None = None
    competition_id: int = 0
    season_id: int = 0
    label: str | None = None


class Named(msgspec.Struct, rename="camel"):
    wy_id: int
    name: str
    type: str = "club"
    gender: str | None = None


@dataclass(frozen=True)
class Listing:
    """What the matches, teams and competitions files say, by Wyscout's numbers."""

    matches: dict[int, tuple[Source, Match]]
    teams: dict[int, Named]
    competitions: dict[int, Named]


@dataclass(frozen=True)
class Fixtures:
    matches: pl.DataFrame
    teams: pl.DataFrame  # match_number, team_id, match_id, team.
    # Every job gets a copy of this, so for thousands of matches it must be small.
    packed_stints: bytes

    def stints(self, match_ids: pl.Series) -> pl.DataFrame:
        """match_id, player_id, team, on_minute, off_minute, red_minute."""
        wanted = pl.col("match_id").is_in(match_ids.unique().to_list())
        stints = pl.scan_parquet(io.BytesIO(self.packed_stints)).filter(wanted).collect()
        return stints.with_columns(player_id=player_id(pl.col("player_id")))


def read_listing(
    match_files: list[Source], team_files: list[Source], competition_files: list[Source]
) -> Listing:
    matches = {
        match.wy_id: (source, match)
        for source in match_files
        for match in json_files.decode(source, list[Match], "a Wyscout matches file")
    }
    return Listing(matches, _read_names(team_files), _read_names(competition_files))


def fixtures_of(listing: Listing, options: ImportOptions) -> Fixtures:
    teams, competitions = listing.teams, listing.competitions
    found = [(source, match, _date(source, match)) for source, match in listing.matches.values()]
    days = defaultdict(list)
    for _, match, day in found:
        if day:
            days[match.competition_id, match.season_id].append(day)
    spans = {edition: (min(dates), max(dates)) for edition, dates in days.items()}

    match_rows, team_rows, stint_rows = [], [], []
    for source, match, day in found:
        sides = sorted(match.teams_data.values(), key=lambda side: side.side.strip().lower() != "home")
        if len(sides) != 2 or sides[0].team_id == sides[1].team_id:
            raise InputError(f"{source.label}: match {match.wy_id} does not have two teams.")
        names = _team_names(match, sides, teams)
        home = teams.get(sides[0].team_id, Named(0, ""))
        tournament = match.competition_id in _TOURNAMENTS or home.type == "national"
        season = seasons.UNDATED
        if day:
            first, last = spans[match.competition_id, match.season_id]
            season = str(last.year) if tournament else seasons.season_of(first, last)
        competition = options.competition or _competition_name(match.competition_id, competitions, source)
        gender = options.gender or gender_of(competition, home.gender == "female")
        score = [side.goals for side in sides]
        match_id = str(match.wy_id)
        match_rows.append(
            (match_id, day, options.season or season, competition, *names, *score, None, gender, tournament)
        )
        for side, name in zip(sides, names, strict=True):
            team_rows.append((match.wy_id, side.team_id, match_id, name))
            stint_rows += [(match_id, name, *stint) for stint in _stints(side.formation or _Formation())]

    minutes = dict.fromkeys(["player_id", "on_minute", "off_minute", "red_minute"], pl.Int64)
    stints = pl.DataFrame(stint_rows, {"match_id": pl.String, "team": pl.String, **minutes}, orient="row")
    stints.write_parquet(packed := io.BytesIO(), row_group_size=20_000)
    sides_schema = {"match_number": pl.Int64, "team_id": pl.Int64, "match_id": pl.String, "team": pl.String}
    return Fixtures(
        pl.DataFrame(match_rows, schema.MATCHES, orient="row"),
        pl.DataFrame(team_rows, sides_schema, orient="row"),
        packed.getvalue(),
    )


def timed_stints(stints: pl.DataFrame, periods: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    """Match minutes as periods and seconds. Minute 93 is stoppage time, unless there was extra time."""
    stints = stints.join(
        periods.group_by("match_id").agg(last=pl.max("period")), on="match_id", maintain_order="left"
    )
    # A red card's event has the exact time. The team sheet's minute serves when the event is missing.
    carded = events.select("match_id", "player_id", "card").filter(pl.col("card") != "yellow")
    stints = stints.join(carded, on=["match_id", "player_id"], how="left", maintain_order="left")
    sheet_red = pl.when(pl.col("card").is_null()).then("red_minute")
    stints = stints.with_columns(off_minute=pl.min_horizontal("off_minute", sheet_red))
    for side in ("on", "off"):
        minute = pl.col(f"{side}_minute")
        period = (1 + (minute > 45) + (minute > 90) + (minute > 105)).clip(upper_bound=pl.col("last"))
        elapsed = minute - period.replace_strict({1: 0, 2: 45, 3: 90, 4: 105}, default=None)
        # A change at the break is logged in the first minute after it.
        second = pl.when((elapsed == 1) & (period > 1)).then(0).otherwise(elapsed * 60)
        stints = stints.with_columns(period.alias(f"{side}_period"), second.alias(f"{side}_second"))
    return stints


def _stints(formation: _Formation) -> Iterator[tuple[int, int | None, int | None, int | None]]:
    changes = formation.substitutions if isinstance(formation.substitutions, list) else []
    went_off = {change.player_out: change.minute for change in changes}
    reds = {man.player_id: str(man.red_cards) for man in formation.lineup + formation.bench}
    came_on: list[tuple[int, int | None]] = [(man.player_id, None) for man in formation.lineup]
    for player, minute in came_on + [(change.player_in, change.minute) for change in changes]:
        red = reds.get(player, "")
        yield (
            player,
            minute,
            went_off.get(player),
            (int(red) or None) if red.isdecimal() and len(red) < 4 else None,
        )


def _read_names(sources: list[Source]) -> dict[int, Named]:
    what = "a Wyscout teams or competitions file"
    return {
        entry.wy_id: entry for source in sources for entry in json_files.decode(source, list[Named], what)
    }


def _date(source: Source, match: Match) -> date | None:
    if not match.dateutc:
        return None
    try:
        return date.fromisoformat(match.dateutc[:10])
    except ValueError:
        raise InputError(
            f"{source.label}: match {match.wy_id} has the date '{match.dateutc}', not YYYY-MM-DD."
        ) from None


def _team_names(match: Match, sides: list[Side], teams: dict[int, Named]) -> list[str]:
    label = _LABEL.fullmatch(match.label or "")
    fallbacks = label.groups() if label else [f"Team {side.team_id}" for side in sides]
    names = [
        unescaped(teams[side.team_id].name if side.team_id in teams else fallback)
        for side, fallback in zip(sides, fallbacks, strict=True)
    ]
    # Teams are told apart by name from here on.
    return names if names[0] != names[1] else [f"{names[0]} ({side.team_id})" for side in sides]


def _competition_name(number: int, competitions: dict[int, Named], source: Source) -> str:
    if number in COMPETITIONS:
        return COMPETITIONS[number]
    if number in competitions:
        return unescaped(competitions[number].name)
    if not number:
        return "Unnamed competition"
    from_file = source.name.removesuffix(".json").removeprefix("matches").replace("_", " ").strip()
    return from_file if from_file and source.name.startswith("matches") else f"Competition {number}"
