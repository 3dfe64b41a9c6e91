"""Which season and competition a table is of."""

import re
from pathlib import PurePosixPath

import polars as pl

from scoutline.domain.competitions import CALENDAR_YEAR, describe
from scoutline.domain.errors import InputError
from scoutline.domain.seasons import parse_season, spanning
from scoutline.domain.series import otherwise
from scoutline.domain.text import fold

_BIG_FIVE = {
    "Premier League": ("eng",),
    "La Liga": ("es", "esp"),
    "Serie A": ("it", "ita"),
    "Bundesliga": ("de", "ger"),
    "Ligue 1": ("fr", "fra"),
}
_SPAN = re.compile(
    r"(?<!\d)(?:19|20)?(\d\d)\s?[-_/–]\s?(?:19|20)?(\d\d)(?![-_/.]\d\d(?!\d)|\d)"
    # `24 25`, `2024 2025` or `2425`. 2021 is a year.
    r"|(?<![a-zA-Z\d])(?:(?!2021)(\d\d)[ .]?(\d\d)|20(\d\d)[ .]?20(\d\d))(?![-_/.]\d\d(?!\d)|\d)"
)
_YEAR = re.compile(r"(?<!\d)(?<!\d\d-)(20\d\d)(?![-_.]?\d)")
_MONTHS = "january february march april may june july august september october november december"
_MONTH = "(?:" + "|".join(f"{month}|{month[:3]}" for month in _MONTHS.split()) + ")"
# The day on which a file was saved, or the number of its copy, is neither its season nor its league.
_SAVED = re.compile(
    rf"(?i)(?:\d{{1,2}}[ _-]?)?(?<![a-z]){_MONTH}[ _-]?(?:\d{{1,2}},?[ _-])?20\d\d(?![-_/]?\d)"
    r"|20\d\d[-_.]\d\d[-_.]\d\d(?!\d)|(?<!\d)\d\d?[-_.]\d\d?[-_.]20\d\d|\(\d+\)"
)
_ENOUGH_PLAYERS = 40


def competition_name(text: str) -> str:
    """`ENG-Premier League` and `eng Premier League` are the Premier League. Another country's is not."""
    found = re.fullmatch(
        r"(?:([A-Z]{3})-|([a-z]{2,3}) (?=[A-Z\d])|\d\. (?=Premier|La Liga|Serie A|Ligue 1))(.+)", text
    )
    if not found:
        return text
    country, name = (found[1] or found[2] or "").lower(), found[3]
    return (
        f"{name} ({country.upper()})" if country and country not in _BIG_FIVE.get(name, (country,)) else name
    )


def league_named_in(text: str) -> str | None:
    squeezed = fold(text).replace(" ", "")
    named = [league for league in _BIG_FIVE if fold(league).replace(" ", "") in squeezed]
    return named[0] if len(named) == 1 and describe(text).gender != "women" else None


def name_without_season(name: str) -> str:
    name = _SPAN.sub(lambda found: "" if _season_of(found) else found[0], _SAVED.sub("", name))
    return " ".join(_YEAR.sub("", name).replace("()", "").split()).strip(" _-,")


def folders_of(path: str) -> list[str]:
    """The two nearest. Those above are the user's own affair."""
    return [folder.name for folder in PurePosixPath(path).parents[:2]]


def _season_of(span: re.Match[str]) -> str | None:
    start, end = filter(None, span.groups())
    return spanning(_full_year(start)) if _spans(start, end) else None


def _spans(start: str, end: str) -> bool:
    return (int(start) + 1) % 100 == int(end)


def _full_year(two_digits: str) -> int:
    return int(two_digits) + (2000 if int(two_digits) < 70 else 1900)


def season_in(text: str) -> str | None:
    """A season written as two years, in a file's name or a title."""
    return next(filter(None, map(_season_of, _SPAN.finditer(_SAVED.sub("", text)))), None)


def year_in(text: str) -> str | None:
    return found[1] if (found := _YEAR.search(_SAVED.sub("", text))) else None


def _runs_in_one_year(competition: str, cell: str) -> bool:
    """`cell` is a year, or a code such as 2324."""
    told = describe(competition, year=_full_year(cell[2:4]) if cell[:4].isdigit() and cell[3:] else None)
    return told.tournament or told.calendar == CALENDAR_YEAR


def read_season(text: str, competition: str, is_end_year: bool, has_codes: bool) -> str:
    """A season's cell. Where `has_codes`, 2021 is 2020/21 for a club, as 1819 is 2018/19."""
    text = text.removesuffix(".0")
    in_one_year = _runs_in_one_year(competition, text)
    if not re.fullmatch(r"\d{4}", text):
        return season_in(text) or parse_season(text)
    if is_end_year:
        return text if in_one_year else spanning(int(text) - 1)
    if _spans(text[:2], text[2:]) and (text != "2021" or (has_codes and not in_one_year)):
        return str(_full_year(text[:2])) if in_one_year else spanning(_full_year(text[:2]))
    return text


def understat_season(text: str, is_soccerdata: bool) -> str:
    """Understat names a season by the year in which it began. soccerdata writes 2024/25 as 2425."""
    if not (found := re.fullmatch(r"(\d\d)(\d\d)(?:[.,]0)?", text)):
        return text
    is_code = int(found[1]) + 1 == int(found[2]) and (is_soccerdata or found[1] != "20")
    return spanning(2000 + int(found[1]) if is_code else int(found[1] + found[2]))


def read_seasons(
    cells: pl.Series, competitions: pl.Series, is_end_year: bool, uses_codes: bool, where: str
) -> pl.Series:
    if not cells.count():
        return cells
    pairs = list(zip(cells.to_list(), otherwise(competitions, "").to_list(), strict=True))
    kinds = [(cell, name) for cell, name in dict.fromkeys(pairs) if cell is not None]
    years = {
        cell for cell, name in kinds if re.fullmatch(r"\d{4}", cell) and not _runs_in_one_year(name, cell)
    }
    has_codes = all(_spans(year[:2], year[2:]) for year in years) and (uses_codes or len(years) > 1)
    try:
        seasons = {(cell, name): read_season(cell, name, is_end_year, has_codes) for cell, name in kinds}
    except InputError as error:
        raise InputError(f"{where}: {error}") from error
    return pl.Series("season", list(map(seasons.get, pairs)), pl.String)


def season_from_ages(birth_years: pl.Series, ages: list[pl.Series]) -> str | None:
    """
    FBref gives ages as years and days while a season runs, which dates the table.
    Afterwards it gives them as on 1 August, when most players have had that year's birthday.
    """
    for cells in ages:
        parts = cells.str.extract_groups(r"^(\d\d)-(\d{3})$").struct
        if (
            len(moments := (birth_years + parts[0].cast(float) + parts[1].cast(float) / 365).drop_nulls())
            >= 10
        ):
            # For a man born on 1 January the sum is the day of saving, and for all others it is earlier.
            return spanning(int((moments.quantile(0.99) or 0) - 7 / 12))
    for cells in ages:
        if len(years := (birth_years + cells.cast(float, strict=False)).drop_nulls()) >= _ENOUGH_PLAYERS:
            latest = int(years.quantile(0.95) or 0)
            had, not_yet = (int((years == year).sum()) / len(years) for year in (latest, latest - 1))
            if 0.45 < had < 0.85 and had + not_yet > 0.95:
                return spanning(latest)
    return None
