"""Where a table's rows belong: their competition, gender and season, and the day on which they were saved."""

import re
from dataclasses import dataclass, field
from datetime import date, timedelta

import numpy as np
import polars as pl

from scoutline.domain.competitions import CALENDAR_YEAR, describe, home_country
from scoutline.domain.nations import is_nation
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import UNDATED, season_start
from scoutline.domain.series import distinct, each, first_known, otherwise, repeated, with_series
from scoutline.domain.text import fold
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import Source
from scoutline.readers.tables import genders, periods
from scoutline.readers.tables.fields import Fields
from scoutline.readers.tables.formats.base import Format
from scoutline.readers.tables.layout import Layout

_ENOUGH_PLAYERS, _OLDEST = 30, 100
_DAY = np.timedelta64(1, "D")
_FEWEST_CONTRACTS, _WHOLE_SEASON_MATCHES = 10, 26
_STAYING = 0.75  # While a season runs, more of its players than this are still at their clubs.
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
    from_options: set[str] = field(default_factory=set)  # `season` or `competition`, if an option gave it.
    gender_is_unclear: bool = False  # Only the other files, or the user, can tell.
    is_partial: bool = False  # The list ends early, so it says nothing of the players whom it lacks.
    season_of_the_ages: str | None = None


def label_rows(table: PlayerTable, fields: Fields, source: Source, options: ImportOptions) -> None:
    _add_competition(table, fields, source, options)
    _add_gender(table, fields, source)
    _add_season(table, fields, source, options)
    is_present = table.format.tells_the_present
    day, height = _day_of_export(table.rows) if is_present else None, table.rows.height
    table.rows = with_series(
        table.rows, is_present=repeated(is_present, height, pl.Boolean), as_of=repeated(day, height, pl.Date)
    )


def _add_competition(table: PlayerTable, fields: Fields, source: Source, options: ImportOptions) -> None:
    """The table's own, else a league that its name gives, else the option, else its name."""
    stated = fields.each("competition", periods.competition_name)
    named = None if stated.count() else table.format.competition(fields.grid, source)
    names_another = named and describe(named).is_recognised and named != options.competition
    if options.competition and stated.has_nulls() and not names_another:
        stated = otherwise(stated, options.competition)
        table.from_options.add("competition")
    competition = stated
    if not stated.count():
        if (own := table.format.competitions(table.rows, named)) is not None:
            # That is where the clubs play today, so any table that names their league knows better.
            competition = otherwise(own, named or None)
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


def _add_gender(table: PlayerTable, fields: Fields, source: Source) -> None:
    """The table's own, else what its names or its players show. Else men, until the import knows better."""
    rows = table.rows
    names = [fields.grid.title, source.name, *periods.folders_of(source.label)]
    shown = first_known(fields.each("gender", genders.gender_in_cell), genders.shown_gender(rows, names))
    by_name = each(rows["competition"], lambda name: describe(name).gender)
    if not shown.count() and rows["competition"].n_unique() == 1:
        # The women's Serie A has the men's name, and a file need not tell them apart.
        told = describe(rows["competition"][0] or "")
        is_named_by_provider = fields.read("competition").count() and told.gender
        is_shared = told.has_womens_namesake and "men" not in fold(rows["competition"][0]).split()
        table.gender_is_unclear = not is_named_by_provider and (not told.gender or is_shared)
    known = first_known(shown, by_name)
    table.rows = with_series(rows, gender=otherwise(known, "men"), gender_assumed=known.is_null())


def _add_season(table: PlayerTable, fields: Fields, source: Source, options: ImportOptions) -> None:
    """The table's own, else its name's, else the option, else what its folder or its ages give away."""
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
    if seasons.has_nulls():
        clue, season = _season_by_clues(table, fields, source, options.season)
        if season == options.season:
            table.from_options.add("season")
        elif clue:
            text = "season {season} from {clue} (change it with {option:season})"
            table.assumed.append(Notice("assumed_season", text, season=season, clue=clue))
        if year := _calendar_year(table.rows, season):
            text = "season {year}, because the league plays within one calendar year"
            table.assumed.append(Notice("calendar_year", text, year=year))
        seasons = otherwise(seasons, year or season)
    table.rows = with_series(table.rows, season=seasons)


def _calendar_year(rows: pl.DataFrame, season: str) -> str | None:
    """Which year a table labelled `2025/26` is of, if its league has no such seasons."""
    if "/" not in season or rows["competition"].n_unique() > 1 or not (name := rows["competition"][0]):
        return None
    first = int(season[:4])
    country = home_country(name, rows["nation"].drop_nulls().to_list(), rows["team"].n_unique())
    if describe(name, country, rows["gender"][0], first + 1).calendar != CALENDAR_YEAR:
        return None
    contracts, clubs_now = rows["contract_until"].drop_nulls(), rows["current_team"]
    if len(contracts) >= _FEWEST_CONTRACTS and clubs_now.count():
        # A contract that has ended is not listed, and every winter many players change club.
        was_saved_in_first = int((contracts.dt.year() <= first).sum()) > len(contracts) / 20
        is_first = was_saved_in_first or int((clubs_now == rows["team"]).sum()) < _STAYING * clubs_now.count()
    else:
        is_first = bool((rows["matches"] >= _WHOLE_SEASON_MATCHES).any())
    return str(first if is_first or first >= date.today().year else first + 1)


def _season_by_clues(
    table: PlayerTable, fields: Fields, source: Source, given: str | None
) -> tuple[str, str]:
    """The clue, and the season. `given` is the user's, and stands in for the folders."""
    grid, folders = fields.grid, [] if given else periods.folders_of(source.label)
    titles = " ".join([grid.title, *(cell for row in grid.above for cell in row)])
    texts = [("its name", source.name), ("its title", titles), *(("its folder's name", f) for f in folders)]
    spans = [(clue, found) for clue, text in texts if (found := periods.season_in(text))]
    if spans and spans[0][0] != "its folder's name":
        return spans[0]
    if given:
        spans = [("", given)]
    elif not table.format.tells_the_present and (
        by_ages := periods.season_from_ages(table.rows["birth_year"], fields.cells("age"))
    ):
        spans.append(("the players' ages", by_ages))
    # A folder such as `Downloads 2024` says nothing of the season.
    dated = [f for f in folders if re.fullmatch(r"(?i)(season\W?)?\d{4}", f) or describe(f).is_recognised]
    texts = [("its name", source.name), ("its title", grid.title), *(("its folder's name", f) for f in dated)]
    for clue, text in texts:
        if year := periods.year_in(text):
            league = describe(table.rows["competition"][0] or "", year=int(year))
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
