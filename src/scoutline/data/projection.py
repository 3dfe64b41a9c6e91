"""A dataset's projection models, and the clubs that a player can be projected to."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from scoutline.data import derived
from scoutline.data.ability import league_strengths
from scoutline.data.clubs import find_club, our_club
from scoutline.data.today import next_leagues
from scoutline.data.view import View
from scoutline.domain import progress
from scoutline.domain.arrays import Array, Arrays
from scoutline.domain.competitions import describe
from scoutline.domain.text import fold
from scoutline.models.ability.constants import shipped
from scoutline.models.ability.leagues import expected_strength
from scoutline.models.ability.potential import Outlook
from scoutline.models.projection import model
from scoutline.models.projection.measures import Measures
from scoutline.models.projection.model import Output, Prospects, part_of
from scoutline.models.projection.output import OutputModel
from scoutline.models.projection.playing_time import PlayingTimeModel
from scoutline.models.projection.seasons import Moves, Seasons, numbered
from scoutline.models.projection.settings import Settings


@derived.in_memory()
def seasons_of(data: View) -> Seasons:
    return Seasons(_numbered(data))


@derived.in_memory()
def outlook_of(data: View) -> Outlook:
    return Outlook.of(data.full_profiles, shipped().arrays)


@derived.in_memory()
def prospects_of(data: View, keepers: bool) -> Prospects:
    fitted = _playing_time(data, keepers)
    return Prospects(
        seasons_of(data), outlook_of(data), part_of(PlayingTimeModel, fitted), int(fitted["steps"])
    )


@derived.in_memory()
def output_of(data: View, keepers: bool) -> Output | None:
    """None where the dataset has no figures per 90 minutes."""
    fitted = _output(data, keepers)
    if not len(fitted["keys"]):
        return None
    measures = Measures([data.catalogue[key] for key in fitted["keys"].tolist()])
    parts = part_of(Settings, fitted), part_of(OutputModel, fitted)
    return Output(data.full_profiles, seasons_of(data), measures, *parts)


@derived.frame()
def _numbered(data: View) -> pl.DataFrame:
    return numbered(data.full_profiles)


@derived.arrays()
def _playing_time(data: View, keepers: bool) -> Arrays:
    return model.fit_playing_time(seasons_of(data), keepers)


@derived.arrays()
def _output(data: View, keepers: bool) -> Arrays:
    progress.report("Learning from this dataset's seasons and moves, once.")
    return model.fit_output(data.full_profiles, seasons_of(data), data.catalogue, keepers)


@dataclass(frozen=True)
class Destination:
    """Where a player would play. The dataset may lack the club or the league."""

    team: str | None
    club_id: str | None
    competition: str | None
    league_score: float | None  # None when its strength is unknown.
    season: str | None = None  # In which the data last saw the club.

    @classmethod
    def of(cls, data: View, club: dict[str, Any], competition: str | None = None) -> "Destination":
        """
        `club` is a profile or a club, or holds just a `team`. It plays in `competition`, if one is named.
        """
        if not competition:
            competition = next_leagues(data).get(club.get("club_id") or "", club.get("competition"))
            score, _ = _leagues(data).get(fold(competition or ""), (None, None))
        elif known := _leagues(data).get(fold(competition)):
            score, competition = known
        else:
            expected, _, is_known = expected_strength(describe(competition))
            score = expected if is_known else None
        return cls(club.get("team"), club.get("club_id"), competition, score, club.get("season"))


def buying_club(
    data: View, typed: str | None, option: str, gender: str | None, league: str | None = None
) -> Destination | None:
    """The club that a question is about: the one that is named, else ours."""
    club = find_club(data, typed, option, gender) if typed else our_club(data, gender)
    return Destination.of(data, club, league) if club else None


def moves_to(data: View, rows: Array, places: list[Destination]) -> Moves:
    """One destination for each of `rows`, as last seen. An unknown league counts as his own."""
    seasons, (clubs, leagues) = seasons_of(data), _numbers(data)
    scores = np.array([place.league_score for place in places], float)
    return seasons.moving(
        rows,
        np.array([clubs.get(place.club_id, -1) for place in places], int),
        np.array([leagues.get(place.competition, -1) for place in places], int),
        np.where(np.isnan(scores), seasons["league_score"][rows], scores),
        np.full(len(rows), np.inf),
    )


def all_moving_to(data: View, rows: Array, place: Destination) -> Moves:
    """The same for many players and one club."""
    # Only a league of unknown strength makes the move depend on who makes it.
    first = int(rows[0]) if place.league_score is None and len(rows) else 0
    return seasons_of(data).all_to(
        rows, _one_move(data, first, place), _numbers(data)[0].get(place.club_id, -1)
    )


@derived.in_memory()
def _one_move(data: View, row: int, place: Destination) -> Moves:
    return moves_to(data, np.array([row]), [place])


@derived.in_memory()
def _numbers(data: View) -> tuple[dict[str | None, int], dict[str | None, int]]:
    """The model's number for each club and each league."""
    table = seasons_of(data).table
    firsts = table["squad"].arg_unique()
    named = data.profiles[firsts, ["club_id", "competition"]].hstack(table[firsts, ["club", "league"]])
    return dict(named["club_id", "club"].drop_nulls().rows()), dict(named["competition", "league"].rows())


@derived.in_memory()
def _leagues(data: View) -> dict[str, tuple[float, str]]:
    return {
        fold(name or ""): (score, name)
        for name, score in league_strengths(data)["competition", "score"].rows()
    }
