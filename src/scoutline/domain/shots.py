"""The one shot table, whatever the source. Null is what the source does not say."""

import polars as pl

from scoutline.domain.schema import BODY_PART

SITUATION = pl.Enum(
    [
        "open_play",
        "corner",
        "set_piece",  # After a free kick.
        "throw_in",
        "free_kick",  # Struck directly.
        "penalty",
    ]
)
TECHNIQUE = pl.Enum(["normal", "volley", "half_volley", "lob", "acrobatic"])
# The team-mate's pass that led to the shot.
ASSIST = pl.Enum(["none", "pass", "high", "cross", "through_ball", "smart", "cut_back", "head", "lay_off"])
# What happened just before the shot.
LAST_ACTION = pl.Enum(["pass", "carry", "take_on", "aerial", "duel", "touch", "recovery", "rebound", "other"])

# All that a model may see. Everything here was settled before the ball was struck.
BEFORE_THE_STRIKE = pl.Schema(
    {
        "x": pl.Float32(),
        "y": pl.Float32(),
        "body_part": BODY_PART,
        "header": pl.Boolean(),  # Not with a foot. Known even where the foot is not.
        "weak_foot": pl.Float32(),  # 0 for his better foot, 1 for the other; between for a two-footed man.
        "situation": SITUATION,
        "technique": TECHNIQUE,
        "first_time": pl.Boolean(),
        "under_pressure": pl.Boolean(),
        "counter_attack": pl.Boolean(),
        "one_on_one": pl.Boolean(),
        "solo": pl.Boolean(),  # He made the chance himself.
        "assisted": pl.Boolean(),
        "assist": ASSIST,
        "last_action": LAST_ACTION,
        "follow_up": pl.Boolean(),  # His team shot moments before.
        # From events. Metres are in the shooter's coordinates, and seconds count back from the shot.
        "pass_x": pl.Float32(),
        "pass_y": pl.Float32(),
        "pass_end_x": pl.Float32(),
        "pass_end_y": pl.Float32(),
        "pass_seconds": pl.Float32(),
        "pass_high": pl.Boolean(),
        "last_x": pl.Float32(),
        "last_y": pl.Float32(),
        "last_seconds": pl.Float32(),
        # In the last few seconds.
        "duels": pl.Float32(),
        "touches": pl.Float32(),
        "crosses": pl.Float32(),
        "through_balls": pl.Float32(),
        "keeper_involved": pl.Boolean(),
        "gained_5s": pl.Float32(),  # Metres toward the goal line that the ball moved in five seconds.
        "gained_10s": pl.Float32(),
        "move_seconds": pl.Float32(),  # Since his team won the ball or restarted play.
        "move_x": pl.Float32(),
        "move_passes": pl.Float32(),
        "shot_seconds": pl.Float32(),  # Since his team's last shot.
        # From a freeze frame.
        "keeper_x": pl.Float32(),
        "keeper_y": pl.Float32(),
        "keeper_cover": pl.Float32(),  # The share of the goal's angle within the keeper's reach.
        "defender_cover": pl.Float32(),  # The share that outfield players hide.
        "open_goal": pl.Float32(),  # The share that nobody covers.
        "blockers": pl.Float32(),  # Defenders in the triangle between the ball and the posts.
        "goal_side": pl.Float32(),  # Defenders nearer the goal than the ball.
        "nearest_defender": pl.Float32(),
        "nearest_in_front": pl.Float32(),
        "crowding": pl.Float32(),  # Defenders, each counting for less the further off he is.
    }
)

SHOTS = pl.Schema(
    {
        "match_id": pl.String(),
        "index": pl.Int32(),  # Order within the match; in a table without matches, within the table.
        "season": pl.String(),
        "competition": pl.String(),
        "period": pl.Int8(),
        "minute": pl.Int32(),  # On the match clock, from 0.
        "clock": pl.Float32(),  # Seconds played, stoppage time included where that is known.
        "team": pl.String(),
        "player_id": pl.String(),
        "assist_player_id": pl.String(),
        "goal": pl.Boolean(),
        # Yardsticks, never features of a model that is used.
        "provider_xg": pl.Float32(),
        "big_chance": pl.Boolean(),
        **BEFORE_THE_STRIKE,
    }
)


def conform_shots(frame: pl.DataFrame) -> pl.DataFrame:
    """The shot table's columns in its order and types, null where absent."""
    absent = (pl.lit(None).alias(name) for name in SHOTS if name not in frame.columns)
    return frame.with_columns(absent).select(pl.col(name).cast(dtype) for name, dtype in SHOTS.items())


def weak_foot_from_habit() -> pl.Expr:
    """
    For a source that names no better foot: the share of his other shots that he took with the other foot.
    """
    footed = pl.col("body_part").is_in(["left_foot", "right_foot"]) & pl.col("player_id").is_not_null()
    same = pl.len().over("player_id", "body_part") - 1
    others = footed.sum().over("player_id") - 1
    usual = pl.when(pl.col("body_part") == "left_foot").then(0.55).otherwise(0.15)  # Most are right-footed.
    return pl.when(footed).then((others - same + 2 * usual) / (others + 2))


KICK_OFF_MINUTE = {1: 0, 2: 45, 3: 90, 4: 105}


def minute_of() -> pl.Expr:
    """An event's minute on the match clock, from 0."""
    return pl.col("period").replace_strict(KICK_OFF_MINUTE, default=120) + pl.col("second") // 60
