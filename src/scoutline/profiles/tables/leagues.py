"""One league under two names is one, and two leagues of one name are two. Country, tier and clubs tell."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from scoutline.domain.competitions import Competition, describe, without_part
from scoutline.domain.nations import nation_name
from scoutline.domain.seasons import first_year, season_order
from scoutline.domain.text import fold
from scoutline.profiles.competitions import Corrections, countries

_SAME_CLUBS = 0.65  # A league keeps more of its clubs than this from one season to the next.
# Of two leagues in one tier, such as two regions', fewer clubs than this change sides.
_SAME_CLUBS_IN_A_TIER = 0.2
_SAME_ROWS = 0.8
_FEWEST_CLUBS = 6


@dataclass
class _League:
    names: list[str]  # In the order of import.
    told: Competition
    tables: list[int]  # Each stands for one table's rows of one competition and season.
    clubs: dict[str, set[str]] = field(default_factory=dict)  # By season.
    rows: dict[str, set[int]] = field(default_factory=dict)

    @property
    def all_clubs(self) -> set[str]:
        return set().union(*self.clubs.values())

    def absorb(self, other: "_League") -> None:
        self.names = self.names + other.names if self.tables < other.tables else other.names + self.names
        self.tables = sorted(self.tables + other.tables)
        # A league's own name knows its tier better than a numeral does.
        first, second = sorted((self.told, other.told), key=lambda told: (not told.tier, told.is_numbered))
        self.told = replace(first, country=first.country or second.country)
        for season in other.clubs:
            self.clubs[season] = self.clubs.get(season, set()) | other.clubs[season]
            self.rows[season] = self.rows.get(season, set()) | other.rows[season]


def league_names(rows: pl.DataFrame, corrections: Corrections) -> pl.DataFrame:
    """Each row's `competition` under the one name that is shown, and the `tier` that its names give."""
    rows = rows.with_columns(part=pl.col("line").min().over("table", "competition", "season", "gender"))
    whole: list[_League] = []
    parts: dict[tuple[Any, ...], list[_League]] = defaultdict(list)
    for league in _by_name(rows):
        name, told = league.names[0], league.told
        if without_part(name) == name:
            _join(league, whole, corrections)
        else:
            parts[fold(without_part(name)), told.gender, told.country].append(league)
    for siblings in parts.values():
        for league in _of_parts(siblings, whole):
            _join(league, whole, corrections)
    whole.sort(key=lambda league: league.tables)
    shown = [
        (table, name, league.told.tier)
        for league, name in zip(whole, _told_apart(whole, corrections), strict=True)
        for table in league.tables
    ]
    columns = pl.Schema({"part": pl.UInt32(), "competition": pl.String(), "tier": pl.Int32()})
    found = pl.DataFrame(shown, columns, orient="row")
    return rows.select("part").join(found, on="part", how="left", maintain_order="left").drop("part")


def _by_name(rows: pl.DataFrame) -> list[_League]:
    """The tables of one name are one league, unless they differ in gender, country or tier."""
    homes = countries(rows, "part")
    tables = (
        rows.drop_nulls("competition")
        .group_by("part", maintain_order=True)
        .agg(
            pl.col("competition", "gender", "season").first(),
            clubs=pl.col("club").unique(),
            rows=pl.struct("name", "club", "minutes").hash(),
        )
    )
    by_name: dict[tuple[str, str], list[_League]] = defaultdict(list)
    for table, name, gender, season, clubs, hashes in tables.iter_rows():
        told = describe(name, homes[table], gender, first_year(season))
        league = _League([name], told, [table], {season: set(clubs) - {""}}, {season: set(hashes)})
        namesakes = by_name[fold(name) or name, gender]
        if same := next((other for other in namesakes if not _are_namesakes(league, other)), None):
            same.absorb(league)
        else:
            namesakes.append(league)
    return sorted((league for found in by_name.values() for league in found), key=lambda one: one.tables)


def _of_parts(parts: list[_League], leagues: list[_League]) -> list[_League]:
    """Parts are one league, unless they continue several leagues, such as those of a country's regions."""
    homes = [_best_fit(part, leagues) for part in parts]
    if len({id(home) for home in homes if home}) > 1:
        for part, home in zip(parts, homes, strict=True):
            if home:
                home.absorb(part)
        parts = [part for part, home in zip(parts, homes, strict=True) if not home]
    for part in parts[1:]:
        parts[0].absorb(part)
    return parts[:1]


def _join(league: _League, leagues: list[_League], corrections: Corrections) -> None:
    """Two leagues that the user has corrected one by one are two."""
    is_corrected = _corrected_name(league, corrections)
    free = [other for other in leagues if not (is_corrected and _corrected_name(other, corrections))]
    if same := _best_fit(league, free):
        same.absorb(league)
    else:
        leagues.append(league)


def _best_fit(league: _League, others: list[_League]) -> _League | None:
    clubs = league.all_clubs
    near = [other for other in others if not all(map(clubs.isdisjoint, other.clubs.values()))]
    fit, best = max(
        ((_fit(league, other), other) for other in near), key=lambda one: one[0], default=(0, None)
    )
    return best if fit else None


def _shared(one: set[Any], other: set[Any]) -> float:
    return len(one & other) / max(min(len(one), len(other)), 1)


def _are_namesakes(one: _League, other: _League) -> bool:
    if not one.told.country or not other.told.country:
        return False
    if one.told.country == other.told.country:
        return one.told.tier != other.told.tier
    return _shared(one.all_clubs, other.all_clubs) < 0.3


def _fit(one: _League, other: _League) -> float:
    """Above 0 if they may be one league under two names. The more, the likelier."""
    first, second = one.told, other.told
    if first.gender != second.gender:
        return 0
    are_alike = first.is_whole_league and second.is_whole_league and first.age_group == second.age_group
    same_tier = are_alike and first.tier and (first.country, first.tier) == (second.country, second.tier)
    if seasons := one.clubs.keys() & other.clubs.keys():
        # The same clubs in one season may be a league and its cup. The same minutes cannot.
        return 2 * all(
            _shared(one.rows[season], other.rows[season]) >= _SAME_ROWS
            or (same_tier and _shared(one.clubs[season], other.clubs[season]) >= _SAME_CLUBS)
            for season in seasons
        )
    if not are_alike:
        return 0
    if same_tier:
        kept = _shared(one.all_clubs, other.all_clubs)
        if kept < _SAME_CLUBS_IN_A_TIER:
            return 0
    nearest = min(
        ((season, next_to) for season in one.clubs for next_to in other.clubs),
        key=lambda pair: abs(season_order(pair[0]) - season_order(pair[1])),
    )
    clubs, others = one.clubs[nearest[0]], other.clubs[nearest[1]]
    share = len(clubs & others) / max(len(clubs), len(others), 1)
    if same_tier:
        return share + kept / 100
    # A numeral may be wrong, but two names of different tiers are two leagues.
    may_differ = not (first.tier and second.tier) or first.is_numbered or second.is_numbered
    return share if may_differ and share >= _SAME_CLUBS and len(clubs & others) >= _FEWEST_CLUBS else 0


def _corrected_name(league: _League, corrections: Corrections) -> str | None:
    return next((name for name in map(without_part, league.names) if fold(name) in corrections), None)


def _name(league: _League, corrections: Corrections) -> str:
    """The first that was given and still means this league, as it is best spelt."""
    told = league.told

    def faults(name: str) -> tuple[bool, ...]:
        today = describe(name, told.country, told.gender)
        return not today.is_recognised, today.tier not in (None, told.tier), without_part(name) != name

    first = _corrected_name(league, corrections) or without_part(min(league.names, key=faults))
    return min(
        (name for name in map(without_part, league.names) if fold(name) == fold(first)), key=str.isascii
    )


def _told_apart(leagues: list[_League], corrections: Corrections) -> list[str]:
    """The first of a name keeps it. A later one is `Superliga (Serbia)` or `Serie A (women)`."""
    first: dict[str, Competition] = {}
    uses: Counter[str] = Counter()
    names = []
    for league in leagues:
        name, told = _name(league, corrections), league.told
        if (holder := first.get(fold(name) or name)) is None:
            first[fold(name) or name] = told
        else:
            marks = [nation_name(told.country or "")] if told.country not in (None, holder.country) else []
            marks += [str(told.gender)] * (told.gender != holder.gender)
            name += f" ({', '.join(marks) or f'tier {told.tier}'})"
        uses[name] += 1
        names.append(name if uses[name] == 1 else f"{name} {uses[name]}")
    return names
