"""Describing generated players: how far a real man is from them, and what kinds they come in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.domain.metrics import METRICS, Metric
from scoutline.domain.text import in_a_sentence
from scoutline.models.archetypes.marginals import level_scores

_MOST_SUBTYPES = 4
_SMALLEST_SUBTYPE = 0.08
_WORTH_A_SPLIT = 0.04  # The share of the variance that one more sub-type must explain.
_FEWEST_TO_SPLIT = 100
_NOTABLE = 0.3
_LEVEL_WEIGHT = 0.3
# The variance that luck gives the root of a rate over 12 matches. It keeps rare events from deciding much.
_LUCK = 1 / (4 * 12)
_EXPECTED = ("xg", "npxg", "xa", "xag")  # Sums of small chances, which luck moves far less.
# What to call a sub-type that has more of a metric, or else of the metric's group.
_NICKNAMES = {
    "shooting": "goal threat",
    "passing": "distributor",
    "progression": "ball progressor",
    "creation": "creator",
    "carrying": "dribbler",
    "involvement": "plays high",
    "duels": "aerial presence",
    "defending": "ball-winner",
    "set-pieces": "set-piece taker",
    "discipline": "combative",
    "physical": "athlete",
    "goalkeeping": "shot-stopper",
    "touches_in_box": "goal threat",
    "progressive_carries": "ball carrier",
    "crosses": "crosser",
    "clearances": "box defender",
    "blocks": "box defender",
    "pass_length": "long kicker",
    "launches": "long kicker",
    "keeper_throws": "distributor",
    "sweeper_actions": "sweeper",
    "keeper_exits": "commands his box",
    "crosses_stopped_pct": "commands his box",
    "launch_pct": "distributor",
    "shots_faced": "busy keeper",
    "goals_conceded": "busy keeper",
    "rating_keeper_kicking": "distributor",
    "rating_keeper_speed": "sweeper",
    "rating_heading": "aerial presence",
}


@dataclass(frozen=True)
class Yardstick:
    """Places profiles in standard deviations of the real players of the type's positions."""

    counts: Array
    spread: Array

    @classmethod
    def of(cls, metrics: Sequence[Metric], real: Array, classes: Array, weights: Array) -> "Yardstick":
        counts = np.array([metric.kind == "count" for metric in metrics])
        rooted = np.ma.masked_invalid(cls(counts, np.ones(len(metrics))).place(real))
        variance = sum(weights[c] * rooted[classes == c].var(axis=0).filled(0) for c in np.unique(classes))
        luck = (
            _LUCK
            * counts
            * np.array([metric.key in METRICS and metric.key not in _EXPECTED for metric in metrics])
        )
        return cls(counts, np.where(variance > 1e-12, np.sqrt(variance + luck), np.inf))

    def place(self, values: Array) -> Array:
        # The root of a rate is about as noisy for a busy player as for a quiet one.
        rooted = np.where(self.counts, np.sign(values) * np.sqrt(np.abs(values)), values)
        return np.asarray(rooted / self.spread)

    def similarity(self, values: Array, to: Array, level_gaps: Array) -> Array:
        """100 for the same profile and 50 for a typical pair in the position. NaN if half is unknown."""
        gaps = (self.place(values) - self.place(to))[:, np.isfinite(self.spread)]
        known = np.isfinite(gaps).sum(axis=1)
        distances = np.sqrt(np.nansum(gaps**2, axis=1) / known.clip(1) / 2 + _LEVEL_WEIGHT * level_gaps**2)
        return np.where(2 * known > gaps.shape[1], 100 * 0.5**distances, np.nan)


def outside(levels: Array, limits: tuple[float, float] | None) -> Array:
    """How far each level lies outside the limits, in standard deviations."""
    return np.asarray(level_scores(levels) - level_scores(levels.clip(*limits) if limits else levels))


def subtypes(places: Array, rng: np.random.Generator) -> Array:
    """Each player's sub-type, commonest first: k-means, for as long as a further group is worth having."""
    groups, left = np.zeros(len(places), int), 1.0
    total = places.var(axis=0).sum()
    for count in range(2, _MOST_SUBTYPES + 1) if len(places) >= _FEWEST_TO_SPLIT and total else ():
        error, split = min((_k_means(places, count, rng) for _ in range(3)), key=lambda found: found[0])
        if left - error / total < _WORTH_A_SPLIT or np.bincount(split).min() < _SMALLEST_SUBTYPE * len(split):
            break
        groups, left = split, error / total
    return np.asarray(np.argsort(np.argsort(-np.bincount(groups), kind="stable"))[groups])


def _k_means(places: Array, count: int, rng: np.random.Generator) -> tuple[float, Array]:
    # Importing scikit-learn for this would take longer than the whole query may.
    centres = rng.choice(places, count, replace=False)
    for _ in range(20):
        groups = ((centres**2).sum(axis=1) - 2 * places @ centres.T).argmin(axis=1)
        members = np.eye(count)[groups]
        centres = members.T @ places / members.sum(axis=0).clip(1)[:, None]
    return float(((places - centres[groups]) ** 2).sum(axis=1).mean()), groups


def standing_out(gaps: Array, most: int) -> list[int]:
    """The columns with the largest gaps above 0, where those are worth a mention."""
    return [int(column) for column in np.argsort(-gaps, kind="stable")[:most] if gaps[column] > _NOTABLE]


def nicknames(gaps: Array, metrics: Sequence[Metric]) -> list[str]:
    """A different name for each sub-type, from its row of gaps to the whole type."""
    names: list[str] = []
    for own in gaps:
        strengths = [metrics[column] for column in standing_out(own, 4)]
        fitting = [
            _NICKNAMES.get(m.key) or _NICKNAMES.get(m.group) or f"strong on {in_a_sentence(m.label)}"
            for m in strengths
        ]
        fitting += [f"light on {in_a_sentence(metrics[column].label)}" for column in standing_out(-own, 4)]
        fitting += ["all-rounder", f"all-rounder {len(names) + 1}"]
        names.append(next(name for name in fitting if name not in names))
    return names
