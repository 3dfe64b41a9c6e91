"""What is wrong with a table's cells and rows, in words for the user."""

import operator
import re
from typing import NamedTuple

import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.notices import Notice
from scoutline.domain.series import with_series
from scoutline.domain.text import listed, plural

_PLAUSIBLE = {
    "age": (14, 55),
    "height": (140, 220),
    "weight": (40, 130),
    "minutes": (0, 100_000),
    "matches": (0, 1500),
    "value": (1000, 1e9),
}
_MISTYPED_SHARE = 0.05
_INITIAL = re.compile(r"(?:\S+ )?(\w)")


class Fault(NamedTuple):
    """Cells of one column that had to be left unknown."""

    what: str
    cells: pl.Series
    rows: Array


def about_faults(faults: list[Fault], row_numbers: pl.Series, rows: range) -> list[str]:
    """One warning for each kind of fault in those rows."""
    found: dict[str, list[tuple[int, str]]] = {}
    for what, cells, places in faults:
        if len(own := places[(places >= rows.start) & (places < rows.stop)]):
            first = int(own[0])
            example = f"'{cells[first][:20]}' under {cells.name} in row {row_numbers[first]:,}"
            found.setdefault(what, []).append((len(own), example))
    return [
        Notice(
            "faulty_cells",
            "{count} {fault}, and left unknown: {examples}.",
            count=plural(sum(count for count, _ in columns), "cell is", "cells are"),
            fault=what,
            examples=listed([example for _, example in columns], 3),
        )
        for what, columns in found.items()
    ]


def without_impossible_facts(rows: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """An age of 230 or -90 minutes is unknown. An age of 0 is a blank, and needs no word."""
    warnings: list[str] = []
    for fact, (low, high) in _PLAUSIBLE.items():
        if (values := rows[fact]).count() and (values.min() < low or values.max() > high):  # type: ignore[operator]
            wrong = (values < low) | (values > high)
            odd = zip(values.filter(wrong).to_list(), rows["player"].filter(wrong).to_list(), strict=True)
            text = "impossible {fact}, left unknown: {examples}."
            if fact == "value" and wrong.sum() > max(_MISTYPED_SHARE * values.count(), values.count() > 5):
                wrong = values.is_not_null()
                text = (
                    "the prices are in another unit than their header says, so all are left unknown: "
                    "{examples}. If they are millions, call the column 'Market value (m)'."
                )
            rows = with_series(rows, **{fact: values.set(wrong, None)})
            if named := [f"{value:,.10g} for {player}" for value, player in odd if value]:
                warnings.append(Notice("impossible_fact", text, fact=fact, examples=listed(named, 3)))
    return rows, warnings


def looks_cut_off(names: pl.Series) -> list[str]:
    """Many sites list players by surname. A long list that ends early in the alphabet was cut."""

    def initials(names: pl.Series) -> list[str]:
        return [found[1].upper() for found in map(_INITIAL.match, filter(None, names.to_list())) if found]

    if len(names) < 50 or sum(letter <= "B" for letter in initials(names[:15])) < 8:
        return []
    letters = initials(names)
    in_order = sum(map(operator.le, letters, letters[1:])) > 0.85 * len(letters)
    last = sorted(letters[-15:])[7]
    if in_order and letters[0] < last < "R":
        return [f"it is in alphabetical order and stops at {last}, so it may have been cut off."]
    return []
