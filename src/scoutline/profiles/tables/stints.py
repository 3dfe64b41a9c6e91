"""
Join tables into stints. A stint is one player at one club, in one competition and season.

A season's category tables, overlapping exports and the same season saved by two tools all describe the same
stints, though they may spell clubs and names differently.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import polars as pl

from scoutline.domain.series import each, repeated
from scoutline.domain.text import fold
from scoutline.people.names import name_keys, side_of
from scoutline.profiles.competitions import Corrections, corrected
from scoutline.profiles.tables.leagues import league_names
from scoutline.profiles.tables.present import STATE

FACTS = (
    *("source_id", "player", "full_name", "team", "competition", "season", "tournament"),
    *("gender", "gender_assumed", "positions", "foot", "nation", "birth_date", "birth_year", "age"),
    *("passports", "height", "weight", "matches", "minutes", "is_present", "as_of", *STATE),
)
# Tables that were stored before these were read lack them.
_LATER_FACTS = {
    "gender_assumed": pl.lit(False),
    "is_present": pl.lit(False),
    "as_of": pl.lit(None, pl.Date),
    "current_competition": pl.lit(None, pl.String),
    "passports": pl.lit(None, pl.String),
}
_NOT_METRICS = (*FACTS, "exact_minutes", "competition_stated")
# A table that gives only 90s, to one decimal, is up to 4.5 minutes out.
_ROUNDING_MINUTES = 9
_SQUAD = ["season", "club", "league"]
# For some stints, by their numbers, a column for each metric or for those that are named. The metrics are
# most of a dataset, so they are copied only once, when the order of the rows is known.
Totals = Callable[[pl.Series, Sequence[str] | None], pl.DataFrame]


@dataclass(frozen=True)
class Tables:
    """Tables that have the same columns."""

    rows: pl.DataFrame  # The facts, with the number of each row's `table`, and its `row` in `metrics`.
    metrics: pl.DataFrame

    @classmethod
    def of(cls, whole: pl.DataFrame, chosen: pl.DataFrame) -> "Tables":
        """`chosen` has `table` and `row`, and any facts that have changed since `whole` was read."""
        facts = whole.with_columns(**{n: fact for n, fact in _LATER_FACTS.items() if n not in whole.columns})
        kept = [name for name in _NOT_METRICS if name not in chosen.columns]
        rows = facts[kept][chosen["row"]].hstack(chosen)
        return cls(rows[[*_NOT_METRICS, "table", "row"]], whole.drop(_NOT_METRICS, strict=False))


@dataclass(frozen=True)
class Stints:
    people: pl.DataFrame  # FACTS, with `key`, `name`, `club`, `tier` and `tables`.
    totals: Totals
    out_of_step: pl.DataFrame  # The stints whose tables were saved on different dates.


def join_tables(tables: list[Tables], counts: set[str], corrections: Corrections) -> Stints:
    """Tables are numbered in the order of import. `counts` are the metrics that grow with minutes."""
    rows = pl.concat(one.rows.with_columns(group=number) for number, one in enumerate(tables))
    rows = rows.sort("table", "row").rechunk().with_row_index("line")
    rows = rows.with_columns(name=name_keys(rows["player"]), club=each(rows["team"], fold).fill_null(""))
    rows = corrected(rows.with_columns(league_names(rows, corrections)), corrections)
    keys = rows.select(
        *("line", "table", "season", "minutes", "birth_year", "source_id", "nation", "positions", "age"),
        *("name", "club"),
        league=pl.when("competition_stated").then("competition").fill_null(""),
    )
    keys = _same_names(_same_squads(keys))
    keys = keys.with_columns(twin=_twins(keys))
    rows = rows.with_columns(
        keys["name", "club", "twin"],
        competition=pl.lit(keys["league"]).replace("", None).fill_null(pl.col("competition")),
        stint=keys.select(pl.col("line").min().over(*_SQUAD, "name", "twin").rank("dense") - 1).to_series(),
    )
    # The table that knows his minutes exactly, and was saved last, speaks first.
    speaking = ["exact_minutes", "minutes", "table"]
    rows = rows.sort(speaking, descending=True, nulls_last=True)
    people = (
        rows.group_by("stint")
        .agg(
            pl.col(*FACTS, "name", "club", "twin").first(ignore_nulls=True),
            tier=pl.when("competition_stated").then("tier").first(ignore_nulls=True),
            tables=pl.col("table"),
        )
        .sort("stint")
        .with_columns(key=pl.concat_str("season", "club", "name", "twin", separator="|"))
    )
    rows = rows.select(
        "stint", "group", "row", "minutes", own=pl.lit(people["minutes"].gather(rows["stint"]))
    )
    differs = ((pl.col("minutes") - pl.col("own")).abs() > _ROUNDING_MINUTES).fill_null(False)
    rows = rows.with_columns(scale=pl.when(differs).then(pl.col("own") / pl.col("minutes")))
    out_of_step = rows.filter(differs).unique("stint", keep="first", maintain_order=True)
    # A count over no minutes at all cannot be scaled.
    sources = _sources(tables, rows.filter(pl.col("scale").is_finite().fill_null(True)), people.height)
    totals = partial(_totals, sources, counts)
    return Stints(
        people, totals, people[out_of_step["stint"]].with_columns(other_minutes=out_of_step["minutes"])
    )


def _same_squads(keys: pl.DataFrame) -> pl.DataFrame:
    """Give one club and league to the squads that two tables name differently, or that one leaves unnamed."""
    if keys["table"].n_unique() == 1:
        return keys
    for unnamed, within in (("club", ["season", "name"]), ("league", ["season", "club"])):
        if (keys[unnamed] == "").any():
            named = pl.col(unnamed).replace("", None)
            only = named.first(ignore_nulls=True).over(within)
            if unnamed == "club":
                only = pl.when(named.drop_nulls().n_unique().over(within) == 1).then(only)
            keys = keys.with_columns(pl.coalesce(named, only, pl.lit("")))
    keys = keys.with_columns(squad=pl.col("line").min().over(_SQUAD))
    members = keys.group_by("season", "squad", "name").agg(pl.col("minutes", "club", "league").first())
    members = members.with_columns(size=pl.len().over("squad"), side=each(members["club"], side_of, pl.Int32))
    equal = ((pl.col("minutes") - pl.col("minutes_right")).abs() <= _ROUNDING_MINUTES).sum()
    # Under two names, one squad has much the same minutes. A reserve side has the same men and other minutes.
    ratio = (pl.col("minutes") / pl.col("minutes_right")).log().abs()
    is_one_club = (pl.col("club") == pl.col("club_right")) | (ratio < 0.7).fill_null(True)
    one_league = (
        (pl.col("league") == pl.col("league_right"))
        | (pl.col("league") == "")
        | (pl.col("league_right") == "")
    )
    pairs = (
        members.join(members, on=["season", "name"])
        .filter(pl.col("squad") < pl.col("squad_right"), pl.col("side") == pl.col("side_right"))
        .group_by("squad", "squad_right")
        .agg(
            shared=pl.when(one_league.first()).then(is_one_club.sum()).otherwise(equal),
            needed=pl.when((equal >= 2) | (pl.col("club") == pl.col("club_right")).first())
            .then(1)
            .otherwise(5),
            smaller=pl.min_horizontal("size", "size_right").first(),
        )
        .filter(pl.col("shared") >= pl.col("needed"), pl.col("shared") > pl.col("smaller") / 2)
    )
    return _renamed(keys, "squad", pairs.select("squad", "squad_right"), ["club", "league"])


def _same_names(keys: pl.DataFrame) -> pl.DataFrame:
    """Give one name to the team-mates whom two tables name differently."""
    if keys["table"].n_unique() == 1:
        return keys
    shared = (pl.col("table").min() < pl.col("table").max()).over(_SQUAD)
    keys = keys.with_columns(member=pl.col("line").min().over(*_SQUAD, "name"))
    members = (
        keys.filter(shared)
        .group_by("member")
        .agg(
            pl.col(*_SQUAD, "name", "minutes", "birth_year", "nation", "source_id").first(ignore_nulls=True),
            keeper=pl.col("positions").eq_missing("GK").any(),
        )
    )
    earlier = pl.col("member") < pl.col("member_right")
    by_id = members.join(members, on=[*_SQUAD, "source_id"]).filter(earlier)
    by_facts = members.join(members, on=[*_SQUAD, "birth_year", "nation", "keeper"]).filter(
        earlier,
        (pl.col("source_id") == pl.col("source_id_right")).fill_null(True),
        (pl.col("minutes") == pl.col("minutes_right"))
        | (pl.col("name").str.head(4) == pl.col("name_right").str.head(4))
        | (pl.col("name").str.extract(r"(\w+)$") == pl.col("name_right"))
        | (pl.col("name_right").str.extract(r"(\w+)$") == pl.col("name")),
    )
    pairs = pl.concat(found.select("member", "member_right") for found in (by_id, by_facts))
    return _renamed(keys, "member", pairs, ["name"])


def _renamed(keys: pl.DataFrame, group: str, pairs: pl.DataFrame, columns: list[str]) -> pl.DataFrame:
    """Each pair's later group takes the columns of its earlier one, unless one table lists them both."""
    if pairs.is_empty():
        return keys
    involved = keys.filter(pl.col(group).is_in([*pairs.to_series(0), *pairs.to_series(1)]))
    tables = {line: set(found) for line, found in involved.group_by(group).agg("table").iter_rows()}
    target: dict[int, int] = {}
    for earlier, later in sorted(pairs.rows()):
        earlier = target.get(earlier, earlier)
        if later not in target and not tables[earlier] & tables[later]:
            target[later] = earlier
            tables[earlier] |= tables[later]
    return keys.with_columns(pl.col(columns).gather(pl.col(group).replace(target)))


def _twins(keys: pl.DataFrame) -> pl.Series:
    """0 for most rows, and 1, 2 and so on for further team-mates of the same name."""
    group = [*_SQUAD, "name"]
    differ = [pl.col(fact).min() != pl.col(fact).max() for fact in ("birth_year", "source_id")]
    crowded = (
        keys.filter(keys[group].is_duplicated())
        .group_by(group)
        .agg("line", crowded=pl.any_horizontal(pl.col("table").n_unique() < pl.len(), *differ))
    )
    crowds = crowded.filter("crowded")["line"].to_list()
    by_line = {row["line"]: row for row in keys[[line for lines in crowds for line in lines]].to_dicts()}
    numbers: dict[int, int] = {}
    for lines in crowds:
        people: list[list[dict[str, Any]]] = []
        for _, table in groupby(map(by_line.__getitem__, lines), itemgetter("table")):
            rows = list(table)
            fits = sorted(
                (distance, number, row["line"])
                for row in rows
                for number, person in enumerate(people)
                if (distance := _distance(row, person[0])) is not None
            )
            placed: dict[int, int] = {}
            for _, number, line in fits:
                if line not in placed and number not in placed.values():
                    placed[line] = number
            for row in rows:
                if row["line"] not in placed:
                    people.append([])
                people[placed.get(row["line"], -1)].append(row)
        numbers |= {row["line"]: number for number, person in enumerate(people) for row in person}
    return keys["line"].replace_strict(numbers, default=0, return_dtype=pl.Int32).cast(pl.Int32)


def _distance(row: dict[str, Any], other: dict[str, Any]) -> tuple[int, float] | None:
    def differ(fact: str) -> bool:
        return None not in (row[fact], other[fact]) and row[fact] != other[fact]

    if differ("source_id") or (differ("birth_year") and not (row["source_id"] and other["source_id"])):
        return None
    return sum(map(differ, ("nation", "positions", "age"))), abs(
        (row["minutes"] or 0) - (other["minutes"] or 0)
    )


class _Source(NamedTuple):
    metrics: pl.DataFrame
    rows: pl.Series  # Each stint's row in `metrics`, if it has one.
    scales: pl.Series | None  # Each stint's minutes over that row's, where they differ.


def _sources(tables: list[Tables], rows: pl.DataFrame, stints: int) -> list[_Source]:
    """The latest table comes first, and those that agree on a stint's minutes before those that do not."""
    layouts: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for number, one in sorted(enumerate(tables), key=lambda pair: pair[1].rows["table"][-1], reverse=True):
        layouts[tuple(one.metrics.columns)].append(number)
    sources = []
    for numbers in layouts.values():
        stacked = pl.concat(tables[number].metrics for number in numbers)
        starts = pl.Series([0, *(tables[number].metrics.height for number in numbers)]).cum_sum()[:-1]
        own = rows.filter(pl.col("group").is_in(numbers)).with_columns(
            pl.col("row") + pl.col("group").replace_strict(numbers, starts)
        )
        for is_scaled in (False, True):
            left = own.filter(own["scale"].is_not_null() == is_scaled)
            # Two tables of one layout may both have the stint, and the later may have blanks.
            while left.height:
                is_first = left["stint"].is_first_distinct()
                turn, left = left.filter(is_first), left.filter(~is_first)
                places = repeated(None, stints, pl.UInt32).scatter(turn["stint"], turn["row"])
                scales = repeated(1.0, stints, pl.Float64).scatter(turn["stint"], turn["scale"])
                sources.append(_Source(stacked, places, scales if is_scaled else None))
    return sorted(sources, key=lambda source: source.scales is not None)


def _totals(
    sources: list[_Source], counts: set[str], stints: pl.Series, keys: Sequence[str] | None
) -> pl.DataFrame:
    """Each metric from the first source that has it. A count is scaled to the stint's minutes."""
    totals: dict[str, pl.Series] = {}
    for metrics, rows, scales in sources:
        places = rows.gather(stints)
        # A later source may have only a few of the stints, and a whole column of blanks would be wasted.
        known = places.is_not_null().arg_true()
        for values in (column for column in metrics if keys is None or column.name in keys):
            key = values.name
            wanted = known.filter(totals[key].gather(known).is_null()) if key in totals else None
            found = values.gather(places if wanted is None else places.gather(wanted))
            if scales is not None and key in counts:
                found *= scales.gather(stints if wanted is None else stints.gather(wanted))
            if wanted is None:
                totals[key] = found
            elif found.count():
                totals[key].scatter(wanted, found)
    return pl.DataFrame([totals[key] for key in sorted(totals)])
