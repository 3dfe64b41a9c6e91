"""Competitions and clubs, from their names and from who plays in them. The user's corrections stand."""

from typing import Any

import polars as pl

from scoutline.domain import schema
from scoutline.domain.competitions import CALENDAR_YEAR, SENIOR, WINTER, describe, home_country
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import first_year, season_order
from scoutline.domain.series import each
from scoutline.domain.text import fold, listed
from scoutline.profiles.tiers import with_checked_tiers

# For a competition's name in plain words: any of `name`, `country`, `tier`, `gender` and `age_group`.
Corrections = dict[str, dict[str, Any]]

_ENOUGH_PLAYERS = 50
_YOUTH_AGE = 18  # The median. In leagues of reserve sides it is 20.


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
    """The country of each group of rows, from its `competition` and the `nation` of its players."""
    groups = (
        rows.select(*{group, "competition", "team", "season", "nation"})
        .drop_nulls("competition")
        .group_by(group)
        .agg(
            name=pl.col("competition").first(),
            nations=pl.col("nation").drop_nulls(),
            squads=pl.struct("team", "season").n_unique(),
        )
    )
    return {key: home_country(*facts) for key, *facts in groups.iter_rows()}


def _homes(spells: pl.DataFrame, corrections: Corrections) -> dict[str, str | None]:
    """The country of each competition. `corrections` are under the names that are shown."""
    found = countries(spells.filter(pl.col("tournament").ne_missing(True)), "competition")
    return {name: corrections.get(fold(name), {}).get("country") or home for name, home in found.items()}


def competition_facts(spells: pl.DataFrame, corrections: Corrections) -> pl.DataFrame:
    """`spells` have each player's `nation` too. Those from tables have `tier`, `age` and `value`."""
    corrections = by_shown_name(corrections)
    homes = _homes(spells, corrections)
    spells = spells.with_columns(pl.lit(None, pl.Int32).alias(n) for n in ("tier", "age") if n not in spells)
    competitions = (
        spells.drop_nulls("competition")
        .group_by("competition")
        .agg(
            pl.col("gender", "tier").drop_nulls().mode().min(),
            pl.col("gender_assumed", "tournament").all(),
            seasons=pl.col("season").drop_nulls().unique(),
            is_youth=(pl.col("age").count() >= _ENOUGH_PLAYERS) & (pl.col("age").median() <= _YOUTH_AGE),
        )
    )
    rows = [
        _facts(row, homes.get(row["competition"]), corrections.get(fold(row["competition"]), {}))
        for row in competitions.iter_rows(named=True)
    ]
    found = pl.DataFrame(rows, schema.COMPETITIONS).sort("competition")
    is_said = pl.Series(
        ["tier" in corrections.get(fold(name), {}) for name in found["competition"]], dtype=pl.Boolean
    )
    checked = with_checked_tiers(found, spells).filter(~is_said)
    return pl.concat([checked, found.filter(is_said)]).sort("competition")


def _facts(row: dict[str, Any], country: str | None, said: dict[str, Any]) -> dict[str, Any]:
    seasons = sorted(row["seasons"], key=season_order)
    year = first_year(seasons[-1]) if seasons else None
    told = describe(row["competition"], country, row["gender"], year)
    age_group = "U19" if row["is_youth"] and told.age_group == SENIOR else told.age_group
    # The tier of the rows is what all the league's names gave, before any correction.
    tier = told.tier if said.keys() & {"name", "country", "gender"} else row["tier"] or told.tier
    facts = {
        "country": country,
        "tier": tier if said.get("age_group", age_group) == SENIOR else None,
        "age_group": age_group,
        "calendar": (WINTER if "/" in seasons[-1] else CALENDAR_YEAR) if year else told.calendar,
        "seasons": seasons,
        "gender_assumed": row["gender_assumed"] and "gender" not in said,
    }
    return row | facts | said


def open_questions(competitions: pl.DataFrame) -> list[str]:
    """What only the user can say about these competitions."""
    notices: list[str] = []
    for (gender,), assumed in competitions.filter("gender_assumed").sort("competition").group_by("gender"):
        text = (
            "Assumed to be {gender}'s football: {names}. If that is wrong, change it with {command:leagues}."
        )
        notices.append(
            Notice("assumed_gender", text, gender=gender, names=listed(list(assumed["competition"]), 5))
        )
    unranked = competitions.filter(pl.col("tier").is_null(), ~pl.col("tournament"), age_group=SENIOR)
    if names := [
        f"{name} ({doubt})" if doubt else name
        for name, doubt in unranked.sort("competition")["competition", "tier_doubt"].rows()
        if describe(name).is_recognised and not describe(name).is_cup
    ]:
        text = "The tier is not known for {names}. Set it with {command:leagues}."
        notices.append(Notice("unknown_tier", text, names=listed(names, 5)))
    return sorted(notices)


def with_countries(spells: pl.DataFrame, corrections: Corrections) -> pl.DataFrame:
    """With the `country` of each spell's competition."""
    homes = _homes(spells, by_shown_name(corrections))
    return spells.with_columns(country=each(spells["competition"], homes.get))


def club_ids(spells: pl.DataFrame, corrections: Corrections) -> pl.Series:
    """`liverpool:ENG:men`. In a cup between countries, a club is the one of its name that has a league."""
    clubs = with_countries(spells, corrections).select(
        "gender", "tournament", "country", club=each(spells["team"], club_key)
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
