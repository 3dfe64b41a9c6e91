"""How each count metric is read off the events. The words for them are in `domain.metrics`."""

import polars as pl

from scoutline.domain import pitch
from scoutline.domain.pitch import YARD

MIN_CARRY_METRES = 5
_SECONDS_FROM_PASS_TO_SHOT = 10

kind, subtype, set_piece = pl.col("type"), pl.col("subtype"), pl.col("set_piece")
x, y, end_x, end_y = pl.col("x"), pl.col("y"), pl.col("end_x"), pl.col("end_y")
success, won, goal = pl.col("success"), pl.col("won"), pl.col("goal")
length, gain, forward = pl.col("length"), pl.col("gain"), pl.col("forward")
is_pass, completed, open_play = pl.col("is_pass"), pl.col("completed"), pl.col("open_play")
shot, carry, touch = pl.col("is_shot"), pl.col("is_carry"), pl.col("is_touch")
into_box, into_final_third = pl.col("into_box"), pl.col("into_final_third")
THIRDS = {
    "defensive": x < pitch.LENGTH / 3,
    "middle": x.is_between(pitch.LENGTH / 3, 2 * pitch.LENGTH / 3),
    "final": x > 2 * pitch.LENGTH / 3,
}


def described(events: pl.DataFrame) -> pl.DataFrame:
    """Events with the facts that many counts share, and those that depend on the events around them."""
    # A goal kick with no recorded position was taken from the six-yard box.
    from_x = x.fill_null(pl.when(set_piece == "goal_kick").then(5.5))
    from_y = y.fill_null(pl.when(set_piece == "goal_kick").then(pitch.WIDTH / 2))
    period = pl.col("index") == 0
    period = (period | (pl.col("period") != pl.col("period").shift())).cum_sum()
    first_team = pl.when(period.ne_missing(period.shift())).then("team").forward_fill()
    frame = events.lazy().with_columns(
        # One number for a team within a period, so that nothing carries over a break.
        side=period * 2 + (pl.col("team") == first_team),
        length=((end_x - from_x) ** 2 + (end_y - from_y) ** 2).sqrt(),
        forward=end_x - from_x,
        gain=pitch.distance_to_goal(from_x, from_y) - pitch.distance_to_goal(end_x, end_y),
        into_box=pitch.in_attacking_box(end_x, end_y) & ~pitch.in_attacking_box(from_x, from_y),
        into_final_third=(end_x > 2 * pitch.LENGTH / 3) & (from_x <= 2 * pitch.LENGTH / 3),
        is_pass=kind == "pass",
        completed=(kind == "pass") & success.fill_null(False),
        open_play=set_piece.is_null(),
        is_shot=(kind == "shot") & set_piece.ne_missing("penalty"),
    )
    on_ball = kind.is_in(["pass", "shot", "carry", "clearance", "touch", "keeper_action"])
    on_ball |= subtype.eq_missing("attacking") | pl.col("tackle") | ((kind == "save") & success)
    releases = kind.is_in(["pass", "shot", "clearance"])
    builds = releases | (pl.col("take_on") & subtype.eq_missing("attacking") & won)
    side, row = pl.col("side"), pl.int_range(pl.len())

    def next_row(among: pl.Expr) -> pl.Expr:
        return pl.when(among).then(row).backward_fill().shift(-1)

    frame = frame.with_columns(
        next_touch=next_row(on_ball), next_release=next_row(releases), next_build=next_row(builds)
    )

    def ours(at: pl.Expr) -> pl.Expr:
        return side.gather(at) == side

    release, first = pl.col("next_release"), pl.col("next_build")
    second = first.gather(first)
    soon = pl.col("second").gather(release) - pl.col("second") <= _SECONDS_FROM_PASS_TO_SHOT

    def leads_to(outcome: pl.Expr) -> pl.Expr:
        later = ours(second) & outcome.gather(second) & open_play.gather(first) & open_play.gather(second)
        return builds & (completed | ~is_pass) & ours(first) & ((outcome & open_play).gather(first) | later)

    return frame.with_columns(
        is_carry=~releases & (length >= MIN_CARRY_METRES),
        is_touch=on_ball & pl.col("player_id").gather("next_touch").ne_missing(pl.col("player_id")),
        keeps_ball=ours(release),
        sets_up_shot=is_pass
        & (pl.col("assist") | (completed & ours(release) & soon & (shot & open_play).gather(release))),
        creates_shot=leads_to(shot),
        creates_goal=leads_to(shot & goal),
        is_progressive=completed & open_play & (into_box | ((gain >= 10 * YARD) & (x >= 0.4 * pitch.LENGTH))),
    ).collect(engine="in-memory")


def _with_completed(key: str, passes: pl.Expr) -> dict[str, pl.Expr]:
    return {key: is_pass & passes, f"{key}_completed": completed & passes}


def _with_won(key: str, duels: pl.Expr, winning: pl.Expr = won) -> dict[str, pl.Expr]:
    return {key: duels, f"{key}_won": duels & winning}


def _by_third(key: str, actions: pl.Expr) -> dict[str, pl.Expr]:
    return {key: actions, **{f"{key}_{name}_third": actions & third for name, third in THIRDS.items()}}


def _sum_of(amount: pl.Expr, over: pl.Expr) -> pl.Expr:
    return pl.when(over).then(amount)


_penalty = set_piece == "penalty"
_header = pl.col("body_part") == "head"
_in_box = pitch.in_attacking_box(x, y)
_cross = (subtype == "cross") & open_play
_long = length > 30 * YARD
_straight = length * 0.5**0.5
_take_on = pl.col("take_on")
_defends = (kind == "clearance") | pl.col("interception") | (kind == "duel") | (subtype == "sweep")

# Credited to the player who acted.
OWN_COUNTS: dict[str, pl.Expr] = {
    "goals": goal,
    "non_penalty_goals": goal & set_piece.ne_missing("penalty"),
    "shots": shot,
    "shots_on_target": shot & pl.col("on_target"),
    "shots_in_box": shot & _in_box,
    "shots_outside_box": shot & ~_in_box,
    "headed_shots": shot & _header,
    "headed_goals": shot & _header & goal,
    "shots_blocked": shot & pl.col("blocked"),
    "shot_metres": _sum_of(pitch.distance_to_goal(x, y), shot),
    "passes": is_pass,
    "passes_completed": completed,
    **_with_completed("short_passes", length < 15 * YARD),
    **_with_completed("medium_passes", length.is_between(15 * YARD, 30 * YARD)),
    **_with_completed("long_passes", _long),
    **_with_completed("forward_passes", forward > _straight),
    "sideways_passes": is_pass & (forward.abs() <= _straight),
    "back_passes": is_pass & (-forward > _straight),
    "high_passes": is_pass & open_play & pl.col("high"),
    "headed_passes": is_pass & _header,
    "switches": is_pass & open_play & ((end_y - y).abs() >= 40 * YARD),
    "pass_metres": _sum_of(length, completed),
    "progressive_passes": pl.col("is_progressive"),
    "progressive_pass_metres": _sum_of(gain, completed & (gain > 0)),
    "passes_into_final_third": completed & open_play & into_final_third,
    "passes_into_box": completed & open_play & into_box,
    "deep_completions": completed & open_play & ~_cross & (pitch.distance_to_goal(end_x, end_y) <= 20),
    "progressive_carries": carry & (into_box | ((gain >= 10 * YARD) & (end_x > pitch.LENGTH / 2))),
    "progressive_carry_metres": _sum_of(gain, carry & (gain > 0)),
    "assists": is_pass & pl.col("assist"),
    "key_passes": pl.col("sets_up_shot"),
    "shot_creating_actions": pl.col("creates_shot"),
    "goal_creating_actions": pl.col("creates_goal"),
    "through_balls": is_pass & pl.col("through_ball"),
    **_with_completed("crosses", _cross),
    "crosses_into_box": completed & _cross & into_box,
    "carries": carry,
    "carry_metres": _sum_of(length, carry),
    "carries_into_final_third": carry & into_final_third,
    "carries_into_box": carry & into_box,
    **_with_won("take_ons", _take_on & (subtype == "attacking")),
    "dispossessed": (subtype == "attacking") & ~_take_on & ~success,
    "miscontrols": pl.col("miscontrol"),
    **_by_third("touches", touch),
    "touches_own_box": touch & pitch.in_own_box(x, y),
    "touches_in_box": touch & _in_box,
    **_with_won("aerials", subtype == "aerial"),
    **_with_won("attacking_duels", subtype == "attacking"),
    **_with_won("defensive_duels", subtype == "defending", success),
    **_with_won("loose_ball_duels", subtype == "loose"),
    **_by_third("tackles", pl.col("tackle")),
    "tackles_won": pl.col("tackle") & pl.col("keeps_ball"),
    "sliding_tackles": pl.col("sliding"),
    "dribbled_past": (subtype == "defending") & _take_on & ~success,
    **_by_third("interceptions", pl.col("interception") & ~pl.col("block")),
    "blocks": pl.col("block"),
    "clearances": kind == "clearance",
    "recoveries": pl.col("recovery"),
    "pressures": kind == "pressure",
    "pressures_final_third": (kind == "pressure") & THIRDS["final"],
    "corners": is_pass & (set_piece == "corner"),
    "free_kick_passes": is_pass & (set_piece == "free_kick"),
    "free_kick_shots": shot & (set_piece == "free_kick"),
    "throw_ins": set_piece == "throw_in",
    "set_piece_key_passes": pl.col("sets_up_shot") & ~open_play,
    "penalties": _penalty,
    "penalty_goals": _penalty & goal,
    "fouls": (kind == "foul") & ~subtype.is_in(["protest", "time_wasting"]).fill_null(False),
    "yellow_cards": pl.col("card") != "red",
    "red_cards": pl.col("card") != "yellow",
    "offsides": kind == "offside",
    "own_goals": pl.col("own_goal"),
    "shots_faced": kind == "save",
    "saves": (kind == "save") & success,
    "keeper_exits": kind == "keeper_action",
    "sweeper_actions": _defends & ~pitch.in_own_box(x, y),
    "goal_kicks": set_piece == "goal_kick",
    "keeper_throws": subtype == "hand",
    **_with_completed("launches", length > 40 * YARD),
}

# Credited to the event's recipient.
RECEIVED_COUNTS: dict[str, pl.Expr] = {
    "passes_received": completed,
    "long_passes_received": completed & _long,
    "progressive_passes_received": pl.col("is_progressive"),
    "fouls_won": kind == "foul",
}
