"""Which metrics describe a type, and how they nest."""

from collections.abc import Sequence

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.domain.metrics import METRICS, Catalogue, Metric

# Keyed by whether they are for keepers. Few and distinct: each near-copy would count twice in every distance.
_OF_A_MATCH = {
    False: "non_penalty_goals shots shots_on_target passes passes_completed long_passes progressive_passes "
    "passes_into_box progressive_carries assists key_passes crosses take_ons take_ons_won "
    "touches_final_third touches_in_box aerials aerials_won tackles interceptions clearances recoveries "
    "fouls yellow_cards",
    True: "goals_conceded saves keeper_exits sweeper_actions passes passes_completed launches "
    "launches_completed goal_kicks keeper_throws",
}
_OF_A_SEASON = {
    False: "non_penalty_goals shots npxg|xg passes pass_pct long_passes progressive_passes "
    "passes_into_final_third passes_into_box|box_pass_attempts progressive_carries key_passes xag|xa|assists "
    "through_balls crosses take_ons fouls_won touches_final_third touches_in_box aerials aerial_pct "
    "tackles|tackles_won|defensive_duels interceptions blocks|shot_blocks clearances recoveries fouls",
    True: "save_pct shots_faced goals_conceded keeper_exits sweeper_actions crosses_stopped_pct passes "
    "pass_pct pass_length launches|long_passes launch_pct|long_pass_pct keeper_throws back_passes_received "
    "rating_reactions rating_jumping rating_strength rating_composure rating_short_passing",
}
_FEWEST, _MOST = 6, 36
# True of match counts, though the catalogue nests them elsewhere or not at all.
_ALSO_PART_OF = {"non_penalty_goals": "shots_on_target", "assists": "key_passes"}


def match_metrics(known: Catalogue, keepers: bool) -> list[Metric]:
    return [metric for metric in known if metric.key in _OF_A_MATCH[keepers].split()]


def season_metrics(known: Catalogue, keepers: bool) -> list[Metric]:
    """Of metrics joined by `|`, the first known. A table that has few of ours is described by its own."""
    choices = ([key for key in keys.split("|") if key in known] for keys in _OF_A_SEASON[keepers].split())
    wanted = [keys[0] for keys in choices if keys]
    usable = [m for m in known if m.style and m.shown and (keepers or m.group != "goalkeeping")]
    wanted += [m.key for m in usable if m.key.startswith("rating_") and (m.group == "goalkeeping") == keepers]
    if len(wanted) < _FEWEST:
        wanted += [metric.key for metric in usable if metric.key not in wanted]
    return [metric for metric in known if metric.key in wanted[:_MOST]]


def wholes(keys: Sequence[str]) -> Array:
    """For each column, the nearest other column that it can never exceed, or -1."""

    def nearest(key: str) -> int:
        if _ALSO_PART_OF.get(key) in keys:
            return keys.index(_ALSO_PART_OF[key])
        whole = METRICS[key].part_of if key in METRICS else ""
        return -1 if not whole else keys.index(whole) if whole in keys else nearest(whole)

    return np.array([nearest(key) for key in keys], int)


def outermost_first(whole_of: Array) -> list[int]:
    def depth(column: int) -> int:
        return 0 if whole_of[column] < 0 else 1 + depth(whole_of[column])

    return sorted(range(len(whole_of)), key=depth)


def capped(values: Array, whole_of: Array) -> Array:
    """The rows, with no part greater than its whole."""
    values = values.copy()
    for column in outermost_first(whole_of):
        if whole_of[column] >= 0:
            values[:, column] = np.minimum(values[:, column], values[:, whole_of[column]])
    return values
