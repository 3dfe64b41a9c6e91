"""Competitions and clubs, from their names and from who plays in them. The user's corrections stand."""

from typing import Any

import polars as pl

from scoutline.domain import schema
from scoutline.domain.competitions import CALENDAR_YEAR, WINTER, describe
from scoutline.domain.nations import NATION_NAMES, nation_code
from scoutline.domain.seasons import UNDATED, season_order
from scoutline.domain.series import each
from scoutline.domain.text import fold

# For a competition's name in plain words: any of `name`, `country`, `tier`, `gender` and `age_group`.
Corrections = dict[str, dict[str, Any]]

_ENOUGH_PLAYERS, _SQUAD = 50, 8
_HOME_SHARE = 0.3  # Even Cyprus's top league has more of its own players than this.


def corrected(rows: pl.DataFrame, corrections: Corrections) -> pl.DataFrame:
    """With each row's `competition`, and its `gender` if it has one, as the user says."""
    if not corrections or "competition" not in rows.columns:
        return rows

    def said(fact: str) -> pl.Series:
        return each(rows["competition"], lambda name: corrections.get(fold(name), {}).get(fact))

    if "gender_assumed" in rows.columns:
        rows = rows.with_columns(pl.col("gender_assumed") & said("gender").is_null())
    if "gender" in rows.columns:
        rows = rows.with_columns(gender=said("gender").fill_null(rows["gender"]))
    return rows.with_columns(competition=said("name").fill_null(rows["competition"]))


def by_shown_name(corrections: Corrections) -> Corrections:
    """Under the names that the competitions have after renaming."""
    shown: Corrections = {}
    for key, facts in corrections.items():
        shown.setdefault(fold(facts.get("name", key)), {}).update(facts)
    return shown


def countries(rows: pl.DataFrame, group: str) -> dict[Any, str | None]:
    """
    The country of each group of rows: the one in its `competition`'s name, else the `nation` of most of its
    players, else the best known of that name. A list of one nation's players abroad has no whole squads.
    """
    nation = pl.col("nation").drop_nulls()
    groups = (
        rows.select(*{group, "competition", "team", "season"}, nation=each(rows["nation"], nation_code))
        .drop_nulls("competition")
        .group_by(group)
        .agg(
            name=pl.col("competition").first(),
            home=nation.mode().min(),
            share=nation.unique_counts().max() / nation.len(),
            whole=nation.len() >= (_SQUAD * pl.struct("team", "season").n_unique()).clip(_ENOUGH_PLAYERS),
        )
    )
    known, found = set(NATION_NAMES.values()), {}
    for key, name, home, share, whole in groups.iter_rows():
        told = describe(name)
        by_players = whole and share >= _HOME_SHARE and home in known
        found[key] = home if by_players and not (told.country_is_named or told.is_cup) else told.country
    return found


def competition_facts(spells: pl.DataFrame, corrections: Corrections) -> pl.DataFrame:
    """`spells` have each player's `nation` too."""
    corrections = by_shown_name(corrections)
    homes = countries(spells, "competition")
    competitions = (
        spells.drop_nulls("competition")
        .group_by("competition")
        .agg(
            pl.col("gender").drop_nulls().mode().min(),
            pl.col("gender_assumed", "tournament").all(),
            seasons=pl.col("season").drop_nulls().unique(),
        )
    )
    rows = []
    for row in competitions.iter_rows(named=True):
        said = corrections.get(fold(row["competition"]), {})
        country = None if row["tournament"] else said.get("country") or homes[row["competition"]]
        told = describe(row["competition"], country, row["gender"])
        seasons = sorted(row["seasons"], key=season_order)
        calendar = told.calendar
        if seasons and seasons[-1] != UNDATED:
            calendar = WINTER if "/" in seasons[-1] else CALENDAR_YEAR
        facts = {"country": country, "tier": told.tier, "age_group": told.age_group, "calendar": calendar}
        assumed = row["gender_assumed"] and "gender" not in said
        rows.append(row | facts | said | {"seasons": seasons, "gender_assumed": assumed})
    return pl.DataFrame(rows, schema.COMPETITIONS).sort("competition")


def club_ids(spells: pl.DataFrame, competitions: pl.DataFrame) -> pl.Series:
    """`liverpool:ENG:men`. In a cup between countries, a club is the one of its name that has a league."""
    clubs = spells.select("competition", "gender", "tournament", club=each(spells["team"], club_key)).join(
        competitions.select("competition", "country"), on="competition", how="left", maintain_order="left"
    )
    known = pl.col("country").drop_nulls()
    only = pl.when(known.n_unique() == 1).then(known.first()).over("club", "gender", "tournament")
    name = pl.concat_str("club", pl.coalesce("country", only), "gender", separator=":", ignore_nulls=True)
    return clubs.select(club_id=pl.when(pl.col("club").is_not_null()).then(name)).to_series()


def club_key(team: str) -> str:
    return fold(team).replace(" ", "-") or team


def club_seasons(spells: pl.DataFrame, competitions: pl.DataFrame) -> pl.DataFrame:
    key = ["club_id", "season", "competition"]
    clubs = spells.drop_nulls("club_id").group_by(key).agg(pl.col("team", "gender").min())
    located = clubs.join(competitions.select("competition", "country"), on="competition", how="left")
    return schema.conform(located, schema.CLUBS).sort(key)
