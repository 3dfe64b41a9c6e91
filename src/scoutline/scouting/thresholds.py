"""Thresholds such as `crosses>=3`, or `crosses>=p70` for a percentile."""

import operator
import re
from dataclasses import dataclass

import polars as pl

from scoutline.data.view import View
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.positions import PEER_GROUP

_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_THRESHOLD = re.compile(r"(.+?)\s*(>=|<=|>|<)\s*([pP]?)(-?\d*[.,]?\d+)\s*%?")
_PLAIN_NUMBERS = ("level", "height", "weight", "matches")


@dataclass(frozen=True)
class Threshold:
    name: str
    text: str
    value: pl.Expr
    tested: pl.Expr  # The value, or its percentile.
    test: pl.Expr
    merit: pl.Expr  # Higher the further he clears it.


def parse_threshold(data: View, text: str) -> Threshold:
    found = _THRESHOLD.fullmatch(text.strip())
    if not found:
        words = "{option:where} '{text}' is not a threshold. Write it as 'crosses>=3' or 'pass_pct>85'."
        raise InputError(Notice("option", words, text=text))
    name, sign, is_percentile, number = found.groups()
    if name.lower() in _PLAIN_NUMBERS and name.lower() in data.full_profiles.columns:
        name = label = name.lower()
        value = pl.col(name)
    else:
        metric = data.catalogue.known_in(data.full_profiles.columns).find(name)
        name, label, value = metric.key, metric.label.lower(), metric.comparable()
    tested = _percentile(data, value) if is_percentile else value
    test = _COMPARISONS[sign](tested, float(number.replace(",", ".")))
    text = f"{label} {sign} {'percentile ' * bool(is_percentile)}{number}"
    return Threshold(name, text, value, tested, test, value if ">" in sign else -value)


def _percentile(data: View, value: pl.Expr) -> pl.Expr:
    """Among the regulars of his position, league and season."""
    enough = pl.col("season").replace_strict(data.regular_minutes, default=0.0)
    job = pl.col("position").replace_strict(PEER_GROUP, default=None)
    is_peer = (pl.col("minutes") >= enough).fill_null(True) & value.is_not_null()
    order = value.filter(is_peer).sort()
    share = 50 * (order.search_sorted(value, "left") + order.search_sorted(value, "right")) / is_peer.sum()
    return pl.when(value.is_not_null()).then(share.over("competition", "season", job).fill_nan(None))
