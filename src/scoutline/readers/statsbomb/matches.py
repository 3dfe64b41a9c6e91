"""StatsBomb's matches and lineups files."""

from datetime import date

import msgspec
import polars as pl

from scoutline.domain import schema, seasons
from scoutline.domain.competitions import gender_of
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.readers import json_files
from scoutline.readers.plan import Goals, ImportOptions
from scoutline.readers.sources import Source
from scoutline.readers.statsbomb.shapes import Named


class _Competition(msgspec.Struct):
    competition_name: str


class _Season(msgspec.Struct):
    season_name: str


class _Home(msgspec.Struct):
    home_team_name: str
    home_team_gender: str | None = None
    country: Named | None = None


class _Away(msgspec.Struct):
    away_team_name: str


class _Match(msgspec.Struct):
    match_id: int
    match_date: date
    competition: _Competition
    season: _Season
    home_team: _Home
    away_team: _Away
    home_score: Goals | None = None
    away_score: Goals | None = None


class _Player(msgspec.Struct):
    player_id: int
    player_name: str
    player_nickname: str | None = None
    birth_date: date | None = None
    player_height: float | None = None
    player_weight: float | None = None
    country: Named | None = None


class _Lineup(msgspec.Struct):
    lineup: list[_Player]


def read_matches(sources: list[Source], options: ImportOptions) -> pl.DataFrame:
    rows = []
    for source in sources:
        matches = json_files.decode(source, list[_Match], "a StatsBomb matches file")
        national = [
            m.home_team.country and m.home_team.home_team_name.startswith(m.home_team.country.name)
            for m in matches
        ]
        tournament = 2 * sum(map(bool, national)) > len(matches)
        rows += [
            {
                "match_id": str(match.match_id),
                "date": match.match_date,
                "season": options.season or _season(source, match),
                "competition": options.competition or match.competition.competition_name,
                "home": match.home_team.home_team_name,
                "away": match.away_team.away_team_name,
                "home_goals": match.home_score,
                "away_goals": match.away_score,
                "gender": options.gender
                or gender_of(
                    match.competition.competition_name, match.home_team.home_team_gender == "female"
                ),
                "tournament": tournament,
            }
            for match in matches
        ]
    return pl.DataFrame(rows, schema.MATCHES).unique("match_id", keep="last", maintain_order=True)


def _season(source: Source, match: _Match) -> str:
    try:
        return seasons.parse_season(match.season.season_name)
    except InputError as error:
        text = "{file}: {cause} Give it with {option:season}."
        raise InputError(Notice("unclear_season", text, file=source.label, cause=error.notice)) from None


def read_players(sources: list[Source]) -> pl.DataFrame:
    players = {
        player.player_id: player
        for source in sources
        for team in json_files.decode(source, list[_Lineup], "a StatsBomb lineups file")
        for player in team.lineup
    }
    rows = [
        {
            "player_id": f"statsbomb:{player.player_id}",
            "player": player.player_nickname or player.player_name,
            "full_name": player.player_name,
            "nation": player.country.name if player.country else None,
            "birth_date": player.birth_date,
            "height": player.player_height or None,
            "weight": player.player_weight or None,
        }
        for player in players.values()
    ]
    return pl.DataFrame(rows, schema.PLAYERS)
