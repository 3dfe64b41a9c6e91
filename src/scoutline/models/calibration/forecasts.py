"""Forecasts, checked and sorted once, so that any binning of them is a few look-ups."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError


def checked_scores(scores: ArrayLike) -> Array:
    values = _numbers(scores, "forecasts")
    _refuse(values, ~((values >= 0) & (values <= 1)), "Forecasts must be probabilities from 0 to 1")
    return values


def checked(scores: ArrayLike, outcomes: ArrayLike) -> tuple[Array, Array]:
    forecast, happened = checked_scores(scores), _numbers(outcomes, "outcomes")
    if len(forecast) != len(happened):
        raise InputError(f"There are {len(forecast):,} forecasts but {len(happened):,} outcomes.")
    if not len(forecast):
        raise InputError("There are no forecasts: the input is empty.")
    _refuse(happened, (happened != 0) & (happened != 1), "Outcomes must be 0 or 1")
    return forecast, happened


def _numbers(values: ArrayLike, what: str) -> Array:
    try:
        numbers = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The {what} must be numbers ({error}).") from error
    if numbers.ndim != 1:
        raise InputError(f"The {what} must be one list of numbers, not an array of shape {numbers.shape}.")
    return numbers


def _refuse(values: Array, wrong: Array, rule: str) -> None:
    if wrong.any():
        first = int(wrong.argmax())
        raise InputError(
            f"{rule}, but number {first + 1:,} is {values[first]:g} ({wrong.sum():,} of {len(values):,} "
            "are not)."
        )


@dataclass(frozen=True)
class Tally:
    """
    Groups of forecasts, by rising score. A group is the ties of one score, or a bin, and is never split.
    """

    scores: Array
    counts: Array
    successes: Array

    @classmethod
    def of(cls, scores: ArrayLike, outcomes: ArrayLike) -> "Tally":
        forecast, happened = checked(scores, outcomes)
        # The bits of a non-negative float sort as it does, and its sign bit leaves room for the outcome.
        # Sorting these keys is several times faster than sorting indices.
        keys = np.sort(np.ascontiguousarray(forecast).view(np.uint64) << 1 | happened.astype(np.uint64))
        ordered = (keys >> 1).view(float)
        starts = np.flatnonzero(np.diff(ordered, prepend=-1.0))
        successes = np.add.reduceat((keys & 1).astype(np.int64), starts)
        return cls(ordered[starts], np.diff(starts, append=len(keys)), successes)

    @cached_property
    def counts_before(self) -> Array:
        return np.concatenate([[0], self.counts.cumsum()])

    @cached_property
    def successes_before(self) -> Array:
        return np.concatenate([[0], self.successes.cumsum()])

    @cached_property
    def _double_ranks(self) -> Array:
        """Twice each group's middle rank, which is a whole number."""
        return np.asarray(self.counts_before[:-1] + self.counts_before[1:])

    @property
    def size(self) -> int:
        return int(self.counts_before[-1])

    @property
    def rates(self) -> Array:
        return np.asarray(self.successes / self.counts)

    def bin_of(self, group: Array, bins: Array) -> Array:
        """The equal-mass bin, out of `bins`, in which a group's middle falls."""
        return np.asarray(self._double_ranks[group] * bins // (2 * self.size))

    def start_of(self, bin_number: Array, bins: Array | int) -> Array:
        """The first group of an equal-mass bin."""
        return np.asarray(self._double_ranks.searchsorted(-(-2 * self.size * bin_number // bins)))

    def equal_mass_starts(self, bins: int) -> Array:
        bins = min(bins, self.size)
        return self._without_empty(self.start_of(np.arange(bins), bins))

    def equal_width_starts(self, bins: int) -> Array:
        return self._without_empty(self.scores.searchsorted(np.arange(bins) / bins))

    def merged(self, starts: Array) -> "Tally":
        counts = np.add.reduceat(self.counts, starts)
        scores = np.add.reduceat(self.scores * self.counts, starts) / counts
        return Tally(scores, counts, np.add.reduceat(self.successes, starts))

    def coarsened(self, groups: int) -> "Tally":
        """Nearly the same forecasts in at most so many groups, for work that is repeated many times."""
        return self if len(self.scores) <= groups else self.merged(self.equal_mass_starts(groups))

    def _without_empty(self, starts: Array) -> Array:
        return np.asarray(starts[np.diff(starts, append=len(self.scores)) > 0])
