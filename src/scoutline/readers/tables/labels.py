"""Where a table's rows belong: their competition, gender and season, and the day on which they were saved."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from statistics import median

import numpy as np
import polars as pl

from scoutline.domain.competitions import CALENDAR_YEAR, describe
from scoutline.domain.nations import is_nation
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import UNDATED, season_start
from scoutline.domain.series import distinct, each, first_known, otherwise, repeated, with_series
from scoutline.domain.text import fold
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import Source
from scoutline.readers.tables import periods
from scoutline.readers.tables.fields import Fields
from scoutline.readers.tables.formats.base import Format
from scoutline.readers.tables.layout import Layout

_ENOUGH_PLAYERS, _OLDEST = 30, 100
_DAY = np.timedelta64(1, "D")
# Median heights in centimetres. Women's leagues lie about 168, and men's from 173 to 185.
_WOMEN_UP_TO, _MEN_FROM = 170, 175
_WOMENS_CLUB = re.compile(r"(?i)\b(women|ladies|wfc|lfc|frauen|femenino|feminino|féminines?|femminile|w)\b")
# Expired contracts are not listed, so the first to end lie some months after the export.
_BEFORE_FIRST_EXPIRY = timedelta(days=150)


@dataclass
class PlayerTable:
    label: str
    format: Format
    layout: Layout
    rows: pl.DataFrame
    assumed: list[Notice] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def label_rows(table: PlayerTable, fields: Fields, source: Source, options: ImportOptions) -> None:
    _add_competition(table, fields, source, options)
    _add_gender(table, fields, source, options)
    _add_season(table, fields, source, options)
    is_present = table.format.tells_the_present
    day, height = _day_of_export(table.rows) if is_present else None, table.rows.height
    table.rows = with_series(
        table.rows, is_present=repeated(is_present, height, pl.Boolean), as_of=repeated(day, height, pl.Date)
    )


def _add_competition(table: PlayerTable, fields: Fields, source: Source, options: ImportOptions) -> None:
    """The table's own, else the option, else its name."""
    stated = fields.each("competition", periods.competition_name)
    if options.competition:
        stated = otherwise(stated, options.competition)
    competition = stated
    if not stated.count():
        named = table.format.competition(fields.grid, source)
        if (own := table.format.competitions(table.rows, named)) is not None:
            competition, stated = otherwise(own, named or None), own
            text = "each club's competition from its present players (change it with {option:competition})"
            table.assumed.append(Notice("assumed_competitions", text))
        elif named:
            competition = otherwise(stated, named)
            # Files called `defenders` and `left-footers` may hold the same rows. A league and a cup do not.
            stated = competition if describe(named).is_recognised else stated
            text = "competition '{name}' from its name (change it with {option:competition})"
            table.assumed.append(Notice("assumed_competition", text, name=named))
    teams = distinct(table.rows["team"])
    between_nations = not stated.count() and len(teams) >= 8 and all(map(is_nation, teams))
    tournament = each(competition, lambda name: describe(name).tournament, pl.Boolean)
    table.rows = with_series(
        table.rows,
        competition=competition,
        competition_stated=stated.is_not_null(),
        tournament=otherwise(tournament, False) | between_nations,
    )


def _add_gender(table: PlayerTable, fields: Fields, source: Source, options: ImportOptions) -> None:
    """The table's own, else the option, else what its names or its players' heights give away."""
    rows = table.rows
    gender = fields.each("gender", _gender)
    names = [fields.grid.title, source.name, *periods.folders_of(source.label)[:1]]
    if said := options.gender or (
        "women" if any(describe(name).gender == "women" for name in names) else None
    ):
        gender = otherwise(gender, said)
    by_name = each(rows["competition"], lambda name: describe(name).gender)
    competitions, members = rows["competition"].to_list(), defaultdict(list)
    for name, *facts in zip(
        competitions, *(rows[f].to_list() for f in ("team", "height", "age")), strict=True
    ):
        members[name].append(facts)
    by_players = {name: _gender_of_players(*zip(*men, strict=True)) for name, men in members.items()}
    # The women's Serie A has the men's name, so its players speak before its name does.
    known = first_known(gender, pl.Series(list(map(by_players.get, competitions)), dtype=pl.String), by_name)
    table.rows = with_series(rows, gender=otherwise(known, "men"), gender_assumed=known.is_null())


def _gender_of_players(teams: Sequence[str], heights: Sequence[float], ages: Sequence[int]) -> str | None:
    sizes = Counter(filter(None, teams))
    if sum(size for team, size in sizes.items() if _WOMENS_CLUB.search(team)) > 0.3 * sizes.total():
        return "women"
    heights, ages = list(filter(None, heights)), list(filter(None, ages))
    if len(heights) < _ENOUGH_PLAYERS:
        return None
    height = median(heights)
    # Boys are short too.
    if height <= _WOMEN_UP_TO and ages and median(ages) >= 20:
        return "women"
    return "men" if height >= _MEN_FROM else None


def _gender(cell: str) -> str:
    return "women" if describe(cell).gender == "women" or fold(cell) in ("f", "w") else "men"


def _add_season(table: PlayerTable, fields: Fields, source: Source, options: ImportOptions) -> None:
    """The table's own, else the option, else what its names or its ages give away."""
    role = "season_end" if fields.cells("season_end") else "season"
    seasons = periods.read_seasons(
        fields.read(role),
        table.rows["competition"],
        role == "season_end",
        table.format.has_season_codes,
        table.label,
    )
    own = None if seasons.count() else table.format.seasons(fields, source)
    if own is not None and own.count() and (not options.season or own.n_unique() > 1):
        seasons = own
        table.assumed.append(Notice("assumed_edition", "the season from the game's edition"))
    season = options.season
    if not season and seasons.has_nulls():
        clue, season = _season_by_clues(table, fields, source)
        if clue:
            text = "season {season} from {clue} (change it with {option:season})"
            table.assumed.append(Notice("assumed_season", text, season=season, clue=clue))
    table.rows = with_series(table.rows, season=otherwise(seasons, season or UNDATED))


def _season_by_clues(table: PlayerTable, fields: Fields, source: Source) -> tuple[str, str]:
    grid, folders = fields.grid, periods.folders_of(source.label)
    titles = " ".join([grid.title, *(cell for row in grid.above for cell in row)])
    texts = [("its name", source.name), ("its title", titles), *(("its folder's name", f) for f in folders)]
    spans = [(clue, found) for clue, text in texts if (found := periods.season_in(text))]
    if spans and spans[0][0] != "its folder's name":
        return spans[0]
    if not table.format.tells_the_present and (
        by_ages := periods.season_from_ages(table.rows["birth_year"], fields.cells("age"))
    ):
        spans.append(("the players' ages", by_ages))
    # A folder such as `Downloads 2024` says nothing of the season.
    dated = [f for f in folders if re.fullmatch(r"(?i)(season\W?)?\d{4}", f) or describe(f).is_recognised]
    texts = [("its name", source.name), ("its title", grid.title), *(("its folder's name", f) for f in dated)]
    for clue, text in texts:
        if year := periods.year_in(text):
            league = describe(table.rows["competition"][0] or "")
            # A winter league's 2023 is one of two seasons, and another clue may say which.
            fits = [s for s in spans if int(year) - int(s[1][:4]) in (0, 1)]
            is_whole = league.calendar == CALENDAR_YEAR or table.rows["tournament"].all()
            return fits[0] if fits and not is_whole else (clue, year)
    return spans[0] if spans else ("", UNDATED)


def _day_of_export(rows: pl.DataFrame) -> date | None:
    """The last birthday that the ages have counted. Without dates of birth, an estimate from contracts."""
    born, ages = rows["birth_date"].to_numpy(), rows["age"].to_numpy()
    known = ~np.isnat(born) & (ages > 0) & (ages < _OLDEST)
    months = born[known].astype("datetime64[M]")
    days = np.sort(
        months + 12 * ages[known].astype(int) + (born[known] - months).astype(int).clip(0, 27) * _DAY
    )
    if len(days) >= _ENOUGH_PLAYERS:
        # Not the very last: one date may be mistyped.
        return min(days[-2], days[len(days) // 2] + 250 * _DAY).item()  # type: ignore[no-any-return]
    ends = rows["contract_until"].drop_nulls().sort()
    if ends.is_empty():
        return None
    day: date = ends[len(ends) // 15] - _BEFORE_FIRST_EXPIRY
    season = rows["season"].max()
    return min(max(day, season_start(str(season)) or day), date.today())
