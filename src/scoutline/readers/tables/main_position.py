"""A player's main position, from a list that is not in order of importance."""

from itertools import pairwise

import numpy as np
import polars as pl

from scoutline.domain.positions import MIRROR, PEER_GROUP, SIDELESS
from scoutline.readers.tables.layout import Layout
from scoutline.readers.tables.positions import names_sides

_BACK_TO_FRONT = ["GK", "CB", "DF", "FB", "RB", "LB", "DM", "CM", "MF", "AM", "W", "RW", "LW", "FW", "ST"]
_ENOUGH_LISTS, _ENOUGH_PEERS = 12, 5
_HALF_TRUSTED_MINUTES = 450
_COST_OF_AN_END = 0.5  # Against the squared distance: a man's usual place tends to lie between his others.


def is_unordered(cells: pl.Series, positions: pl.Series) -> bool:
    """Whether a table's lists all follow the alphabet or the pitch, as no lists by importance would."""
    if any(map(names_sides, cells.drop_nulls().unique())):
        return True
    lists = [text.split(",") for text in positions.drop_nulls() if "," in text]
    pairs = [pair for listed in lists for pair in pairwise(listed)]
    return len(lists) >= _ENOUGH_LISTS and (
        all(first < second for first, second in pairs)
        or all(_depth(first) <= _depth(second) for first, second in pairs)
    )


def with_main_position(rows: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    """Of those listed, first comes the one whose players' numbers are most like his."""
    lists: list[list[str]] = [text.split(",") if text else [] for text in rows["positions"]]
    groups = [list(dict.fromkeys(PEER_GROUP[p] for p in sorted(listed, key=_depth))) for listed in lists]
    scores = _scores(rows, layout)
    minutes = rows["minutes"].fill_null(_HALF_TRUSTED_MINUTES).clip(1).to_numpy()
    trust = minutes / (minutes + _HALF_TRUSTED_MINUTES)
    centres = {}
    for group in {group for own_groups in groups for group in own_groups}:
        # Those who play nowhere else say most about a position.
        weights = trust * np.array(
            [(group in own_groups) / max(len(own_groups), 1) ** 3 for own_groups in groups]
        )
        centres[group] = weights @ scores / (weights.sum() + 1 / _ENOUGH_PEERS)
    ordered = []
    for row, (listed, own_groups) in enumerate(zip(lists, groups, strict=True)):
        costs = {
            group: trust[row] * ((scores[row] - centres[group]) ** 2).sum()
            + _COST_OF_AN_END * abs(place - (len(own_groups) - 1) / 2)
            for place, group in enumerate(own_groups)
        }
        listed = sorted(listed, key=lambda position: costs[PEER_GROUP[position]])
        if listed and MIRROR.get(listed[0]) in listed:
            listed.insert(0, SIDELESS[listed[0]])  # The numbers do not tell left from right.
        ordered.append(",".join(dict.fromkeys(listed)) or None)
    return rows.with_columns(positions=pl.Series(ordered, dtype=pl.String))


def _depth(position: str) -> int:
    return _BACK_TO_FRONT.index({"LB": "RB", "LW": "RW"}.get(position, position))


def _scores(rows: pl.DataFrame, layout: Layout) -> np.ndarray:
    """Standard scores of the metrics of style, with 0 for what is unknown."""
    keys = dict.fromkeys(rule.key for rule in layout.rules.values() if rule.key in rows.columns)
    metrics = [metric for metric in map(layout.metric, keys) if metric.style]
    values = (m.comparable().clip(0).sqrt() if m.kind == "count" else m.comparable() for m in metrics)
    scores = rows.with_columns(
        ((v - v.mean()) / v.std()).fill_nan(0).fill_null(0).clip(-3, 3) for v in values
    )
    return scores.select(pl.zeros(rows.height), *(m.key for m in metrics)).to_numpy()
