"""What a metric is, and how it adds up."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.text import fold, listed

GROUPS = (
    "shooting",
    "passing",
    "progression",
    "creation",
    "carrying",
    "involvement",
    "duels",
    "defending",
    "set-pieces",
    "discipline",
    "goalkeeping",
    "physical",
    "other",
)


@dataclass(frozen=True)
class Metric:
    """
    A `count` is stored as a total, adds up, and is shown per 90 minutes.
    A `ratio` is never stored: it is rebuilt as `scale * numerator / denominator` from two counts.
    A `mean` is stored and shown as it is, and averaged by minutes: a rating, or a rate with unknown parts.
    """

    key: str
    label: str
    group: str
    description: str
    kind: Literal["count", "ratio", "mean"] = "count"
    unit: str = ""
    better: Literal[1, 0, -1] = 1  # More is better, neither, or less is better.
    numerator: str = ""
    denominator: str = ""
    scale: float = 1.0
    part_of: str = ""  # The count that this one can never exceed.
    style: bool = True  # False for what says nothing of how he plays: results, playing time, reputation.
    shown: bool = True  # False for a total that is only there to build a ratio.

    @property
    def stored(self) -> tuple[str, ...]:
        """The profile columns that it needs."""
        return (self.numerator, self.denominator) if self.kind == "ratio" else (self.key,)

    def total(self) -> pl.Expr:
        """Its value over a whole profile."""
        if self.kind != "ratio":
            return pl.col(self.key)
        below = pl.col(self.denominator)
        return pl.when(below > 0).then(self.scale * pl.col(self.numerator) / below).alias(self.key)

    def comparable(self) -> pl.Expr:
        """The value by which players are compared: per 90 minutes for a count."""
        if self.kind != "count":
            return self.total()
        minutes = pl.col("minutes")
        return pl.when(minutes > 0).then(90 * pl.col(self.key) / minutes).alias(self.key)


def percentage(key: str, label: str, group: str, part: str, whole: str, description: str) -> Metric:
    return Metric(key, label, group, description, "ratio", "%", numerator=part, denominator=whole, scale=100)


def average(key: str, label: str, group: str, total: str, count: str, description: str, unit: str) -> Metric:
    return Metric(key, label, group, description, "ratio", unit, better=0, numerator=total, denominator=count)


class Catalogue:
    """Metrics by key, in the order in which they are shown."""

    def __init__(self, metrics: Iterable[Metric]) -> None:
        ordered = sorted(metrics, key=lambda metric: GROUPS.index(metric.group))
        self._metrics = {metric.key: metric for metric in ordered}

    def __iter__(self) -> Iterator[Metric]:
        return iter(self._metrics.values())

    def __contains__(self, key: str) -> bool:
        return key in self._metrics

    def __getitem__(self, key: str) -> Metric:
        return self._metrics[key]

    def known_in(self, columns: Iterable[str]) -> "Catalogue":
        """Those that a table with these columns can give."""
        present = set(columns)
        return Catalogue(metric for metric in self if present.issuperset(metric.stored))

    def find(self, name: str) -> Metric:
        """A metric by its key or label, as a user types it."""
        wanted = fold(name.replace("%", " pct"))
        for metric in self:
            if wanted in (fold(metric.key), fold(metric.label.replace("%", " pct"))):
                return metric
        from rapidfuzz import process

        near = [key for key, _, _ in process.extract(wanted, [m.key for m in self if m.shown], limit=4)]
        raise InputError(f"This dataset has no metric '{name}'. The nearest are {listed(near)}.")
