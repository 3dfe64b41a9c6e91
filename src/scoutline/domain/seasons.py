"""Seasons are text: `2017/18`, or `2018` for a calendar year or a tournament."""

import re
from datetime import date
from typing import TYPE_CHECKING

from scoutline.domain.errors import InputError

if TYPE_CHECKING:
    import polars as pl

# For a table that names no season, imported without one.
UNDATED = "undated"

_SEASON = re.compile(r"((?:18|19|20|21)\d\d)(?:\s*[-/–_]\s*(\d{2}|\d{4}))?")


def spanning(start_year: int) -> str:
    return f"{start_year}/{(start_year + 1) % 100:02d}"


def parse_season(text: str) -> str:
    """The printed form of `2017/18`, `2017-18`, `2017/2018` or `2018`."""
    text = text.strip()
    if text.lower() == UNDATED:
        return UNDATED
    if found := _SEASON.fullmatch("20" + text if re.fullmatch(r"[0-4]\d[-/]\d\d", text) else text):
        start, end = found.groups()
        if end is None:
            return start
        if str(int(start) + 1).endswith(end):
            return spanning(int(start))
    raise InputError(f"'{text}' is not a season. Write it as 2017/18, 2017-18, 2017/2018 or 2018.")


def season_of(first_match: date, last_match: date) -> str:
    """The season of a league's matches between two dates. Half a year is taken as half a winter season."""
    if first_match.year < last_match.year or first_match.month >= 7:
        return spanning(first_match.year if first_match.month >= 7 else last_match.year - 1)
    return spanning(last_match.year - 1) if last_match.month <= 6 else str(last_match.year)


def first_year(season: str) -> int | None:
    return None if season == UNDATED else int(season[:4])


def season_start(season: str) -> date | None:
    return None if season == UNDATED else date(int(season[:4]), 7 if "/" in season else 1, 1)


def season_end(season: str) -> date | None:
    if season == UNDATED:
        return None
    return date(int(season[:4]) + 1, 6, 30) if "/" in season else date(int(season), 12, 31)


def season_order(season: str) -> date:
    """A key that sorts seasons by time."""
    return season_end(season) or date.min


def ended_by(seasons: "pl.Series", day: date) -> "pl.Series":
    """Which of the seasons were over on that day."""
    return seasons.is_in([season for season in seasons.drop_nulls().unique() if season_order(season) <= day])


def dated(season: str) -> str:
    """The season as a reader should see it: nothing, if the data named none."""
    return "" if season == UNDATED else season
