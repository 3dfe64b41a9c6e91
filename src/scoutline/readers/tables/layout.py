"""A table's columns, and the rules that say what each of them holds. A format is a list of rules."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import Literal, NamedTuple

import polars as pl

from scoutline.domain.currency import Currency
from scoutline.domain.metrics import METRICS, Metric
from scoutline.domain.text import fold
from scoutline.readers.grids import Grid, Row

# How a metric's numbers are written.
COUNTED = ("total", "per90", "per_match")
FORMS = (*COUNTED, "percent", "average")
_NO_NAME = re.compile(r"Unnamed: ?\d+(_level_\d)?[ _]?")


@dataclass(frozen=True)
class ColumnRule:
    role: str  # A field such as `player`, one of FORMS, `ignore`, or blank for a form to work out.
    key: str = ""  # The metric, for one of FORMS.
    factor: float = 1.0  # To our unit.


IGNORE = ColumnRule("ignore")


class Column(NamedTuple):
    index: int  # type: ignore[assignment]
    name: str
    group: str  # The header above it, if there are two.
    label: str  # Unique in its table: as messages and mapping files name it.


@dataclass(frozen=True)
class Layout:
    rules: dict[Column, ColumnRule]  # A column without a rule is not understood.
    kind: Literal["tables", "attributes"] = "tables"
    metrics: dict[str, Metric] = field(default_factory=dict)  # Those that only this table has.
    unsure: tuple[Column, ...] = ()  # Their names can mean several things, and nothing said which.
    unordered_positions: bool = False  # A player's positions are not listed by importance.
    currency: Currency = field(default_factory=Currency)  # Of the amounts that have no sign.

    def metric(self, key: str) -> Metric:
        return self.metrics[key] if key in self.metrics else METRICS[key]

    def columns(self, role: str) -> list[Column]:
        return self._by_role.get(role, [])

    @cached_property
    def _by_role(self) -> dict[str, list[Column]]:
        by_role: dict[str, list[Column]] = {}
        for column, rule in self.rules.items():
            by_role.setdefault(rule.role, []).append(column)
        return by_role


@cache
def name_key(name: str) -> str:
    """`Cmp%`, `Cmp_percent` and `cmp pct` all give `cmppct`."""
    for sign, word in {"%": " pct ", "+": " plus ", "/": " per "}.items():
        name = name.replace(sign, word)
    words = fold(re.sub("[↓↑▼▲]", "", name)).split()
    return "".join("pct" if word == "percent" else word for word in words if word != "minus")


@cache
def without_copy_number(name: str) -> str:
    """Programs tell a repeated header apart as `Gls.1`, `Gls_2`, `Gls...12` or `Gls_duplicated_0`."""
    return re.sub(r"(\.+\d+|_\d|_duplicated_\d+|_[xy]| \(\d\))$", "", name)


def metric_rule(key: str, per90: bool = False, factor: float = 1.0) -> ColumnRule:
    metric = METRICS[key]
    if metric.kind == "count":
        return ColumnRule("per90" if per90 else "total", key, factor)
    return ColumnRule("percent" if metric.unit == "%" else "average", key, factor)


def rules_of(entries: str) -> dict[str, ColumnRule]:
    """From `G|Gls=goals; Sh90=shots/90; KP=key_passes/match; Rk=`: rules by their headers' `name_key`."""
    rules: dict[str, ColumnRule] = {}
    for names, _, target in (entry.strip().rpartition("=") for entry in entries.split(";")):
        key, _, per = target.partition("/")
        rule = metric_rule(key, per90=per == "90") if key in METRICS else ColumnRule(key or "ignore")
        rules |= dict.fromkeys(
            map(name_key, names.split("|")), ColumnRule("per_match", key) if per == "match" else rule
        )
    return rules


def named_columns(grid: Grid) -> tuple[Grid, list[Column]]:
    """The columns of a header of up to three rows, and the grid without those rows."""
    below = []
    for row in grid.cells.head(2).iter_rows():
        cells = [cell for cell in row if cell]
        # A further row of the header has no numbers, and names columns that have only a group so far.
        if any(re.fullmatch(r"[-+\d.,]+", cell) and cell != "-9999" for cell in cells):
            break
        grouped = [
            not name or name == left for name, left in zip(grid.header, ("", *grid.header), strict=False)
        ]
        if (row[0] and grid.header[0]) or not any(
            cell and fits for cell, fits in zip(row, grouped, strict=True)
        ):
            break
        below.append(tuple(cell or "" for cell in row))
    above = [row for row in grid.above[-2:] if _is_group_row(row)]
    stacks = _stacked(*above, grid.header, *below)
    if below:
        grid = grid.only(grid.row_numbers > grid.row_numbers[len(below) - 1])
    unused = tuple(n for n, stack in enumerate(stacks) if not stack and not grid.cells.to_series(n).count())
    columns = _columns(stacks, unused)
    header = dict.fromkeys(range(grid.cells.width), "") | {column.index: column.label for column in columns}
    return replace(grid, header=tuple(header.values())), list(columns)


@lru_cache(maxsize=64)
def _stacked(*rows: Row) -> tuple[Row, ...]:
    """For each column, what the rows of the header say of it."""
    return tuple(
        tuple(text for cell in stack if (text := " ".join(_NO_NAME.sub("", cell).split())))
        for stack in zip(*rows, strict=True)
    )


@lru_cache(maxsize=64)
def _columns(stacks: tuple[Row, ...], unused: tuple[int, ...]) -> tuple[Column, ...]:
    names = Counter(stack[-1] for stack in stacks if stack)
    labels: Counter[str] = Counter()
    columns = []
    for index, stack in enumerate(stacks):
        if index not in unused:
            group, name = ["", "", *stack][-2:]
            label = (f"{group} {name}".strip() if names[name] > 1 else name) or f"column {index + 1}"
            labels[label] += 1
            columns.append(Column(index, name, group, label + (f" ({labels[label]})" * (labels[label] > 1))))
    return tuple(columns)


def _is_group_row(row: tuple[str, ...]) -> bool:
    """A title starts in the first cell and is short."""
    return not _NO_NAME.sub("", row[0]) or sum(map(bool, row)) > max(3, len(row) / 3)


def is_running_number(cells: pl.Series) -> bool:
    """1, 2, 3 and so on, in any order: a row number, not an id or a metric."""
    numbers = cells.cast(pl.Float64, strict=False).drop_nulls()
    return (
        len(numbers) > 2
        and 0 <= numbers.to_numpy().min() <= numbers.to_numpy().max() <= 1.1 * len(numbers)
        and numbers.n_unique() == len(numbers)
        and (numbers % 1 == 0).all()
    )
