"""
Which stints are one person.

An id, or the user's word, settles it. Otherwise each pair of stints of one name is scored on what agrees, and
the best pairs are joined first, as long as nothing in the joined career is impossible.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from scoutline.domain.nations import nation_code
from scoutline.domain.positions import LINE
from scoutline.domain.series import each
from scoutline.people.identity import evidence
from scoutline.people.identity.names import are_variants, is_full_name

_LEAGUE_MATCHES = 38
_SPARE_MATCHES = 5  # A move between leagues that are out of step adds a few.
_FULL_LEAGUE_ROWS = 150
_LINE_BITS = {"GK": 1, "DF": 2, "MF": 4, "FW": 8}
_AS_THEY_ARE = (
    *("stint", "key", "name", "mark", "season", "club", "tournament", "gender", "birth_date", "birth_year"),
    *("age", "positions", "height", "weight", "foot", "current_team", "is_present"),
)


class _Load(NamedTuple):
    played: float  # Matches, or the fewest that his minutes need.
    longest: float  # The matches of his league so far.
    season: str
    club: str
    tournament: bool
    is_full_name: bool


@dataclass(frozen=True)
class Doubt:
    one: int
    other: int
    merged: bool
    reason: str


def find_people(stints: pl.DataFrame, pins: dict[str, str]) -> tuple[pl.Series, list[Doubt]]:
    """Each stint's person as a number, and what was in doubt. `pins` give one person's stints one mark."""
    marks = stints["key"].replace_strict(pins, default=None, return_dtype=pl.String).cast(pl.String)
    stints = stints.with_columns(mark=marks.fill_null(stints["source_id"]))
    stint = pl.col("stint")
    people = stints.select(pl.when(pl.col("mark").is_null()).then(stint).otherwise(stint.min().over("mark")))
    if not stints["mark"].has_nulls():
        return people.to_series(), []
    return _careers(_facts(stints), people.to_series().to_list())


def _facts(stints: pl.DataFrame) -> pl.DataFrame:
    played = pl.coalesce("matches", pl.col("minutes") / 90, 0.0)
    league = ["season", "competition"]
    # A whole league shows how long its season was, or how far it has got.
    longest = played.max().over(league)
    is_whole = pl.len().over(league) >= _FULL_LEAGUE_ROWS
    positions = stints["positions"]

    def lines(text: str) -> int:
        return sum({_LINE_BITS[LINE[position]] for position in text.split(",")})

    facts = stints.select(
        *_AS_THEY_ARE,
        year=pl.col("season").str.slice(0, 4).cast(pl.Int32, strict=False),
        nation=each(stints["nation"], nation_code),
        played=played,
        longest=pl.when(is_whole).then(longest).otherwise(longest.clip(_LEAGUE_MATCHES)),
        is_full_name=each(stints["name"], is_full_name, pl.Boolean),
        is_keeper=positions.str.starts_with("GK"),
        has_kept_goal=positions.str.contains("GK"),
        main_line=each(positions, lambda text: LINE[text.partition(",")[0]]),
        lines=each(positions, lines, pl.Int32),
    )
    # In one season, nearly every row of a name is another man.
    return facts.with_columns(
        namesakes=pl.len().over("name", "nation", "season").max().over("name", "nation")
    )


def _candidates(facts: pl.DataFrame) -> pl.DataFrame:
    """The pairs of one name, and those of one club, birth year and nation under two forms of a name."""
    earlier = pl.col("stint") < pl.col("stint_right")
    names = facts.select("stint", "name")
    born = facts.select("stint", "name", "club", "birth_year", "nation").drop_nulls("birth_year")
    classmates = born.join(born, on=["club", "birth_year", "nation"], nulls_equal=True).filter(
        earlier, pl.col("name") != pl.col("name_right")
    )
    spelt = classmates.select("name", "name_right").unique()
    variants = spelt.filter(pl.Series([are_variants(*pair) for pair in spelt.iter_rows()], dtype=pl.Boolean))
    pairs = (names.join(names, on="name").filter(earlier), classmates.join(variants, on=variants.columns))
    return pl.concat(found.select("stint", "stint_right") for found in pairs)


def _paired(facts: pl.DataFrame, ones: pl.Series, others: pl.Series) -> pl.DataFrame:
    return facts[ones].hstack(facts[others].select(pl.all().name.suffix("_right")))


def _careers(facts: pl.DataFrame, people: list[int]) -> tuple[pl.Series, list[Doubt]]:
    """`people` start as the marks have them."""
    pairs = _paired(facts, *_candidates(facts)).filter(~evidence.two_people())
    pairs = pairs.select("stint", "stint_right", "key", "key_right", points=evidence.points())
    pairs = pairs.filter(pl.col("points") >= evidence.WORTH_A_LOOK).sort(
        -pl.col("points"), "key", "key_right"
    )
    careers: dict[int, list[int]] = defaultdict(list)
    for stint, person in enumerate(people):
        careers[person].append(stint)
    conflicts, loads = _conflicts(facts, people, pairs), facts.select(_Load._fields).rows()
    doubts, apart = [], []
    for one, other, points in pairs["stint", "stint_right", "points"].iter_rows():
        first, second = careers[people[one]], careers[people[other]]
        if first is second or any((a, b) in conflicts for a in first for b in second):
            continue
        career = first + second
        if points < evidence.BEYOND_DOUBT and (overload := _overload([_Load(*loads[s]) for s in career])):
            apart.append(Doubt(one, other, False, overload))
        elif points < evidence.ENOUGH:
            apart.append(Doubt(one, other, False, "too little else agrees"))
        else:
            careers[person := min(career)] = career
            for stint in career:
                people[stint] = person
            if points < evidence.SURE:
                doubts.append(Doubt(one, other, True, "little but the name agrees"))
    by_careers = {frozenset((people[doubt.one], people[doubt.other])): doubt for doubt in reversed(apart)}
    return pl.Series(people), doubts + [doubt for both, doubt in by_careers.items() if len(both) == 2]


def _conflicts(facts: pl.DataFrame, people: list[int], pairs: pl.DataFrame) -> set[tuple[int, int]]:
    """Among the stints that a chain of pairs could join, those that cannot be one person's."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    person = pl.Series(people, dtype=pl.UInt32)
    ends = [person.gather(pairs[side]).to_numpy() for side in ("stint", "stint_right")]
    links = coo_array((pairs["points"].to_numpy(), ends), shape=(len(people), len(people)))
    chains = facts.select("stint", chain=pl.Series(connected_components(links)[1]).gather(person))
    near = chains.join(chains, on="chain").filter(pl.col("stint") < pl.col("stint_right"))
    found = _paired(facts, near["stint"], near["stint_right"]).filter(evidence.two_people())
    return {*found["stint", "stint_right"].iter_rows(), *found["stint_right", "stint"].iter_rows()}


def _overload(career: list[_Load]) -> str | None:
    """Why one man cannot have played all this, if he cannot."""
    seasons: dict[str, dict[str, _Load]] = defaultdict(dict)
    for stint in sorted(career):
        if not stint.tournament:
            # A club's cup matches come on top of its league's.
            seasons[stint.season][stint.club] = stint
    for season, clubs in seasons.items():
        played = sum(stint.played for stint in clubs.values())
        longest = max(stint.longest for stint in clubs.values())
        spare = _SPARE_MATCHES if career[0].is_full_name else math.ceil(longest / 10)
        if played > longest + spare:
            return f"together they played {played:.0f} matches in {season}"
    return None
