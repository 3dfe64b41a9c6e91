"""
Which stints are one person.

An id, or the user's word, settles it. Otherwise each pair of stints of one name is scored on what agrees, and
the best pairs are joined first, as long as nothing in the joined career is impossible.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import polars as pl

from scoutline.domain.nations import nation_code
from scoutline.domain.positions import LINE
from scoutline.profiles.identity.names import are_variants, is_full_name
from scoutline.readers.tables.fields import each

ENOUGH = 4.0  # Points of evidence that merge two stints.
SURE = 4.6
WORTH_A_LOOK = 2.5
_LEAGUE_MATCHES = 38
_SPARE_MATCHES = 5  # A move between leagues that are out of step adds a few.
_FULL_LEAGUE_ROWS = 150


class _Stint(NamedTuple):
    number: int
    name: str
    mark: str | None  # His id, or the user's word.
    season: str
    year: int | None
    club: str
    tournament: bool
    gender: str
    nation: str | None
    birth_date: int | None
    birth_year: int | None
    age: int | None
    positions: str | None
    height: float | None
    foot: str | None
    current_team: str | None
    played: float  # Matches, or the fewest that his minutes need.
    longest: float  # The matches of his league so far.
    key: str


@dataclass(frozen=True)
class Doubt:
    one: int
    other: int
    merged: bool
    reason: str


def find_people(stints: pl.DataFrame, pins: dict[str, str]) -> tuple[list[int], list[Doubt]]:
    """Each stint's person as a number, and what was in doubt. `pins` give one person's stints one mark."""
    marks = stints["key"].replace_strict(pins, default=None, return_dtype=pl.String).cast(pl.String)
    stints = stints.with_columns(mark=marks.fill_null(stints["source_id"]))
    if not stints["mark"].has_nulls():
        return stints.select(pl.col("stint").min().over("mark")).to_series().to_list(), []
    people = list(range(stints.height))
    doubts: list[Doubt] = []
    for block in _blocks([_Stint(*row) for row in _facts(stints).iter_rows()]):
        for career in [block] if _plainly_one(block) else _careers(block, doubts):
            for stint in career:
                people[stint.number] = career[0].number
    return people, doubts


def _facts(stints: pl.DataFrame) -> pl.DataFrame:
    played = pl.coalesce("matches", pl.col("minutes") / 90, 0.0)
    league = ["season", "competition"]
    # A whole league shows how long its season was, or how far it has got.
    longest = played.max().over(league)
    longest = (
        pl.when(pl.len().over(league) >= _FULL_LEAGUE_ROWS)
        .then(longest)
        .otherwise(longest.clip(_LEAGUE_MATCHES))
    )
    return stints.with_columns(
        number="stint",
        year=pl.col("season").str.slice(0, 4).cast(pl.Int32, strict=False),
        nation=each(stints["nation"], nation_code),
        birth_date=pl.col("birth_date").cast(pl.Int32),
        played=played,
        longest=longest,
    ).select(_Stint._fields)


def _blocks(stints: list[_Stint]) -> Iterable[list[_Stint]]:
    """The stints that share a name, a mark, or a club and a birth year under two forms of a name."""
    parent = {stint.name: stint.name for stint in stints}

    def root(name: str) -> str:
        while parent[name] != name:
            name = parent[name]
        return name

    marked: dict[str, str] = {}
    classmates: dict[tuple[str, int, str | None], set[str]] = defaultdict(set)
    for stint in stints:
        if stint.mark:
            parent[root(stint.name)] = root(marked.setdefault(stint.mark, stint.name))
        if stint.birth_year:
            classmates[stint.club, stint.birth_year, stint.nation].add(stint.name)
    for names in classmates.values():
        for one, other in combinations(names, 2):
            if are_variants(one, other):
                parent[root(one)] = root(other)
    blocks = defaultdict(list)
    for stint in stints:
        blocks[root(stint.name)].append(stint)
    return blocks.values()


def _plainly_one(block: list[_Stint]) -> bool:
    """The common case, which needs no scoring: a full name, the same facts, and one club a season."""
    first = block[0]
    return len(block) == 1 or (
        None not in (first.birth_year, first.nation)
        and is_full_name(first.name)
        and len({stint.season for stint in block}) == len(block)
        and len({(s.name, s.birth_year, s.nation, s.gender, s.positions == "GK") for s in block}) == 1
        and len({stint.mark for stint in block} - {None}) < 2
    )


def _careers(block: list[_Stint], doubts: list[Doubt]) -> list[list[_Stint]]:
    career = {stint.number: [stint] for stint in block}

    def join(one: _Stint, other: _Stint) -> None:
        joined = sorted(career[one.number] + career[other.number])
        career.update({stint.number: joined for stint in joined})

    pairs = []
    for one, other in combinations(block, 2):
        if one.mark and one.mark == other.mark:
            if career[one.number] is not career[other.number]:
                join(one, other)
        elif not _two_people(one, other) and (points := _evidence(one, other)) >= WORTH_A_LOOK:
            pairs.append((points, one, other))
    apart = []
    for points, one, other in sorted(pairs, key=lambda pair: (-pair[0], pair[1].key, pair[2].key)):
        first, second = career[one.number], career[other.number]
        if first is second or any(_two_people(a, b) for a in first for b in second):
            continue
        if overload := _overload(first + second):
            apart.append(Doubt(one.number, other.number, False, overload))
        elif points < ENOUGH:
            apart.append(Doubt(one.number, other.number, False, "too little else agrees"))
        else:
            join(one, other)
            if points < SURE:
                doubts.append(Doubt(one.number, other.number, True, "little but the name agrees"))
    by_careers = {frozenset((career[d.one][0].number, career[d.other][0].number)): d for d in reversed(apart)}
    doubts += [doubt for careers, doubt in by_careers.items() if len(careers) == 2]
    return [members for number, members in career.items() if members[0].number == number]


def _differ(one: object, other: object) -> bool:
    return one is not None and other is not None and one != other


def _two_people(one: _Stint, other: _Stint) -> bool:
    if _differ(one.mark, other.mark) or one.gender != other.gender:
        return True
    if _differ(one.birth_year, other.birth_year) or _differ(one.birth_date, other.birth_date):
        return True
    if one.season == other.season and one.club == other.club and one.key != other.key:
        return True
    if _differ(one.positions and one.positions[:2] == "GK", other.positions and other.positions[:2] == "GK"):
        return "GK" not in (one.positions or "") or "GK" not in (other.positions or "")
    return not (one.birth_year and other.birth_year) and _age_slip(one, other) is None


def _age_slip(one: _Stint, other: _Stint) -> int | None:
    """By how many years their ages are off, or None if no date of saving explains it."""
    if one.age is None or other.age is None:
        return 0
    seasons = 0 if one.year is None or other.year is None else other.year - one.year
    years = other.age - one.age
    # Wyscout gives a man's age on the day of export, whatever the season.
    if not min(0, seasons) - 1 <= years <= max(0, seasons) + 1:
        return None
    return min(abs(years - seasons), abs(years) if one.current_team else 9)


def _evidence(one: _Stint, other: _Stint) -> float:
    same_season = one.season == other.season
    if one.name != other.name and not (one.club == other.club and are_variants(one.name, other.name)):
        return 0.0
    full_name = is_full_name(one.name) and is_full_name(other.name)
    points = 2.0 if full_name else 1.0
    if one.birth_year and other.birth_year:
        points += 3 if one.birth_date and other.birth_date else 2
    elif one.age and other.age and _age_slip(one, other) == 0:
        points += 1
    if one.nation and other.nation:
        # Players do change nation, but a season's tables show one.
        points += 1 if one.nation == other.nation else -1 if full_name and not same_season else -2
    if one.club and one.club == other.club and not one.tournament:
        points += 2.5
    if one.current_team and other.current_team:
        points += 2 if one.current_team == other.current_team else -1.5 if same_season else 0
    if one.height and other.height:
        points += 1 if abs(one.height - other.height) < 1 else -2 if abs(one.height - other.height) > 2 else 0
    points -= 2 * _differ(one.foot, other.foot)
    if one.positions and other.positions:
        lines, other_lines = ([LINE[p] for p in s.positions.split(",")] for s in (one, other) if s.positions)
        if lines[0] == other_lines[0]:
            points += 1 if full_name or one.height else 0.8
        elif set(lines) & set(other_lines):
            points += 0.7 if full_name else 0
        elif not (full_name or one.tournament or other.tournament):
            points -= 1
        points += 0.25 * (one.positions == other.positions)
    return points


def _overload(career: list[_Stint]) -> str | None:
    """Why one man cannot have played all this, if he cannot."""
    seasons: dict[str, dict[str, _Stint]] = defaultdict(dict)
    for stint in sorted(career, key=lambda stint: stint.played):
        if not stint.tournament:
            # A club's cup matches come on top of its league's.
            seasons[stint.season][stint.club] = stint
    for season, clubs in seasons.items():
        played = sum(stint.played for stint in clubs.values())
        longest = max(stint.longest for stint in clubs.values())
        spare = _SPARE_MATCHES if is_full_name(career[0].name) else math.ceil(longest / 10)
        if played > longest + spare:
            return f"together they played {played:.0f} matches in {season}"
    return None
