"""Where a table's rows belong: their competition, gender and season, and the day on which they were saved."""

import re
from dataclasses import dataclass, field
from datetime import date, timedelta

import polars as pl

from scoutline.domain.competitions import CALENDAR_YEAR, describe
from scoutline.domain.nations import is_nation
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import UNDATED, season_start
from scoutline.domain.text import fold
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import Source
from scoutline.readers.tables import periods
from scoutline.readers.tables.fields import Fields, each
from scoutline.readers.tables.formats.base import Format
from scoutline.readers.tables.layout import Layout

_ENOUGH_PLAYERS = 30
# Median heights in centimetres. Women's leagues lie about 168, and men's from 173 to 185.
_WOMEN_UP_TO, _MEN_FROM = 170, 175
_WOMENS_CLUB = r"(?i)\b(women|ladies|wfc|lfc|frauen|femenino|feminino|féminines?|femminile|w)\b"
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
    table.rows = table.rows.with_columns(
        is_present=is_present, as_of=pl.lit(_day_of_export(table.rows) if is_present else None, pl.Date)
    )


def _add_competition(table: PlayerTable, fields: Fields, source: Source, options: ImportOptions) -> None:
    """The table's own, else the option, else its name."""
    stated = fields.read("competition", lambda cells: each(cells, periods.competition_name))
    if options.competition:
        stated = stated.fill_null(options.competition)
    competition = stated
    if not stated.count():
        named = table.format.competition(fields.grid, source)
        if (own := table.format.competitions(table.rows, named)) is not None:
            competition, stated = own.fill_null(named or pl.lit(None)), own
            text = "each club's competition from its present players (change it with {option:competition})"
            table.assumed.append(Notice("assumed_competitions", text))
        elif named:
            competition = stated.fill_null(named)
            # Files called `defenders` and `left-footers` may hold the same rows. A league and a cup do not.
            stated = competition if describe(named).is_recognised else stated
            text = "competition '{name}' from its name (change it with {option:competition})"
            table.assumed.append(Notice("assumed_competition", text, name=named))
    teams = table.rows["team"].drop_nulls().unique()
    between_nations = not stated.count() and len(teams) >= 8 and all(map(is_nation, teams))
    tournament = each(competition, lambda name: describe(name).tournament, pl.Boolean)
    table.rows = table.rows.with_columns(
        competition=competition,
        competition_stated=stated.is_not_null(),
        tournament=tournament.fill_null(False) | between_nations,
    )


def _add_gender(table: PlayerTable, fields: Fields, source: Source, options: ImportOptions) -> None:
    """The table's own, else the option, else what its names or its players' heights give away."""
    rows = table.rows
    gender = fields.read("gender", lambda cells: each(cells, _gender))
    names = [fields.grid.title, source.name, *periods.folders_of(source.label)[:1]]
    if said := options.gender or (
        "women" if any(describe(name).gender == "women" for name in names) else None
    ):
        gender = gender.fill_null(said)
    by_name = each(rows["competition"], lambda name: describe(name).gender)
    height = pl.col("height").filter(pl.col("height") > 0)
    by_players = (
        pl.when(pl.col("team").str.contains(_WOMENS_CLUB).mean() > 0.3)
        .then(pl.lit("women"))
        .when(height.count() < _ENOUGH_PLAYERS)
        .then(None)
        # Boys are short too.
        .when((height.median() <= _WOMEN_UP_TO) & (pl.col("age").median() >= 20))
        .then(pl.lit("women"))
        .when(height.median() >= _MEN_FROM)
        .then(pl.lit("men"))
    )
    # The women's Serie A has the men's name, so its players speak before its name does.
    known = rows.select(pl.coalesce(gender, by_players.over("competition"), by_name)).to_series()
    table.rows = rows.with_columns(gender=known.fill_null("men"), gender_assumed=known.is_null())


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
    table.rows = table.rows.with_columns(season=seasons.fill_null(season or UNDATED))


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
    born, age = pl.col("birth_date"), pl.col("age")
    birthdays = pl.date(born.dt.year() + age, born.dt.month(), born.dt.day().clip(1, 28)).filter(age > 0)
    days = rows.select(birthdays.drop_nulls().sort()).to_series()
    if len(days) >= _ENOUGH_PLAYERS:
        # Not the very last: one date may be mistyped.
        return min(days[-2], days[len(days) // 2] + timedelta(days=250))  # type: ignore[no-any-return]
    ends = rows["contract_until"].drop_nulls().sort()
    if ends.is_empty():
        return None
    day: date = ends[len(ends) // 15] - _BEFORE_FIRST_EXPIRY
    season = rows["season"].max()
    return min(max(day, season_start(str(season)) or day), date.today())
