"""
The shot table of event data.

Only the kinds, places and times of earlier events describe a shot. Their outcome flags are never read: a
pass is tagged an assist, and a shot saved or blocked, with the result in view.
"""

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.pitch import LENGTH, WIDTH
from scoutline.domain.schema import MatchData
from scoutline.domain.shots import conform_shots, minute_of
from scoutline.models.xg.freeze_frames import describe_frames

ASSIST_SECONDS = 15
SET_PIECE_SECONDS = 12
FOLLOW_UP_SECONDS = 10
RECENT_SECONDS = 8
_NOT_ON_THE_BALL = ("pressure", "card")
_LOOKED_BACK_AT = [
    *["team", "player_id", "type", "subtype", "set_piece", "body_part", "clock"],
    *["x", "y", "end_x", "end_y", "high", "through_ball", "cut_back"],
]


def shots_of(data: MatchData) -> pl.DataFrame:
    events = data.events.filter(~pl.col("type").is_in(_NOT_ON_THE_BALL))
    if not (events["type"] == "shot").any():
        return conform_shots(pl.DataFrame(schema={"match_id": pl.String}))
    past = _Past(events)
    shots = (
        past.shots.drop("assist")
        .hstack(_assist(past))
        .hstack(_last_action(past))
        .hstack(_move(past))
        .join(
            data.matches.select("match_id", "season", "competition"),
            "match_id",
            "left",
            maintain_order="left",
        )
    )
    shots = shots.with_columns(
        minute=minute_of(),
        header=pl.col("body_part").cast(pl.String).is_in(["head", "other"]),
        weak_foot=_weak_foot(pl.lit(_left_footed(past))),
        technique=pl.col("subtype").cast(pl.String).fill_null("normal"),
    )
    frames = describe_frames(shots, data.freeze_frames)
    shots = conform_shots(shots.join(frames, ["match_id", "index"], "left", maintain_order="left"))
    return with_stated_foot(shots, data.players)


def with_stated_foot(shots: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    """The better foot that the provider names overrules the one seen in his play."""
    feet = players.select("player_id", "foot").unique("player_id")
    left_footed = pl.col("foot").replace_strict({"left": 1.0, "both": 0.5, "right": 0.0}, default=None)
    weak_foot = _weak_foot(left_footed).cast(pl.Float32).fill_null(pl.col("weak_foot"))
    shots = shots.join(feet, "player_id", "left", maintain_order="left")
    return shots.with_columns(weak_foot=weak_foot).drop("foot")


def _weak_foot(left_footed: pl.Expr) -> pl.Expr:
    body_part = pl.col("body_part")
    return (
        pl.when(body_part == "left_foot")
        .then(1 - left_footed)
        .when(body_part == "right_foot")
        .then(left_footed)
    )


class _Past:
    """Looks back from every shot at once, and never beyond the start of its period."""

    def __init__(self, events: pl.DataFrame) -> None:
        self.events = events
        self.rows = (events["type"] == "shot").arg_true().to_numpy().astype(np.int64)
        self.shots = events[self.rows]
        self._period = events.select(pl.struct("match_id", "period").rle_id()).to_series().to_numpy()
        self._first_row = self._period.searchsorted(self._period[self.rows])
        # One rising time line for all periods, with long gaps between them.
        self._time = np.maximum.accumulate(self._period * 1e5 + events["second"].fill_null(0).to_numpy())
        placed = pl.col("x").is_not_null() & ~_is("save", "keeper_action")
        self._placed = np.flatnonzero(self._holds(placed | _is("shot")))

    def latest(self, condition: pl.Expr, or_the_shot: bool = False) -> Array:
        """The row of the last earlier event that meets the condition, or -1."""
        meeting = np.concatenate([[-1], np.flatnonzero(self._holds(condition))])
        rows = meeting[meeting.searchsorted(self.rows + or_the_shot) - 1]
        return np.where(rows >= self._first_row, rows, -1)

    def first_within(self, seconds: float) -> Array:
        """
        The earliest row of the last few seconds that has a place on the pitch, which may be the shot's own.
        """
        return np.asarray(
            self._placed[self._time[self._placed].searchsorted(self._time[self.rows] - seconds)]
        )

    def count_since(self, rows: Array, condition: pl.Expr) -> Array:
        before = np.concatenate([[0], self._holds(condition).cumsum()])
        return np.asarray(before[self.rows] - before[rows.clip(0)])

    def at(self, rows: Array) -> pl.DataFrame:
        """
        Those events as each shooter sees them, with `ours` and `seconds` before the shot. -1 gives nulls.
        """
        found = self.events.select(pl.col(_LOOKED_BACK_AT).gather(pl.Series(rows).replace(-1, None)))
        ours = pl.col("team") == self.shots["team"]
        return found.with_columns(
            x=pl.when(ours).then("x").otherwise(LENGTH - pl.col("x")),
            y=pl.when(ours).then("y").otherwise(WIDTH - pl.col("y")),
            ours=ours,
            seconds=(self.shots["clock"] - pl.col("clock")).clip(0),
        )

    def _holds(self, condition: pl.Expr) -> Array:
        return self.events.select(condition.fill_null(False)).to_series().to_numpy()


def _is(*types: str) -> pl.Expr:
    return pl.col("type").is_in(types)


def _left_footed(past: _Past) -> pl.Series:
    """
    For a shooter whose better foot is not on record: the chance that it is the left, from his match so far.
    """

    def used(foot: str) -> pl.Expr:
        return (pl.col("body_part") == foot).fill_null(False).cast(pl.Int32)

    lead = (used("left_foot") - used("right_foot")).cum_sum().over("match_id", "player_id")
    # Each kick is about three times as likely to be with the better foot, which for most is the right.
    return past.events.select(1 / (1 + 3.0 ** (1 - lead.clip(-9, 9)))).to_series()[past.rows]


def _assist(past: _Past) -> pl.DataFrame:
    """A team-mate's pass, with no shot or stoppage since."""
    rows = past.latest(_is("pass", "shot", "foul", "offside"))
    from_team_mate = pl.col("ours") & ~(pl.col("player_id") == past.shots["player_id"]).fill_null(False)
    assisted = _is("pass") & from_team_mate & (pl.col("seconds") <= ASSIST_SECONDS)
    assisted = assisted.fill_null(False) & past.shots["set_piece"].is_null()
    subtype = pl.col("subtype")
    high = pl.col("high") | subtype.is_in(["high", "launch"]).fill_null(False)
    kinds = {
        "none": ~assisted,
        "through_ball": pl.col("through_ball"),
        "cut_back": pl.col("cut_back"),
        "cross": (subtype == "cross") | (pl.col("set_piece").is_in(["corner", "free_kick"]) & high),
        "smart": subtype == "smart",
        "head": (subtype == "head") | (pl.col("body_part") == "head"),
        "high": high,
    }
    # The credit, which no model sees, goes only to a pass that arrived.
    arrived = past.events["success"].fill_null(True)[rows.clip(0)]
    return past.at(rows).select(
        *(
            pl.when(assisted).then(name).alias(f"pass_{name}")
            for name in ("x", "y", "end_x", "end_y", "seconds")
        ),
        pass_high=pl.when(assisted).then(high),
        assisted=assisted,
        assist=_first_that_holds(kinds, "pass"),
        assist_player_id=pl.when(assisted & arrived).then("player_id"),
    )


def _last_action(past: _Past) -> pl.DataFrame:
    # A keeper's event may be logged a moment before the shot that it answers, so it never counts.
    rows = past.latest(~_is("save", "keeper_action"))
    subtype = pl.col("subtype")
    kinds = {
        "rebound": _is("shot"),
        "pass": _is("pass") & pl.col("ours"),
        "carry": _is("carry"),
        "aerial": subtype == "aerial",
        "take_on": subtype.is_in(["attacking", "defending"]),
        "duel": _is("duel"),
        "touch": _is("touch") & pl.col("ours"),
        "recovery": _is("pass", "clearance", "touch"),
    }
    recently = past.first_within(RECENT_SECONDS)
    keeper_acts = past.count_since(recently, _is("save", "keeper_action"))
    keeper_acts_since = past.count_since(rows, _is("save", "keeper_action"))
    shot_before = past.at(past.latest(_is("shot"))).select(pl.when("ours").then("seconds")).to_series()
    return past.at(rows).select(
        last_action=_first_that_holds(kinds, "other"),
        last_x="x",
        last_y="y",
        last_seconds="seconds",
        duels=past.count_since(recently, _is("duel")),
        touches=past.count_since(recently, _is("touch")),
        crosses=past.count_since(recently, subtype == "cross"),
        through_balls=past.count_since(recently, pl.col("through_ball")),
        keeper_involved=keeper_acts > keeper_acts_since,
        shot_seconds=shot_before,
        follow_up=(shot_before <= FOLLOW_UP_SECONDS).fill_null(False),
    )


def _move(past: _Past) -> pl.DataFrame:
    in_control = _is("pass", "shot", "carry")
    holder = pl.when(in_control).then("team").forward_fill()
    new_period = (pl.col("period") != pl.col("period").shift()) | (pl.col("index") < pl.col("index").shift())
    restart = pl.col("set_piece").is_not_null()
    begins = (holder != holder.shift()) | new_period.fill_null(True) | restart
    # A shot that wins the ball back, or is itself a set piece, begins its own move.
    start = past.latest(begins, or_the_shot=True)
    direct = past.shots["set_piece"]
    kind = pl.when(pl.col("ours") & (pl.col("seconds") <= SET_PIECE_SECONDS)).then("set_piece")
    situations = {
        "penalty": pl.lit(direct == "penalty"),
        "free_kick": pl.lit(direct.is_not_null()),
        "corner": kind == "corner",
        "set_piece": kind == "free_kick",
        "throw_in": kind == "throw_in",
    }
    return past.at(past.latest(restart)).select(
        situation=_first_that_holds(situations, "open_play"),
        move_seconds=past.at(start)["seconds"],
        move_x=past.at(start)["x"],
        move_passes=past.count_since(start, _is("pass")),
        **{f"gained_{s}s": past.shots["x"] - past.at(past.first_within(s))["x"] for s in (5, 10)},
    )


def _first_that_holds(conditions: dict[str, pl.Expr], otherwise: str) -> pl.Expr:
    return pl.coalesce(
        *(pl.when(holds).then(pl.lit(name)) for name, holds in conditions.items()), pl.lit(otherwise)
    )
