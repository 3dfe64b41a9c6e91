"""Is one player better than another? No more is said than the two intervals allow."""

from collections.abc import Mapping
from math import hypot
from typing import Any

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.models.ability.scale import INTERVAL_WIDTH

Profile = Mapping[str, Any]

# In units of score: a gap that does not matter, and the most doubt with which two men can be called equal.
_SAME, _MOST_DOUBT_FOR_SAME = 0.45, 1.15


def level_verdict(candidate: Profile, model: Profile) -> str:
    """`an upgrade` and `lower level` mean that the 80% interval of the gap lies all on that side."""
    if candidate["level_score"] is None or model["level_score"] is None:
        return "level unknown"
    gap = candidate["level_score"] - model["level_score"]
    errors = [candidate["level_error"], model["level_error"]]
    if candidate["competition"] != model["competition"]:
        errors += [candidate["league_error"], model["league_error"]]
    doubt = INTERVAL_WIDTH * hypot(*errors)
    if gap < -doubt:
        return "lower level"
    if unknown_leagues(candidate, model):
        return "level unknown"
    if gap > doubt:
        return "an upgrade"
    if abs(gap) > _SAME:
        return "perhaps better" if gap > 0 else "perhaps lower"
    return "same level" if doubt <= _MOST_DOUBT_FOR_SAME else "level uncertain"


def unknown_leagues(candidate: Profile, model: Profile) -> list[str | None]:
    """Those of their two leagues whose strength is unknown. Within one league, none is needed."""
    if candidate["competition"] == model["competition"]:
        return []
    return [profile["competition"] for profile in (candidate, model) if profile["league_known"] is False]


def chances_of_being_best(scores: Array, errors: Array) -> Array:
    """For each of a few players, whose true scores are normal about these with those deviations."""
    grid = np.linspace((scores - 6 * errors).min(), (scores + 6 * errors).max(), 4000)
    density = np.exp(-0.5 * ((grid - scores[:, None]) / errors[:, None]) ** 2)
    density /= density.sum(axis=1, keepdims=True)
    below = density.cumsum(axis=1) - density / 2
    return np.array([own @ np.delete(below, n, axis=0).prod(axis=0) for n, own in enumerate(density)])
