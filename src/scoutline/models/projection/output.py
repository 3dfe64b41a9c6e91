"""
Next season's metrics.

Each is first predicted from itself: his own edge over his peers, less its luck, and the old and new settings.
What that misses is then predicted from all his metrics together, since luck in one shows in the others.
"""

from dataclasses import dataclass

import numpy as np

from scoutline.domain.arrays import Array, Arrays
from scoutline.models.projection.circumstances import Circumstances
from scoutline.models.projection.history import Past
from scoutline.models.projection.measures import Measures
from scoutline.models.projection.regression import fit_interval, ridge, usual_error
from scoutline.models.projection.seasons import JOBS, Moves, Seasons
from scoutline.models.projection.settings import REGULAR_MINUTES, Settings

# Chosen by cross-validation on the seasons that the shipped weights are fitted on.
_OWN_STRENGTH, _JOINT_STRENGTH, _BY_LINE = 10, 500, 0.5
_LINES = ["centre-backs defenders", "full-backs", "midfielders", "wingers attacking", "strikers forwards"]
_LINE_OF_JOB = np.array([[bool(set(job.split()[:1]) & set(line.split())) for line in _LINES] for job in JOBS])
_LINE_OF_JOB[[JOBS.index(f"{kind} midfielders") for kind in ("defensive", "central")], 2] = True
# The first rows of the joint weights: one for each metric, then one for each line and metric.
METRIC_BLOCKS = 1 + len(_LINES)


@dataclass(frozen=True)
class Inputs:
    """Of some moves. Everything is in each metric's spreads, measured from the new league's usual figure."""

    start: Array  # That usual figure, as modelled.
    own: list[tuple[Array, Array]]  # A figure for each metric, and the circumstances that multiply it.
    joint: Array
    doubts: Array  # What makes any metric harder to predict.
    luck: Array
    edge: Array

    @classmethod
    def of(
        cls,
        past: Past,
        moves: Moves,
        now: Circumstances,
        seasons: Seasons,
        settings: Settings,
        measures: Measures,
    ) -> "Inputs":
        job, was, minutes = moves.job, seasons["job"][moves.rows], seasons["minutes"][moves.rows]
        changed = job != was
        old, last, spread = past.setting, past.last_setting, settings.spread
        new = settings.at(moves.edition, moves.squad, job, last.league, measures)
        stays, moved = moves.stays[:, None], now.moves
        edge = np.nan_to_num(past.pooled - old.league)
        firm, sure = edge / (1 + 2 * past.luck), edge / (1 + 10 * past.luck)
        size = measures.size(new.league + firm) / measures.size(settings.usual).mean(axis=0).clip(1e-3)
        recent = np.nan_to_num(past.last - past.pooled) * (minutes / (minutes + 900))[:, None]
        either = [now.one, moved]
        situation = [
            *[*either, now.league_step, now.promotion, now.unknown_club, now.share, *now.ageing.T],
            *(part * term for term in (now.club_step, now.club_edge, now.lead) for part in either),
        ]
        own = [
            (
                firm,
                [*either, now.league_step, np.abs(now.league_step), now.ageing[:, 1], moves.placed, changed],
            ),
            *((figure, either) for figure in (sure, recent, old.club, old.position)),
            (old.league - new.league, [now.one, changed]),
            (np.nan_to_num(past.last - past.pooled), [changed]),
            (settings.usual[job] - new.league, either),
            (np.where(stays, last.club, new.club), [*either, moved * np.abs(now.club_edge)]),
            (np.where(stays, last.position, new.position), either),
            (size * spread, situation),
        ]
        line, second = _LINE_OF_JOB[job], _LINE_OF_JOB[seasons["second_job"][moves.rows]]
        edges, jobs = (firm / spread).clip(-5, 5), np.eye(len(JOBS))[job]
        joint = [
            edges,
            _BY_LINE * _each_by_each(line, edges),
            _each_by_each(
                jobs,
                np.column_stack(
                    [
                        *either,
                        2 * second * ~changed[:, None],
                        2 * second * ~moves.placed[:, None],
                        2 * _LINE_OF_JOB[was] * changed[:, None],
                    ]
                ),
            ),
            _each_by_each(line, np.column_stack(situation)),
        ]
        doubts = [
            *either,
            moved * np.abs(now.league_step),
            now.thinness,
            now.ageing[:, 1],
            moves.placed,
            changed,
            *line.T,
        ]
        return cls(
            new.league,
            [(figure / spread, np.column_stack(terms).astype(np.float32)) for figure, terms in own],
            np.hstack(joint, dtype=np.float32),
            np.column_stack(doubts),
            past.luck,
            edges,
        )

    def of_metric(self, number: int) -> Array:
        return np.hstack([figure[:, [number]] * terms for figure, terms in self.own], dtype=np.float32)

    def doubts_of_metric(self, number: int, size: Array) -> Array:
        luck = np.sqrt(self.luck[:, number] / (1 + self.luck[:, number]))
        return np.column_stack([self.doubts, luck, np.abs(self.edge[:, number]), size[:, number]])


@dataclass(frozen=True)
class OutputModel:
    own: Array  # By metric and term.
    joint: Array  # By input and metric.
    intervals: Array  # By metric: see `fit_interval`.

    def predict(self, inputs: Inputs, settings: Settings) -> Array:
        """As modelled."""
        return np.asarray(inputs.start + (self._own(inputs) + inputs.joint @ self.joint) * settings.spread)

    def errors(self, inputs: Inputs, predicted: Array, settings: Settings, measures: Measures) -> Array:
        """The usual size of each prediction's error."""
        sizes = _sizes(predicted, settings, measures)
        errors = np.empty_like(predicted)
        for number, weights in enumerate(self.intervals):
            errors[:, number] = usual_error(inputs.doubts_of_metric(number, sizes), weights[:-2])
        return np.asarray(errors * settings.spread)

    def refitted(
        self, inputs: Inputs, seen: Array, minutes: Array, settings: Settings, measures: Measures
    ) -> "OutputModel":
        """`seen` is what the players did, as modelled, in that many `minutes`."""
        outcomes, known = np.nan_to_num((seen - inputs.start) / settings.spread), np.isfinite(seen)
        weights = minutes / (minutes + 1500)
        own = self.own.copy()
        for n, prior in enumerate(self.own):
            own[n] = ridge(inputs.of_metric(n), outcomes[:, n], weights * known[:, n], prior, _OWN_STRENGTH)
        by_itself = OutputModel(own, self.joint, self.intervals)._own(inputs)
        joint = ridge(inputs.joint, known * (outcomes - by_itself), weights, self.joint, _JOINT_STRENGTH)
        predicted = inputs.start + (by_itself + inputs.joint @ joint.astype(np.float32)) * settings.spread
        errors, sizes = (seen - predicted) / settings.spread, _sizes(predicted, settings, measures)
        # A model errs less on the cases that it was fitted to than on new ones.
        errors *= 1 + min(_JOINT_STRENGTH / 2 / max(len(seen), 1), 0.05)
        intervals = self.intervals.copy()
        for n, prior in enumerate(self.intervals):
            counted = known[:, n] & (minutes >= REGULAR_MINUTES)
            intervals[n] = fit_interval(inputs.doubts_of_metric(n, sizes)[counted], errors[counted, n], prior)
        return OutputModel(own, joint.astype(np.float32), intervals)

    def _own(self, inputs: Inputs) -> Array:
        ends = np.cumsum([terms.shape[1] for _, terms in inputs.own])
        blocks = np.split(self.own.T.astype(np.float32), ends[:-1])
        return np.asarray(
            sum(figure * (terms @ w) for (figure, terms), w in zip(inputs.own, blocks, strict=True))
        )


def starting_point(shipped: Arrays, measures: Measures) -> OutputModel:
    """The shipped model, for these metrics. One that it lacks behaves like the usual count or ratio."""
    theirs = shipped["keys"].tolist()
    places = np.array([theirs.index(key) if key in theirs else -1 for key in measures.keys], int)
    known = places >= 0

    def by_metric(name: str) -> Array:
        usual = [np.median(shipped[name][shipped["rooted"] == rooted], axis=0) for rooted in (False, True)]
        return np.asarray(
            np.where(known[:, None], shipped[name][places], np.array(usual)[measures.rooted.astype(int)])
        )

    # What one metric says of another holds only among the same provider's metrics.
    joint = shipped["joint"].astype(np.float32)[:, places] * (known & (known.sum() >= 0.8 * len(theirs)))
    of_metrics, others = np.split(joint, [METRIC_BLOCKS * len(theirs)])
    blocks = [block[places] * known[:, None] for block in np.split(of_metrics, METRIC_BLOCKS)]
    return OutputModel(by_metric("own"), np.vstack([*blocks, others]), by_metric("intervals"))


def _sizes(predicted: Array, settings: Settings, measures: Measures) -> Array:
    """A count that is rare for him varies less."""
    size = measures.size(predicted) / settings.spread
    return np.asarray(measures.rooted * size / (1 + size))


def _each_by_each(one: Array, other: Array) -> Array:
    return np.asarray((one[:, :, None] * other[:, None, :]).reshape(len(one), one.shape[1] * other.shape[1]))
