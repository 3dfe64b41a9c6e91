"""Weights on groups of metrics, such as `passing=2`."""

from collections.abc import Mapping

from scoutline.domain.errors import InputError
from scoutline.domain.metrics import GROUPS
from scoutline.domain.notices import Notice


def group_weights(typed: Mapping[str, float]) -> dict[str, float]:
    weights = {group.strip().lower().replace("_", "-").replace(" ", "-"): n for group, n in typed.items()}
    if unknown := sorted(weights.keys() - set(GROUPS)):
        words = f"{{option:weights}}: '{{given}}' is not a group. The groups are {', '.join(GROUPS)}."
        raise InputError(Notice("option", words, given=unknown[0]))
    return weights
