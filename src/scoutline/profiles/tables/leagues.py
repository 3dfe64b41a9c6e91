"""One league under two names is one, and two leagues of one name are two. Their clubs and players tell."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from scoutline.domain.competitions import Competition, describe
from scoutline.domain.nations import nation_name
from scoutline.domain.seasons import season_order
from scoutline.domain.text import fold
from scoutline.profiles.competitions import countries

_SAME_CLUBS = 0.65  # A league keeps more of its clubs than this from one season to the next.
_SAME_ROWS = 0.8
_FEWEST_CLUBS = 6


@dataclass
class _League:
    names: list[str]  # In the order of import.
    gender: str
    country: str | None
    parts: list[int]  # Each is one table's rows of one competition and season.
    clubs: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # By season.
    rows: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))

    @property
    def name(self) -> str:
        """The first that was given, as it is best spelt."""
        first = next((name for name in self.names if describe(name).is_recognised), self.names[0])
        return min((name for name in self.names if fold(name) == fold(first)), key=str.isascii)

    @property
    def told(self) -> Competition:
        return describe(self.name, self.country, self.gender)

    def absorb(self, other: "_League") -> None:
        self.names += other.names
        self.parts += other.parts
        self.country = self.country or other.country
        for season in other.clubs:
            self.clubs[season] |= other.clubs[season]
            self.rows[season] |= other.rows[season]


def league_names(rows: pl.DataFrame) -> pl.Series:
    """Each row's competition, under the one name that is shown for it. `rows` are in the order of import."""
    rows = rows.with_columns(part=pl.col("line").min().over("table", "competition", "season", "gender"))
    homes = countries(rows, "part")
    parts = (
        rows.drop_nulls("competition")
        .group_by("part", maintain_order=True)
        .agg(
            pl.col("competition", "gender", "season").first(),
            clubs=pl.col("club").unique(),
            rows=pl.struct("name", "club", "minutes").hash(),
        )
    )
    by_name: dict[tuple[str, str], list[_League]] = defaultdict(list)
    for part, name, gender, season, clubs, hashes in parts.iter_rows():
        league = _League([name], gender, homes[part], [part])
        league.clubs[season], league.rows[season] = set(clubs) - {""}, set(hashes)
        namesakes = by_name[fold(name) or name, gender]
        if same := next((other for other in namesakes if not _are_namesakes(league, other)), None):
            same.absorb(league)
        else:
            namesakes.append(league)
    leagues: list[_League] = []
    at_club: dict[str, set[int]] = defaultdict(set)
    for league in sorted((one for found in by_name.values() for one in found), key=lambda one: one.parts[0]):
        clubs = set().union(*league.clubs.values())
        near = sorted({number for club in clubs for number in at_club[club]})
        number = next((n for n in near if _is_renamed(league, leagues[n])), len(leagues))
        if number == len(leagues):
            leagues.append(league)
        else:
            leagues[number].absorb(league)
        for club in clubs:
            at_club[club].add(number)
    shown = {
        part: name
        for league, name in zip(leagues, _told_apart(leagues), strict=True)
        for part in league.parts
    }
    return rows["part"].replace_strict(shown, default=None, return_dtype=pl.String).cast(pl.String)


def _shared(one: set[Any], other: set[Any]) -> float:
    return len(one & other) / max(min(len(one), len(other)), 1)


def _are_namesakes(one: _League, other: _League) -> bool:
    if not one.country or not other.country or one.country == other.country:
        return False
    return _shared(set().union(*one.clubs.values()), set().union(*other.clubs.values())) < 0.3


def _is_renamed(one: _League, other: _League) -> bool:
    if one.gender != other.gender:
        return False
    first, second = one.told, other.told
    are_leagues = not any(told.is_cup or told.is_stage or told.tournament for told in (first, second))
    if seasons := one.clubs.keys() & other.clubs.keys():
        # The same clubs in one season may be a league and its cup. The same minutes cannot.
        alike = are_leagues and first.tier and (first.country, first.tier) == (second.country, second.tier)
        return all(
            _shared(one.rows[season], other.rows[season]) >= _SAME_ROWS
            or (alike and _shared(one.clubs[season], other.clubs[season]) >= _SAME_CLUBS)
            for season in seasons
        )
    if not are_leagues or first.age_group != second.age_group or len({first.tier, second.tier} - {None}) > 1:
        return False
    nearest = min(
        ((season, next_to) for season in one.clubs for next_to in other.clubs),
        key=lambda pair: abs(season_order(pair[0]) - season_order(pair[1])),
    )
    clubs, others = one.clubs[nearest[0]], other.clubs[nearest[1]]
    return len(clubs & others) >= max(_SAME_CLUBS * max(len(clubs), len(others)), _FEWEST_CLUBS)


def _told_apart(leagues: list[_League]) -> list[str]:
    """The first of a name keeps it. A later one is `Superliga (Serbia)` or `Serie A (women)`."""
    first: dict[str, _League] = {}
    uses: Counter[str] = Counter()
    names = []
    for league in leagues:
        name = league.name
        if (holder := first.setdefault(fold(name) or name, league)) is not league:
            marks = [nation_name(league.country)] if league.country not in (None, holder.country) else []
            name += f" ({', '.join(marks + [league.gender] * (league.gender != holder.gender))})"
        uses[name] += 1
        names.append(name if uses[name] == 1 else f"{name} {uses[name]}")
    return names
