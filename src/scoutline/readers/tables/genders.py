"""Whether a table is of men or of women, from its names and from its players."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

import polars as pl

from scoutline.domain.competitions import WOMEN, describe
from scoutline.domain.series import each, first_known, otherwise
from scoutline.domain.text import fold

# A league's mean height, in centimetres. Women's leagues lie from 164 to 171, and men's from 174 to 185.
_TALLEST_WOMEN, _SHORTEST_MEN = 172, 174
_SPREAD, _FEWEST_HEIGHTS = 6.5, 5
_ADULT = 20  # Boys are short too.
# Men's clubs may have these too, as Western Sydney W. has.
_OFTEN_WOMEN = re.compile(r"\b(w|lfc)\b")


def gender_in_cell(cell: str) -> str:
    return "women" if describe(cell).gender == "women" or fold(cell) in ("f", "w") else "men"


def shown_gender(rows: pl.DataFrame, names: list[str]) -> pl.Series:
    """For each row, what the table's `names`, its competition or its players show. Null if nothing does."""
    facts = [rows[name].to_list() for name in ("team", "height", "age")]
    if len(set(competitions := rows["competition"].to_list())) == 1:
        by_players = {competitions[0]: _of_players(*facts)}
    else:
        members = defaultdict(list)
        for name, player in zip(competitions, zip(*facts, strict=True), strict=True):
            members[name].append(player)
        by_players = {name: _of_players(*zip(*players, strict=True)) for name, players in members.items()}
    found = first_known(
        each(rows["competition"], lambda name: "women" if describe(name).gender == "women" else None),
        pl.Series(list(map(by_players.get, competitions)), dtype=pl.String),
    )
    if any(describe(name).gender == "women" for name in names):
        return otherwise(found.clear(len(found)), "women")
    return found


def _of_players(teams: Sequence[str], heights: Sequence[float], ages: Sequence[int]) -> str | None:
    heights, ages = list(filter(None, heights)), list(filter(None, ages))
    if len(heights) >= _FEWEST_HEIGHTS:
        mean, margin = sum(heights) / len(heights), 2 * _SPREAD / len(heights) ** 0.5
        if mean >= _SHORTEST_MEN and mean - margin > _TALLEST_WOMEN:
            return "men"
        # A search for wingers finds short men, so only a list of whole squads counts.
        are_squads = len(teams) >= 8 * len(set(teams)) and len(teams) >= 30
        if mean <= _TALLEST_WOMEN and mean + margin < _SHORTEST_MEN and are_squads:
            return "women" if ages and median(ages) >= _ADULT else _of_clubs(teams)
    return _of_clubs(teams)


def _of_clubs(teams: Sequence[str]) -> str | None:
    sizes = Counter(map(fold, filter(None, teams)))
    marked = sum(size for team, size in sizes.items() if _OFTEN_WOMEN.search(team))
    return "women" if marked > 0.3 * sizes.total() or any(map(WOMEN.search, sizes)) else None
