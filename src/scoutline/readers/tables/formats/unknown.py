"""A table of no known layout: work out from names and numbers what each column holds, or ask."""

import polars as pl

from scoutline.domain.currency import SIGN
from scoutline.domain.metrics import METRICS
from scoutline.readers.grids import Grid
from scoutline.readers.tables.fields import Fields
from scoutline.readers.tables.formats.base import Format, Given
from scoutline.readers.tables.formats.fbref import sole_meaning
from scoutline.readers.tables.guessing import names, units
from scoutline.readers.tables.guessing.people import people_rules
from scoutline.readers.tables.layout import COUNTED, IGNORE, Column, ColumnRule, Layout, metric_rule
from scoutline.readers.tables.main_position import is_unordered
from scoutline.readers.tables.totals import rival_columns

_ENOUGH_ROWS = 8


class Unknown(Format):
    provider, name, source, credit = "table", "custom", "custom", "Data: your own table."
    known = False

    def recognise(self, grid: Grid, columns: list[Column], given: Given) -> Layout:
        """The layout's `unsure` columns are those that the user has to confirm."""
        typed = {column: rule.key for column, rule in given.items() if not rule.role}
        rest = [column for column in columns if column not in typed]
        rules, unsure = people_rules(grid, rest, {c: rule for c, rule in given.items() if rule.role})
        fields = Fields(grid, Layout(rules))
        people = fields.frame()
        rules |= dict.fromkeys(names.repeats([c for c in rest if c not in rules]), IGNORE)
        found = {
            c: values for c in rest if c not in rules and (values := _measures(grid, c, people)) is not None
        }
        keys = names.metrics_named(list(found), sole_meaning)
        keys |= {column: key for column, key in typed.items() if key in METRICS}
        found |= {column: grid.numbers(column.index, strict=False) for column in typed}
        forms = {c: "percent" if _has_percent_signs(grid, c) else names.form_named(c) for c in found}
        if people["minutes"].count():
            counts = {column: key for column, key in keys.items() if METRICS[key].kind == "count"}
            numbers = [
                units.Numbers(found[c].to_numpy(), forms[c], counts.get(c, ""), names.is_a_length(c))
                for c in found
            ]
            played = (people[time].cast(pl.Float64).to_numpy() for time in ("minutes", "matches"))
            verdicts = units.verdicts(numbers, *played)
        else:
            verdicts = [units.Verdict("percent" if forms[c] == "percent" else "average") for c in found]
        for column, verdict in zip(found, verdicts, strict=True):
            key = keys.get(column, "")
            suits = key and (METRICS[key].kind == "count") == (verdict.form in COUNTED)
            rules[column] = ColumnRule(verdict.form, key if suits else "")
            is_sure = verdict.is_sure
            if column in typed and not key:
                rules[column] = ColumnRule(verdict.form, typed[column])
            elif column in typed and not (suits and METRICS[key].kind == "count"):
                rules[column], is_sure = metric_rule(key), METRICS[key].kind != "count"
            unsure += [] if is_sure else [column]
        for one, other in rival_columns(grid, Layout(rules), people):
            if one not in given and other not in given:
                rules[other] = ColumnRule(rules[other].role)
                unsure += [column for column in (one, other) if column not in unsure]
        return Layout(
            {column: rules.get(column, IGNORE) for column in columns},
            unsure=tuple(unsure),
            unordered_positions=is_unordered(fields.read("position"), people["positions"]),
        )


def _has_percent_signs(grid: Grid, column: Column) -> bool:
    return grid.text(column.index).str.ends_with("%").any()


def _measures(grid: Grid, column: Column, people: pl.DataFrame) -> pl.Series | None:
    """None for a column of words, money, years, ids or matches."""
    cells, values = grid.text(column.index), grid.numbers(column.index, strict=False)
    if not values.count() or values.count() < 0.8 * cells.count() or names.is_no_measure(column):
        return None
    if any(map(SIGN.search, cells.drop_nulls().head(20))):
        return None
    if (
        not (values % 1 == 0).all()
        or values.count() < _ENOUGH_ROWS
        or names.metrics_named([column], sole_meaning)
    ):
        return values
    value, minutes = pl.col("value"), pl.col("minutes")
    follows_minutes = pl.corr(value, minutes).fill_nan(0).fill_null(0)
    are_all_different = value.n_unique() == pl.len()
    tests = (
        value.is_between(1950, 2050).all(),
        are_all_different & (value.max() - value.min() < 1.1 * pl.len()),  # Ranks, or ids in a row.
        are_all_different & (value.min() > 20_000) & (follows_minutes < 0.5),  # Ids.
        (value % 1000 == 0).all() & (value.max() > 0),  # Prices.
        # Starts, or another count of matches.
        (follows_minutes > 0.95)
        & (minutes.sum() / value.sum()).is_between(70, 110)
        & ((value - minutes / 90).abs().max() < 8),
        # Squad numbers: nobody shares his with a team-mate, though many at other clubs have it.
        value.is_between(1, 99).all()
        & (pl.struct("team", "value").n_unique() == pl.len())
        & (pl.len() > 14 * pl.col("team").n_unique())
        & (pl.col("team").count() > 0)
        & (follows_minutes < 0.2)
        & (value.median() < 30),
    )
    rows = people.select("minutes", "team", value=values).drop_nulls("value")
    return None if rows.select(pl.any_horizontal(tests)).item() else values
