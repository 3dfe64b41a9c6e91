"""What an analyst should check after an import."""

import polars as pl

from scoutline.domain.metrics import Catalogue
from scoutline.domain.text import listed, plural

_LONGEST_MATCH = 135
_NAMING = ["stint", "player", "team", "season", "minutes"]
_WHO = pl.format("{} ({})", "player", pl.concat_str("team", "season", separator=", ", ignore_nulls=True))


def audit(stints: pl.DataFrame, catalogue: Catalogue) -> list[str]:
    """`stints` have their number in `stint`, the facts and the metrics."""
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
    found = stints[_NAMING].filter(stints.select(blanks > expected / 3).to_series())
    found = found.sort("minutes", "stint", descending=[True, False], nulls_last=True)
    if found.is_empty():
        return []
    return [
        f"{plural(found.height, 'row is', 'rows are')} full of blanks: "
        f"{listed(_named(found), 5)}. A blank is unknown, not 0, and they are "
        "compared on what is known."
    ]


def _named(stints: pl.DataFrame) -> list[str]:
    return stints.select(_WHO).to_series().to_list()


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
        f"{fault} for {listed(_named(stints[_NAMING].filter(rows).sort('stint')), 2)}"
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
