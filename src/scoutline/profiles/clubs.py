"""A club keeps its id when it takes a new name. Its players show that it is the same."""

from datetime import date

import polars as pl

from scoutline.domain.seasons import season_order
from scoutline.domain.series import each
from scoutline.people.names import club_name, clubs_fit, side_of

# Fewer than seven players follow a coach, or go together from a club that has closed.
_STAYERS, _STAYERS_IF_NAMES_FIT = 7, 2


def through_renamings(spells: pl.DataFrame) -> pl.Series:
    """Each spell's `club_id`, or that of the club's first name."""
    played = spells.select(
        "club_id", "player_id", "team", "competition", end=each(spells["season"], season_order, pl.Date)
    )
    earlier: dict[str, str] = {}
    reused: dict[str, date] = {}
    for move in _moves(played.filter(~spells["tournament"].fill_null(False))).iter_rows(named=True):
        old, new, names = move["club_id"], move["club_id_right"], (move["team"], move["team_right"])
        names_fit = clubs_fit(*map(club_name, names))
        took_its_place = move["same_league"] and move["stayers"] >= _STAYERS
        # A provider may hand a first team's old name on to its reserves.
        is_same = (names_fit or took_its_place) if move["has_ended"] else (names_fit and took_its_place)
        if (
            is_same
            and new not in earlier
            and old not in earlier.values()
            and len({*map(side_of, names)}) == 1
        ):
            earlier[new] = old
            reused |= {} if move["has_ended"] else {old: move["end_right"]}

    def first_id(club: str) -> str:
        return first_id(earlier[club]) if club in earlier else club

    club = pl.col("club_id")
    is_another = pl.col("end") >= club.replace_strict(reused, default=None, return_dtype=pl.Date).cast(
        pl.Date
    )
    renamed = club.replace({name: first_id(name) for name in earlier})
    return played.select(
        pl.when(is_another).then(club.str.replace(":", "-2:")).otherwise(renamed)
    ).to_series()


def _moves(played: pl.DataFrame) -> pl.DataFrame:
    """How many players went from a name's last season in a league to a later name's first, the most first."""
    end = pl.col("end")
    last = played.with_columns(last_end=end.max().over("club_id")).filter(
        end == end.max().over("club_id", "competition")
    )
    country_and_gender = [pl.col(name).str.extract("(:.*)") for name in ("club_id", "club_id_right")]
    return (
        last.join(played.filter(end == end.min().over("club_id")), on="player_id")
        .filter(
            pl.col("end_right") > end.dt.offset_by("10mo"), country_and_gender[0] == country_and_gender[1]
        )
        .group_by("club_id", "club_id_right")
        .agg(
            pl.min("team", "team_right", "end_right"),
            stayers=pl.col("player_id").n_unique(),
            same_league=(pl.col("competition") == pl.col("competition_right")).any(),
            has_ended=(pl.col("end_right") > pl.col("last_end").dt.offset_by("10mo")).all(),
        )
        .filter(pl.col("stayers") >= _STAYERS_IF_NAMES_FIT)
        .sort("stayers", "club_id", "club_id_right", descending=True)
    )
