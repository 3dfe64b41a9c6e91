"""The last steps of reading a table: rows that count nothing or count twice go, and what was odd is said."""

from datetime import date, timedelta

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import season_end, season_start
from scoutline.domain.series import distinct, in_one_spelling, with_series
from scoutline.domain.text import listed, plural
from scoutline.readers.tables import checks, periods
from scoutline.readers.tables.fields import Fields
from scoutline.readers.tables.labels import PlayerTable
from scoutline.readers.tables.layout import Column, name_key
from scoutline.readers.tables.main_position import with_main_position

MAX_NAMESAKES = 200
_NAMES_A_MATCH = {"matchid", "gameid", "fixtureid", "eventid", "matchdate", "fixture", "opponent"}
_LONGEST_MATCH, _SIDE = 135, 11
_ENOUGH_BIRTHDAYS = 100
_LEEWAY = timedelta(days=120)


class NotPlayersError(InputError):
    """A sound table that does not list players' seasons. Beside others that do, it is passed over."""


def tidy(table: PlayerTable, fields: Fields, columns: list[Column]) -> None:
    layout = table.layout
    ends_early = [*table.format.ends_early(table.rows), *checks.looks_cut_off(table.rows["player"])]
    table.is_partial = bool(ends_early)
    table.warnings += [*table.format.remarks(table.rows), *ends_early, *_about_columns(table, columns)]
    if not table.format.tells_the_present and not fields.cells("season") + fields.cells("season_end"):
        table.season_of_the_ages = periods.season_from_ages(table.rows["birth_year"], fields.cells("age"))
    rows = table.rows
    if not table.format.stacks:  # Nobody types those.
        rows = with_series(rows, **{name: in_one_spelling(rows[name])[0] for name in ("team", "competition")})
    rows = table.format.finish(rows, fields)
    _refuse_one_match(table.label, rows, columns)
    if layout.unordered_positions:
        rows = with_main_position(rows, layout)
    if rows["matches"].min() == 0:
        rows = rows.filter((pl.col("matches") != 0).fill_null(True) | (pl.col("minutes") > 0))
    keys = (rule.key for rule in layout.rules.values() if rule.key not in ("", "starts"))
    if all(layout.metric(key).group == "goalkeeping" for key in keys):
        # A keepers' table lists the outfield men who went in goal, with their minutes there alone.
        rows = rows.filter(pl.col("positions").str.contains("GK").fill_null(True))
    table.rows, impossible = checks.without_impossible_facts(_without_repeats(table, rows))
    table.warnings += impossible


def _about_columns(table: PlayerTable, columns: list[Column]) -> list[str]:
    layout, warnings = table.layout, list[str]()
    if unmapped := [column.label for column in columns if column not in layout.rules and column.name]:
        text = "{count} not mapped to a metric and left out: {columns}. To keep one, use {option:mapping}."
        count = plural(len(unmapped), "column is", "columns are")
        warnings.append(Notice("unmapped_columns", text, count=count, columns=listed(unmapped)))
    if table.format.known and layout.unsure:
        unsure = [f"{column.label} as {layout.rules[column].key}" for column in layout.unsure]
        text = "{name} has several columns of these names. Taken: {taken}. {option:mapping} can change that."
        warnings.append(Notice("unsure_columns", text, name=table.format.name, taken=listed(unsure)))
    return warnings


def contradicting_ages(table: PlayerTable) -> str | None:
    """When the players had the ages that the table gives them, if that rules its season out."""
    rows, seasons = table.rows, distinct(table.rows["season"])
    if len(seasons) != 1 or not (start := season_start(*seasons)) or not (end := season_end(*seasons)):
        return None
    if table.format.tells_the_present:
        day: date | None = rows["as_of"][0] if rows["birth_date"].count() else None
        return f"{day:%B %Y}" if day and day < start - _LEEWAY else None
    if not (shown := table.season_of_the_ages):
        return None
    # Outside FBref, an old season's table may give today's ages.
    is_later = (season_start(shown) or start) > end and table.format.has_ages_of_the_season
    # In a short table nobody may have a birthday early in the year, which makes it look older.
    slack = timedelta(days=366 * (rows.height < _ENOUGH_BIRTHDAYS))
    return shown if is_later or (season_end(shown) or end) + slack <= start else None


def _refuse_one_match(label: str, rows: pl.DataFrame, columns: list[Column]) -> None:
    if rows["matches"].count() or (rows["minutes"] > _LONGEST_MATCH).any():
        return
    are_line_ups = rows["minutes"].count() >= _SIDE and rows["team"].n_unique() <= 2
    if are_line_ups or any(name_key(column.name) in _NAMES_A_MATCH for column in columns):
        raise NotPlayersError(
            f"{label}: it is a table of matches, not of seasons. Add them up to one row for each player, "
            "club and season, with a column Matches."
        )


def _without_repeats(table: PlayerTable, rows: pl.DataFrame) -> pl.DataFrame:
    who = ["player", "team", "season", "competition", "source_id"]
    spare_names = rows.height - rows["player"].n_unique()
    if spare_names and rows[who].hash_rows().n_unique() < rows.height:
        telling = table.format.telling_columns
        # With nothing but a name to go by, only rows that agree on everything are one man's.
        same = [*who, *telling] if telling and any(rows[n].count() for n in (*telling, "source_id")) else None
        kept = rows.unique(same, keep="first", maintain_order=True)
        if repeats := rows.height - kept.height:
            count = plural(repeats, "row repeats", "rows repeat")
            table.warnings.append(Notice("repeated_rows", "{count} another, and counted once.", count=count))
        rows = kept
        if rows.height > max(2 * rows.n_unique(who), 10):
            raise NotPlayersError(
                f"{table.label}: it has many rows for each player, as a table of matches does. "
                "Add them up to one row for each player, club and season."
            )
    if (
        spare_names >= MAX_NAMESAKES
        and (rows.group_by("player", "season").len()["len"] > MAX_NAMESAKES).any()
    ):
        raise NotPlayersError(
            f"{table.label}: more than {MAX_NAMESAKES} rows share a name. Is that the player column?"
        )
    return rows
