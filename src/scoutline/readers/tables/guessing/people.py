"""Which columns of an unknown table say who a player is, and how much he played."""

import re

import polars as pl

from scoutline.domain.series import each
from scoutline.domain.text import fold
from scoutline.readers.grids import Grid
from scoutline.readers.tables.fields import RANGE_ENDS, Fields, field_rules
from scoutline.readers.tables.layout import Column, ColumnRule, Layout, is_running_number, name_key
from scoutline.readers.tables.money import money_role
from scoutline.readers.tables.positions import read_positions

Rules = dict[Column, ColumnRule]
_LONGEST_MATCH = 135
_MOST_MINUTES, _MOST_MATCHES = 7000, 80
_FEWEST_ROWS = 8
_NUMERIC = ("minutes", "minutes_per_match", "matches", "nineties", "age")
_NOT_A_PLAYERS = re.compile("team|club|league|comp|agent|coach|nation|country")


def people_rules(grid: Grid, columns: list[Column], given: Rules) -> tuple[Rules, list[Column]]:
    """The rules, and the columns among them that are only a guess."""
    taken = {rule.role for rule in given.values()}
    named = {column: _as_its_cells_allow(grid, column, rule) for column, rule in field_rules(columns).items()}
    rules = {column: rule for column, rule in named.items() if rule and rule.role not in taken}
    if any(name_key(column.name) in ("club", "clubname") for column in rules):
        # Beside a club, a squad is its first team or a youth side.
        rules = {c: rule for c, rule in rules.items() if name_key(c.name) not in ("squad", "team")}
    rules = with_player_column(grid, columns, rules | given)

    def lacks(*roles: str) -> bool:
        return not any(rule.role in roles for rule in rules.values())

    def free() -> list[Column]:
        return [column for column in columns if column not in rules and grid.text(column.index).count()]

    for column in free():
        cells = grid.text(column.index).drop_nulls()
        if lacks("position") and _are_positions(cells, 0.9) and cells.n_unique() > 2:
            rules[column] = ColumnRule("position")
        elif (role := money_role(column.name)) and _is_money(grid, column):
            is_an_end = any(re.search(end, column.name) for end in RANGE_ENDS)
            if lacks(role) or is_an_end:
                rules[column] = ColumnRule(role)
    guessed = []
    if lacks("minutes", "nineties", "minutes_per_match") and (found := _like_minutes(grid, free())):
        rules[found] = ColumnRule("minutes")
        guessed.append(found)
    people = Fields(grid, Layout(rules)).frame()
    if lacks("matches") and (found := _like_matches(grid, free(), people["minutes"])):
        rules[found] = ColumnRule("matches")
    elif _are_for_one_match(people):
        means = [c for c, rule in rules.items() if rule.role == "minutes" and c not in given]
        rules |= dict.fromkeys(means, ColumnRule("minutes_per_match"))
    return rules, guessed


def with_player_column(grid: Grid, columns: list[Column], rules: Rules) -> Rules:
    """If there is none yet: one whose header speaks of a name or a player, and whose cells mostly differ."""
    if any(rule.role in ("player", "full_name", "last_name") for rule in rules.values()):
        return rules
    for column in columns:
        cells, header = grid.text(column.index).drop_nulls(), fold(column.name)
        if (
            column not in rules
            and re.search("name|player|spieler|jugador|joueur|giocatore|jogador", header)
            and not _NOT_A_PLAYERS.search(header)
            and cells.n_unique() > 0.5 * len(cells)
            and cells.str.contains(r"^\p{L}").sum() > 0.9 * len(cells)
        ):
            return rules | {column: ColumnRule("player")}
    return rules


def _as_its_cells_allow(grid: Grid, column: Column, rule: ColumnRule) -> ColumnRule | None:
    """`Time` is minutes to Understat and a team to a Brazilian. `Pos` may be a rank, and `Year` a birth."""
    cells = grid.text(column.index).drop_nulls()
    if cells.is_empty():
        return rule
    has_digits = cells.str.contains(r"\d").sum() > len(cells) / 2
    if rule.role in _NUMERIC and not has_digits:
        return ColumnRule("team") if name_key(column.name) == "time" else None
    if rule.role == "position" and not _are_positions(cells, 0.3):
        return None if has_digits else rule
    if rule.role == "season" and name_key(column.name) == "year" and cells.n_unique() > 8:
        return ColumnRule("born") if (grid.numbers(column.index, strict=False) < 2012).all() else rule
    return None if rule.role == "id" and is_running_number(cells) else rule


def _are_positions(cells: pl.Series, share: float) -> bool:
    return each(cells, read_positions).count() >= share * len(cells)


def _is_money(grid: Grid, column: Column) -> bool:
    """`Possession value` is none."""
    has_units = grid.text(column.index).str.contains(r"(?i)[€£$]|\d ?[km]\b").any()
    is_named = re.search(r"market|transfer|asking|wage|salar", fold(column.name))
    return bool(has_units or is_named or (grid.numbers(column.index, strict=False) > 10_000).any())


def _whole(grid: Grid, columns: list[Column]) -> dict[Column, pl.Series]:
    numbers = {column: grid.numbers(column.index, strict=False) for column in columns}
    return {
        column: values
        for column, values in numbers.items()
        if values.count() >= max(_FEWEST_ROWS, 0.9 * len(values))
        and ((values % 1 == 0) & (values >= 0)).all()
    }


def _like_minutes(grid: Grid, columns: list[Column]) -> Column | None:
    sizes = {}
    for column, values in _whole(grid, columns).items():
        most, mean, spread = (
            values.to_frame("v").select(pl.max("v"), mean=pl.mean("v"), sd=pl.std("v")).row(0)
        )
        if 400 < most <= _MOST_MINUTES and spread > 0.1 * mean and not is_running_number(values):
            sizes[column] = mean * (10 if "min" in fold(column.name) else 1)
    return max(sizes, key=lambda column: sizes[column], default=None)


def _like_matches(grid: Grid, columns: list[Column], minutes: pl.Series) -> Column | None:
    """Nothing else goes into every man's minutes between a few and some ninety times."""
    for column, values in _whole(grid, columns).items():
        rows = pl.DataFrame({"matches": values, "minutes": minutes}).filter(pl.col("minutes") > 0)
        length = pl.col("minutes") / pl.col("matches")
        fits = (length.max() <= _LONGEST_MATCH) & length.quantile(0.9).is_between(75, 102)
        is_his = not _NOT_A_PLAYERS.search(fold(column.name))
        if (
            is_his
            and rows.height >= _FEWEST_ROWS
            and rows.select(fits & (pl.max("matches") <= _MOST_MATCHES)).item()
        ):
            return column
    return None


def _are_for_one_match(people: pl.DataFrame) -> bool:
    """Men of ten matches and eighty minutes have played eighty minutes a match."""
    fits = (pl.max("minutes") <= _LONGEST_MATCH) & (pl.max("matches") >= 5) & (pl.median("minutes") > 30)
    return bool(people.select(fits).item())
