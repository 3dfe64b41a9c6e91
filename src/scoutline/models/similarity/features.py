"""Profiles as numbers fit to compare: square roots of rates, ratios shrunk by their sample, and habits."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.metrics import Catalogue, Metric
from scoutline.models.similarity.habits import HABITS, Habit

# Noise is stated for a sample of this many minutes. A profile with no minutes counts as one.
STANDARD_MINUTES = 1000.0
# Added under the square root, which would otherwise magnify the difference between never and once.
_RATE_OFFSET = 0.3
_HABIT_OFFSET = 0.25
_ATTEMPTS_OF_PRIOR = 8
_SPILL_TO_NEIGHBOUR = 0.3
KEEPER_GROUPS = ("goalkeeping", "passing", "progression", "involvement", "duels", "physical", "other")


@dataclass(frozen=True)
class Tallies:
    """What some samples add up to, one row each."""

    totals: Array  # A column for each of `Features.stored`; NaN where unknown.
    minutes: Array
    habits: Array | None = None


def style_metrics(profiles: pl.DataFrame, catalogue: Catalogue, keepers: bool) -> list[Metric]:
    """The metrics that say how these players play: known for some of them, and not the same for all."""
    usable = [
        m
        for m in catalogue
        if m.style and m.shown and (m.group in KEEPER_GROUPS if keepers else m.group != "goalkeeping")
    ]
    if not usable:
        return []
    varies = profiles.select((m.total().max() > m.total().min()).fill_null(False) for m in usable).row(0)
    return [metric for metric, keep in zip(usable, varies, strict=True) if keep]


def minutes_of(profiles: pl.DataFrame) -> Array:
    return profiles["minutes"].fill_null(STANDARD_MINUTES).clip(1).to_numpy()


def is_keeper(profiles: pl.DataFrame) -> Array:
    return profiles["position"].eq_missing("GK").to_numpy()


@dataclass(frozen=True)
class Features:
    """The metrics' columns come first, then the cells of each habit."""

    metrics: tuple[Metric, ...]
    habits: tuple[Habit, ...]

    @classmethod
    def of(cls, metrics: list[Metric], with_habits: bool) -> "Features":
        return cls(tuple(metrics), HABITS if with_habits else ())

    @cached_property
    def stored(self) -> list[str]:
        return list(dict.fromkeys(key for metric in self.metrics for key in metric.stored))

    @cached_property
    def topics(self) -> tuple[Metric | Habit, ...]:
        """What a reason can be about."""
        return self.metrics + self.habits

    @cached_property
    def starts(self) -> Array:
        """The first column of each topic, and then the number of columns."""
        return np.cumsum([0, *(1 for _ in self.metrics), *(habit.size for habit in self.habits)])

    @cached_property
    def groups(self) -> Array:
        return np.repeat([topic.group for topic in self.topics], np.diff(self.starts))

    def mirrored_columns(self) -> Array:
        """For each column, the one that means the same on the other flank."""
        keys = [metric.key for metric in self.metrics]
        swapped = [
            "_".join({"left": "right", "right": "left"}.get(w, w) for w in key.split("_")) for key in keys
        ]
        columns = [
            np.array([keys.index(s if s in keys else k) for k, s in zip(keys, swapped, strict=True)], int)
        ]
        for habit, start in zip(self.habits, self.starts[len(keys) :], strict=False):
            cells = start + np.arange(habit.size).reshape(habit.shape)
            columns.append(
                np.flip(cells, tuple(n for n, axis in enumerate(habit.axes) if axis.mirrors)).ravel()
            )
        return np.concatenate(columns)

    def column(self, tallies: Tallies, key: str) -> Array:
        return tallies.totals[:, self.stored.index(key)]

    def values(self, tallies: Tallies) -> Array:
        nineties = tallies.minutes / 90
        # Metrics are filled in by columns and habits by rows.
        values = np.empty((len(nineties), self.starts[-1]), np.float32, "C" if self.habits else "F")
        for number, metric in enumerate(self.metrics):
            if metric.kind == "ratio":
                part, whole = self.column(tallies, metric.numerator), self.column(tallies, metric.denominator)
                values[:, number] = (part + _ATTEMPTS_OF_PRIOR * _overall(part, whole)) / (
                    whole + _ATTEMPTS_OF_PRIOR
                )
            elif metric.kind == "count":
                values[:, number] = np.sqrt(
                    self.column(tallies, metric.key).clip(0) / nineties + _RATE_OFFSET
                )
            else:
                values[:, number] = self.column(tallies, metric.key)
        if tallies.habits is not None:
            first = len(self.metrics)
            for habit, start in zip(self.habits, self.starts[first:], strict=False):
                counts = tallies.habits[:, start - first : start - first + habit.size].astype(np.float32)
                rates = counts @ _smoother(habit) / nineties[:, None].astype(np.float32)
                values[:, start : start + habit.size] = np.sqrt(rates + _HABIT_OFFSET)
        return np.ascontiguousarray(values)

    def shifted(self, raw: Array, shift: Array) -> Array:
        """The metrics' readable values, after their features have been moved by `shift`."""
        kinds = np.array([metric.kind for metric in self.metrics])
        rates = ((np.sqrt(raw.clip(0) + _RATE_OFFSET) + shift) ** 2 - _RATE_OFFSET).clip(0)
        return np.asarray(
            np.where(kinds == "count", rates, raw + shift * [metric.scale for metric in self.metrics])
        )

    def actions(self, profiles: pl.DataFrame) -> Array:
        """How many events or attempts each metric's figure rests on. A rating is taken to rest on enough."""
        stored = list(dict.fromkeys(metric.stored[-1] for metric in self.metrics))
        totals = np.nan_to_num(profiles[stored].to_numpy())[
            :, [stored.index(m.stored[-1]) for m in self.metrics]
        ]
        sizes = [size_of_one(metric) if metric.kind == "count" else 1 for metric in self.metrics]
        return np.where([metric.kind == "mean" for metric in self.metrics], np.inf, totals / sizes)

    def chance_variance(self, tallies: Tallies, values: Array) -> Array:
        """How much each metric's feature varies by chance alone in a standard sample."""
        variances = []
        for number, metric in enumerate(self.metrics):
            if metric.kind == "ratio":
                part, whole = self.column(tallies, metric.numerator), self.column(tallies, metric.denominator)
                mean = _overall(part, whole)
                of_one = mean * (1 - mean) if metric.unit == "%" and mean < 1 else 0.4 * mean**2
                each = of_one * whole / (whole + _ATTEMPTS_OF_PRIOR) ** 2 * tallies.minutes / STANDARD_MINUTES
            elif metric.kind == "count":
                rate = values[:, number] ** 2 - _RATE_OFFSET
                each = size_of_one(metric) * 90 / STANDARD_MINUTES * rate / (4 * (rate + _RATE_OFFSET))
            else:
                # Nothing is known of how a rating was measured, so a part of its spread is taken as noise.
                each = 0.2 * (values[:, number] - _overall(values[:, number], np.ones(len(values)))) ** 2
            variances.append(_overall(each, np.ones(len(each))))
        return np.array(variances)


def _overall(part: Array, whole: Array) -> float:
    known = ~np.isnan(part + whole)
    return float(part[known].sum() / max(whole[known].sum(), 1e-9))


def size_of_one(metric: Metric) -> float:
    """What one event adds to a count: a pass about 15 m, a shot about 0.15 xG."""
    if metric.unit == "m":
        return 15.0
    return 0.15 if "xg" in metric.key or metric.key in ("xa", "xag") else 1.0


def _smoother(habit: Habit) -> Array:
    matrix = np.eye(1)
    for axis, size in zip(habit.axes, habit.shape, strict=True):
        spill = _SPILL_TO_NEIGHBOUR if axis.smooth and size >= 5 else 0
        along = np.eye(size) + spill * (np.eye(size, k=1) + np.eye(size, k=-1))
        matrix = np.kron(matrix, along / along.sum(axis=1, keepdims=True))
    return matrix.astype(np.float32)
