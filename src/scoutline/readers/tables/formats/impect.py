"""
Impect's players, from its API or its portal.

Playing time is a share of whole matches, and each count is a mean for one whole match. The API gives a
player a row for each position that he played.
"""

import re

import polars as pl

from scoutline.readers.grids import Grid
from scoutline.readers.sources import Source
from scoutline.readers.tables.fields import Fields, field_rules
from scoutline.readers.tables.formats.base import Format, Given, rewritten, summed_over_positions
from scoutline.readers.tables.layout import IGNORE, Column, ColumnRule, Layout, name_key, rules_of
from scoutline.readers.tables.mapping import own_key

_RULES = rules_of("""
matchShare=nineties; playDuration=minutes; leg=foot; playerCountry=nation; birthplace=;
Goals=goals/90; Assists=assists/90; Total Shots|SHOT_AT_GOAL_NUMBER=shots/90; Shot xG|Shot-based xG=xg/90;
Total Shots on Target|SHOT_AT_GOAL_NUMBER_ON_TARGET=shots_on_target/90; Expected Goal Assists=xag/90;
Successful Passes=passes_completed/90; Total Touches=touches/90; Number of Fouls=fouls/90;
Number of Fouls Won=fouls_won/90; Number of Aerial Duels=aerials/90; Won Aerial Duels=aerials_won/90;
Lost Aerial Duels=aerials_lost/90; Ball Win Number=recoveries/90; Yellow Card=yellow_cards/90;
Red Card=red_cards/90
""")
_KPI_NUMBER = re.compile(r" ?[(（]\d+[)）]$")
_IS_NO_COUNT = re.compile(r"score|ratio|pct|rank|average|mean|impect")


class Impect(Format):
    provider, name, source, credit = "impect", "Impect", "impect", "Data: Impect."

    def recognise(self, grid: Grid, columns: list[Column], given: Given) -> Layout | None:
        names = {column: _KPI_NUMBER.sub("", column.name) for column in columns}
        keys = {column: name_key(name) for column, name in names.items()}
        if "matchshare" not in keys.values():
            return None
        rules = {column: IGNORE for column in columns if keys[column].endswith("id")}
        rules |= field_rules(columns) | {c: _RULES[key] for c, key in keys.items() if key in _RULES}
        for column in columns:
            has_numbers = column.name and grid.numbers(column.index, strict=False).sum()
            if column not in rules and has_numbers:
                form = "average" if _IS_NO_COUNT.search(keys[column]) else "per90"
                rules[column] = ColumnRule(form, own_key(names[column]))
            elif rules.get(column) == ColumnRule("matches") and not has_numbers:
                rules[column] = IGNORE  # Some downloads fill it with zeros.
        return Layout(rules)

    def cleaned(self, grid: Grid, layout: Layout) -> Grid:
        """`playDuration` is in seconds. A position such as `DEFENSE_MIDFIELD` means a defensive one."""
        cells = {
            column: (grid.numbers(column.index, strict=False) / 60).round().cast(pl.Int64).cast(pl.String)
            for column in layout.columns("minutes")
            if name_key(column.name) == "playduration"
        }
        for column in layout.columns("position"):
            cells[column] = grid.text(column.index).str.replace_all("(?i)defense_", "defensive ")
        return rewritten(grid, cells)

    def converted(self, rows: pl.DataFrame, fields: Fields) -> pl.DataFrame:
        """With stoppage time, a whole match is more than 90 minutes."""
        keys = {fields.layout.rules[column].key for column in fields.layout.columns("per90")}
        share = (90 * fields.number("nineties") / rows["minutes"]).fill_nan(1).fill_null(1)
        return rows.with_columns(pl.col(key) * share for key in keys & set(rows.columns))

    def competition(self, grid: Grid, source: Source) -> str | None:
        return self.league_named(grid, source)

    def finish(self, rows: pl.DataFrame, fields: Fields) -> pl.DataFrame:
        return summed_over_positions(rows, fields.layout)
