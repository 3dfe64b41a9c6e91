"""From the shot table to numbers. Only the columns of `BEFORE_THE_STRIKE` are in reach."""

from collections.abc import Sequence

import polars as pl

from scoutline.domain.pitch import GOAL_WIDTH, LENGTH, WIDTH
from scoutline.domain.shots import ASSIST, BEFORE_THE_STRIKE, LAST_ACTION

# Worked out once, for the features below to share.
_depth = (LENGTH - pl.col("x")).clip(0.3)
_across = pl.col("y") - WIDTH / 2
_GEOMETRY = {
    "depth": _depth,
    "side": _across.sign(),
    "wide": _across.abs(),
    "distance": (_depth**2 + _across**2).sqrt(),
    "angle": pl.arctan2(GOAL_WIDTH * _depth, _depth**2 + _across**2 - (GOAL_WIDTH / 2) ** 2),
}
depth, side, wide, distance, angle = map(pl.col, _GEOMETRY)
header, assisted = pl.col("header"), pl.col("assisted")
_nearness = (-distance / 8).exp()


def _each(column: str, values: Sequence[str]) -> dict[str, pl.Expr]:
    return {f"{column}_{value}": pl.col(column) == value for value in values}


def _as_they_are(*columns: str) -> dict[str, pl.Expr]:
    return {column: pl.col(column) for column in columns}


def _fading(value: pl.Expr, scale: float) -> pl.Expr:
    """1 for here and now, falling to 0 for far away, long ago or never."""
    return (-value / scale).exp().fill_null(0)


def _gap(start: str, end: str = "") -> pl.Expr:
    return (
        (pl.col(f"{start}x") - pl.col(f"{end}x")) ** 2 + (pl.col(f"{start}y") - pl.col(f"{end}y")) ** 2
    ).sqrt()


LOCATION = {
    "distance": distance.clip(0, 40),
    "angle": angle,
    "log_distance": (distance + 1).log(),
    "log_angle": (angle + 0.03).log(),
    "depth": depth.clip(0, 40),
    "wide": wide,
    "bearing": wide / distance,
    "far": (distance - 28).clip(0, 25),
}

_free_kick = pl.col("situation") == "free_kick"
_dead_ball = pl.col("situation").is_in(["corner", "set_piece", "throw_in"])
STRIKE = {
    "header": header,
    "header_distance": header * (distance.clip(0, 20) - 10),
    **_each("situation", ["corner", "set_piece", "throw_in", "free_kick"]),
    "free_kick_distance": _free_kick * (distance.clip(15, 40) - 26),
    "dead_ball_header": _dead_ball & header,
    "dead_ball_near": _dead_ball * _nearness,
    "weak_foot": pl.when(header).then(0).otherwise("weak_foot"),
}

CONTEXT = {
    **_as_they_are("assisted", "counter_attack", "follow_up"),
    **_each("assist", ASSIST.categories.to_list()[2:]),
    "cross_header": (pl.col("assist") == "cross") & header,
    "assisted_near": assisted * _nearness,
    # A right foot on the left of the goal opens up the far corner.
    "inside_foot": pl.when(header)
    .then(0)
    .otherwise((2 * (pl.col("body_part") == "right_foot") - 1) * side * wide / distance),
}

DETAIL = {
    **_as_they_are("first_time", "under_pressure", "one_on_one", "solo"),
    **_each("technique", ["volley", "half_volley", "lob", "acrobatic"]),
    **_each("last_action", LAST_ACTION.categories.to_list()),
    "diving_header": (pl.col("technique") == "acrobatic") & header,
    "other_body_part": pl.col("body_part") == "other",
}

BUILD_UP = {
    "pass_length": (_gap("pass_", "pass_end_") + 1).log(),
    "pass_forward": (pl.col("pass_end_x") - pl.col("pass_x")).clip(-15, 40),
    "pass_depth": (LENGTH + 1 - pl.col("pass_x")).log(),
    "pass_wide": (pl.col("pass_y") - WIDTH / 2).abs(),
    "pass_across": (pl.col("pass_y") - WIDTH / 2).clip(-15, 15) * side,
    "pass_near_goal": _fading(
        ((LENGTH - pl.col("pass_x")) ** 2 + (pl.col("pass_y") - WIDTH / 2) ** 2).sqrt(), 12
    ),
    "pass_recent": _fading(pl.col("pass_seconds"), 3),
    "pass_high": pl.col("pass_high").fill_null(False),
    "carried": (_gap("pass_end_") + 1).log(),
    "carried_forward": (pl.col("x") - pl.col("pass_end_x")).clip(-10, 30),
    "gained_5s": pl.col("gained_5s").clip(-20, 60),
    "gained_10s": pl.col("gained_10s").clip(-20, 90),
    "move_seconds": (pl.col("move_seconds") + 1).log(),
    "move_x": pl.col("move_x"),
    "move_passes": (pl.col("move_passes") + 1).log(),
    "move_speed": ((pl.col("x") - pl.col("move_x")) / (pl.col("move_seconds") + 3)).clip(-3, 10),
    "crosses": pl.col("crosses").clip(0, 2),
    "through_balls": pl.col("through_balls").clip(0, 1),
    "shot_recent": _fading(pl.col("shot_seconds"), 4),
}

# These depend on how finely a provider logs play.
LOGGING = {
    "last_gap": (_gap("last_") + 1).log(),
    "last_forward": (pl.col("x") - pl.col("last_x")).clip(-15, 30),
    "last_seconds": (pl.col("last_seconds").clip(0, 10) + 0.3).log(),
    "duels": pl.col("duels").clip(0, 6),
    "touches": pl.col("touches").clip(0, 3),
    "keeper_involved": pl.col("keeper_involved"),
}

_keeper_depth, _keeper_across = LENGTH - pl.col("keeper_x"), pl.col("keeper_y") - WIDTH / 2
_keeper_out = (_keeper_depth**2 + _keeper_across**2).sqrt()
FREEZE_FRAME = {
    **_as_they_are("keeper_cover", "defender_cover", "open_goal", "crowding"),
    "has_frame": pl.col("open_goal").is_not_null(),
    "log_open_goal": (pl.col("open_goal") + 0.05).log(),
    "open_angle": (pl.col("open_goal") * angle + 0.01).log(),
    "open_angle_header": header * ((pl.col("open_goal") * angle + 0.01).log() + 2),
    "blocked_angle": pl.col("blockers").clip(0, 4) * angle,
    "keeper_close": (-_gap("keeper_") / 3).exp(),
    "keeper_stranded": (_keeper_out - 4).clip(0, 12),
    "keeper_out": (_keeper_out.clip(0, 20) + 1).log(),
    "keeper_gap": (_gap("keeper_") + 1).log(),
    "keeper_off_line": ((_keeper_depth * _across - _keeper_across * depth).abs() / distance).clip(0, 5),
    "keeper_beaten": (_keeper_out / distance).clip(0, 1.3),
    "blockers": pl.col("blockers").clip(0, 4),
    "goal_side": (pl.col("goal_side") + 1).log(),
    "nearest_defender": (pl.col("nearest_defender").clip(0, 8) + 0.5).log(),
    "nearest_in_front": (pl.col("nearest_in_front").clip(0, 12) + 0.5).log(),
}

FEATURES = LOCATION | STRIKE | CONTEXT | DETAIL | BUILD_UP | LOGGING | FREEZE_FRAME
CLASSIC = ("distance", "angle", "header")
# Given with the outcome in view, so it is in no model but the one that shows as much.
BIG_CHANCE = "big_chance"


def feature_table(shots: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """The named features as Float32, null where unknown."""
    if not names:
        return shots.select(unused=pl.repeat(0.0, pl.len()))  # A table has no height without a column.
    known = shots.lazy().select(*BEFORE_THE_STRIKE, *([BIG_CHANCE] if BIG_CHANCE in names else []))
    wanted = FEATURES | _as_they_are(BIG_CHANCE)
    return (
        known.with_columns(**_GEOMETRY)
        .select(wanted[name].cast(pl.Float32).alias(name) for name in names)
        .collect()
    )
