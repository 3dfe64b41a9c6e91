"""What an analyst should check after an import."""

import operator
import re

import polars as pl

from scoutline.domain.metrics import Catalogue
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
_LONGEST_MATCH = 135
_INITIAL = re.compile(r"(?:\S+ )?(\w)")
_WHO = pl.format("{} ({})", "player", pl.concat_str("team", "season", separator=", ", ignore_nulls=True))


def without_impossible_facts(rows: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """An age of 230 or -90 minutes is unknown. An age of 0 is a blank, and needs no word."""
    warnings: list[str] = []
    for fact, (low, high) in _PLAUSIBLE.items():
        if (values := rows[fact]).count() and (values.min() < low or values.max() > high):  # type: ignore[operator]
            wrong = (values < low) | (values > high)
            odd = zip(values.filter(wrong).to_list(), rows["player"].filter(wrong).to_list(), strict=True)
            rows = with_series(rows, **{fact: values.set(wrong, None)})
            if named := [f"{value} for {player}" for value, player in odd if value]:
                text = "impossible {fact}, left unknown: {examples}."
                if fact == "value" and not rows[fact].count():
                    text += " If these are millions, call the column 'Market value (m)'."
                warnings.append(Notice("impossible_fact", text, fact=fact, examples=listed(named, 3)))
    return rows, warnings


def looks_cut_off(rows: pl.DataFrame) -> list[str]:
    """FBref lists players by surname. A long list that ends early in the alphabet was cut."""
    found = map(_INITIAL.match, filter(None, rows["player"].to_list()))
    initials = [initial[1].upper() for initial in found if initial]
    if len(initials) < 50:
        return []
    thirds = [sorted(initials[len(initials) * part // 3 :][:15])[7] for part in range(3)]
    last = sorted(initials[-15:])[7]
    in_order = sum(map(operator.le, initials, initials[1:])) > 0.85 * len(initials)
    if in_order and thirds[0] <= "B" and thirds == sorted(thirds) and thirds[0] < last < "R":
        return [f"it is in alphabetical order and stops at {last}, so it may have been cut off."]
    return []


def audit(stints: pl.DataFrame, catalogue: Catalogue) -> list[str]:
    """`stints` have the facts, the metrics, and the `tables` that each came from."""
    metrics = [m for m in catalogue if m.kind != "ratio" and m.key in stints.columns]
    return [
        *_blank_rows(stints, [m.key for m in metrics if m.group != "goalkeeping"]),
        *_contradictions(stints, catalogue),
    ]


def _blank_rows(stints: pl.DataFrame, keys: list[str]) -> list[str]:
    """Rows that lack much of what the other rows of their league have."""
    if not keys:
        return []
    league = ["season", "competition", pl.col("positions").eq_missing("GK")]
    stints = stints.with_columns(league=pl.col("stint").min().over(league))
    usual = stints.group_by("league").agg(pl.col(keys).count() >= pl.len() / 2)
    usual = stints.select("league").join(usual, on="league", maintain_order="left")
    blanks = pl.sum_horizontal(pl.col(key).is_null() & usual[key] for key in keys)
    expected = usual.select(keys).sum_horizontal()
    found = stints.filter(blanks > expected / 3).sort(
        "minutes", descending=True, nulls_last=True, maintain_order=True
    )
    if found.is_empty():
        return []
    return [
        f"{plural(found.height, 'row is', 'rows are')} full of blanks: "
        f"{listed(found.select(_WHO).to_series().to_list(), 5)}. A blank is unknown, not 0, and they are "
        "compared on what is known."
    ]


def _contradictions(stints: pl.DataFrame, catalogue: Catalogue) -> list[str]:
    limits = {
        f"more {m.label.lower()} than {catalogue[m.part_of].label.lower()}": pl.col(m.key)
        > 1.1 * pl.col(m.part_of) + 2
        for m in catalogue
        if {m.key, m.part_of} <= set(stints.columns)
    }
    limits["more minutes than his matches allow"] = pl.col("minutes") > _LONGEST_MATCH * pl.col("matches")
    broken = stints.select(**limits)
    found = [
        f"{fault} for {listed(stints.filter(rows).select(_WHO).to_series().to_list(), 2)}"
        for fault in limits
        if (rows := broken[fault]).any()
    ]
    return [f"Impossible values, kept as the file has them: {'; '.join(found[:2])}."] if found else []


def out_of_step(stints: pl.DataFrame) -> list[str]:
    if stints.is_empty():
        return []
    gap = (pl.col("minutes") - pl.col("other_minutes")).abs()
    worst = stints.sort(gap, "key", descending=True).with_columns(who=_WHO).row(0, named=True)
    return [
        f"Tables disagree on the minutes of {plural(stints.height, 'player')}, as those saved on different "
        f"dates do: {worst['who']} has {worst['minutes']:,.0f} in one and {worst['other_minutes']:,.0f} in "
        "another. Each count is taken over its own table's minutes, so rates per 90 are right and totals "
        "are scaled."
    ]
