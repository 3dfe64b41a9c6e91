"""Thresholds such as `crosses>=3`, or `crosses>=p70` for a percentile."""

import operator
import re
from dataclasses import dataclass
from typing import Any

import polars as pl

from scoutline.data.players import Players
from scoutline.data.view import View
from scoutline.domain.columns import OFFERED, Column
from scoutline.domain.currency import current
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.positions import PEER_GROUP
from scoutline.domain.text import fold, in_a_sentence

_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_THRESHOLD = re.compile(r"(.+?)\s*(>=|<=|>|<)\s*([pP]?)(-?\d*[.,]?\d+)\s*%?")


@dataclass(frozen=True)
class Threshold:
    name: str
    text: str
    tested: pl.Series  # For each profile: the figure, or its percentile.
    sign: str
    limit: float
    is_percentile: bool

    def holds(self, figures: Any) -> Any:
        return _COMPARISONS[self.sign](figures, self.limit)

    @property
    def direction(self) -> int:
        return 1 if ">" in self.sign else -1


def column_named(data: View, name: str) -> Column:
    """A declared column or a metric, by its key or its label."""
    if found := next((c for c in OFFERED.values() if fold(name) in (fold(c.key), fold(c.label))), None):
        return found
    metric = data.catalogue.known_in(data.full_profiles.columns).find(name)
    return Column(metric.key, metric.label, better=metric.better, unit="per 90" * (metric.kind == "count"))


def parse_threshold(players: Players, text: str) -> Threshold:
    found = _THRESHOLD.fullmatch(text.strip())
    column = found and column_named(players.data, found[1])
    if not found or not column or (column.source and not column.is_number):
        words = "{option:where} '{text}' is not a threshold. Write it as 'crosses>=3' or 'pass_pct>85'."
        raise InputError(Notice("option", words, text=text))
    _, sign, is_percentile, number = found.groups()
    tested, limit = players.column(column.key), float(number.replace(",", "."))
    if is_percentile:
        tested = _percentile(players.data, tested)
    elif column.form == "money":
        limit *= current().euros_for(current().code)
    elif column.form == "share" and limit > 1:
        limit /= 100
    text = f"{in_a_sentence(column.label)} {sign} {'percentile ' * bool(is_percentile)}{number}"
    return Threshold(column.key, text, tested, sign, limit, bool(is_percentile))


def _percentile(data: View, figures: pl.Series) -> pl.Series:
    """Among the regulars of his position, league and season."""
    value = pl.col("figure")
    enough = pl.col("season").replace_strict(data.regular_minutes, default=0.0)
    job = pl.col("position").replace_strict(PEER_GROUP, default=None)
    is_peer = (pl.col("minutes") >= enough).fill_null(True) & value.is_not_null()
    order = value.filter(is_peer).sort()
    share = 50 * (order.search_sorted(value, "left") + order.search_sorted(value, "right")) / is_peer.sum()
    among = pl.when(value.is_not_null()).then(share.over("competition", "season", job).fill_nan(None))
    return data.profiles.with_columns(figure=figures).select(among).to_series()
