"""Habits: how a player's actions spread over places, directions and situations, counted match by match."""

from dataclasses import dataclass
from math import pi, prod

import numpy as np
import polars as pl

from scoutline.domain import pitch
from scoutline.domain.schema import MatchData
from scoutline.profiles.counts import described
from scoutline.profiles.lines import line_numbers


@dataclass(frozen=True)
class Axis:
    """One way to sort actions into classes. `names` say them in words, where that is useful."""

    value: pl.Expr
    names: tuple[str, ...]
    mirrors: bool = False  # On the other flank, the classes come in reverse order.
    smooth: bool = False  # Neighbouring classes are alike.


@dataclass(frozen=True)
class Habit:
    key: str
    label: str
    group: str
    actions: pl.Expr
    axes: tuple[Axis, ...]
    phrases: tuple[str, ...] = (
        "{0}",
        "{1}",
        "{0} {1}",
    )  # How to name its classes; none if no reader could use them.
    who: str = "player_id"

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(axis.names) for axis in self.axes)

    @property
    def size(self) -> int:
        return prod(self.shape)


def _bands(value: pl.Expr, edges: list[float], names: list[str], *, mirrors: bool = False) -> Axis:
    band = sum(((value >= edge).cast(pl.Int8) for edge in edges), pl.lit(0, pl.Int8))
    return Axis(band, tuple(names), mirrors, smooth=True)


def _classes(tests: dict[str, pl.Expr], *, mirrors: bool = False) -> Axis:
    value = pl.coalesce(pl.when(test).then(number) for number, test in enumerate(tests.values()))
    return Axis(value, tuple(tests), mirrors)


_THIRDS = ["in his own third", "in midfield", "in the final third"]
_LANES = ["on the right", "right of centre", "in the centre", "left of centre", "on the left"]


def _depth(x: pl.Expr, bands: int) -> Axis:
    names = [_THIRDS[int(3 * (band + 0.5) / bands)] for band in range(bands)]
    return _bands(x, [pitch.LENGTH * band / bands for band in range(1, bands)], names)


def _lane(y: pl.Expr, bands: int) -> Axis:
    names = [_LANES[int(5 * (band + 0.5) / bands)] for band in range(bands)]
    return _bands(y, [pitch.WIDTH * band / bands for band in range(1, bands)], names, mirrors=True)


def _direction(angle: pl.Expr, bands: int) -> Axis:
    ways = [
        "back",
        "to the right",
        "to the right",
        "forward",
        "forward",
        "to the left",
        "to the left",
        "back",
    ]
    names = [ways[int(8 * (band + 0.5) / bands)] for band in range(bands)]
    return _bands(angle, [pi * (2 * band / bands - 1) for band in range(1, bands)], names, mirrors=True)


c = pl.col
kind, subtype, x, y, end_x, end_y = c("type"), c("subtype"), c("x"), c("y"), c("end_x"), c("end_y")
_pass = c("is_pass") & c("open_play")
_dead_ball = c("is_pass") & ~c("open_play")
_defends = (subtype == "defending") | c("interception") | kind.is_in(["clearance", "foul", "pressure"])
_foot = _classes(
    {
        "with the right foot": c("body_part") == "right_foot",
        "with the head": c("body_part") == "head",
        "with the left foot": c("body_part") == "left_foot",
    },
    mirrors=True,
)
_range = _bands(c("length"), [9, 15, 23, 35], ["very short", "short", "medium", "long", "very long"])
_reach = _bands(c("length"), [13, 27], ["short", "medium", "long"])
_outcome = _classes({"successful": c("success").fill_null(True), "unsuccessful": pl.lit(True)})
_pass_kind = _classes(
    {
        name: subtype == key
        for key, name in {
            "simple": "along the ground",
            "high": "lofted",
            "launch": "launched",
            "head": "headed",
            "smart": "through the lines",
            "cross": "crossed",
            "hand": "thrown",
        }.items()
    }
)
_duel_kind = _classes(
    {
        "in the air": subtype == "aerial",
        "on the ball": subtype == "attacking",
        "against the ball": subtype == "defending",
        "for a loose ball": subtype == "loose",
    }
)
_duel_result = _classes({"won": c("won"), "drawn": c("success"), "lost": pl.lit(True)})
_action = _classes(
    {
        "a simple pass": subtype == "simple",
        "a header": subtype == "head",
        "a cross": subtype == "cross",
        "an ambitious pass": kind == "pass",
        "a shot": kind == "shot",
        "a run": kind == "carry",
        "a touch": kind == "touch",
        "a clearance": kind == "clearance",
        "a dribble": subtype == "attacking",
        "an aerial duel": subtype == "aerial",
        "a challenge": pl.lit(True),
    }
)
_before = Axis(
    c("before"), (*(f"after {name}" for name in _action.names), "on receiving", "on winning the ball")
)

HABITS = (
    Habit("pass_origins", "Where he passes from", "passing", _pass, (_depth(x, 9), _lane(y, 9))),
    Habit("pass_targets", "Where he passes to", "passing", _pass, (_depth(end_x, 7), _lane(end_y, 7))),
    Habit(
        "pass_sonar", "Passing direction and range", "passing", _pass, (_range, _direction(c("angle"), 16))
    ),
    Habit(
        "pass_kinds", "His passes", "passing", _pass, (_pass_kind, _outcome, _depth(x, 3)), ("{0}", "{0} {2}")
    ),
    Habit(
        "lofted",
        "Direction of long balls",
        "passing",
        _pass & c("high"),
        (_direction(c("angle"), 12), _lane(y, 3)),
        ("{0}",),
    ),
    Habit(
        "tempo",
        "When he releases the ball",
        "passing",
        _pass,
        (
            _bands(
                c("held"),
                [1, 1.5, 2, 2.6, 3.3, 4.2, 6],
                ["at once", "at once", "quickly", "quickly", "unhurried", "unhurried", "late", "late"],
            ),
            _reach,
        ),
        ("{0}",),
    ),
    Habit(
        "pace",
        "Weight of pass",
        "passing",
        _pass & c("completed"),
        (
            _bands(
                c("length") / c("lasted"),
                [3, 4.5, 6, 8, 11, 15],
                ["soft", "soft", "soft", "firm", "firm", "driven", "driven"],
            ),
            _reach,
        ),
        ("{0}",),
    ),
    Habit(
        "feet",
        "How he strikes the ball",
        "physical",
        kind.is_in(["pass", "shot", "clearance"]),
        (
            _foot,
            _classes(
                {
                    "passing": _pass & (subtype != "cross"),
                    "crossing": _pass,
                    "shooting": kind == "shot",
                    "at set pieces": _dead_ball,
                    "clearing": pl.lit(True),
                }
            ),
        ),
        (),
    ),
    Habit(
        "receptions",
        "Where he receives",
        "involvement",
        c("completed"),
        (_depth(end_x, 7), _lane(end_y, 7)),
        who="recipient_id",
    ),
    Habit(
        "supply",
        "Passes he receives",
        "involvement",
        c("completed"),
        (_reach, _direction(c("angle"), 8)),
        ("{0}", "{0} and played {1}"),
        "recipient_id",
    ),
    Habit(
        "sequences",
        "His choice of action",
        "involvement",
        c("open_play"),
        (_action, _before),
        ("{0}", "{0} {1}"),
    ),
    Habit(
        "carry_origins",
        "Where he runs with the ball",
        "carrying",
        c("is_carry") | (subtype == "attacking"),
        (_depth(x, 6), _lane(y, 5)),
    ),
    Habit(
        "carry_sonar",
        "His runs",
        "carrying",
        ~kind.is_in(["pass", "clearance"]) & (c("length") > 2),
        (_direction(c("angle"), 8), _bands(c("length"), [6, 14], ["short", "medium", "long"])),
        ("{0}", "{1}", "{1} and {0}"),
    ),
    Habit(
        "duel_results",
        "His duels",
        "duels",
        kind == "duel",
        (_duel_kind, _duel_result, _depth(x, 3)),
        ("{0}", "{1} {0}", "{0} {2}"),
    ),
    Habit(
        "aerial_places",
        "Where he heads the ball",
        "duels",
        subtype.is_in(["aerial", "head"]),
        (_depth(x, 7), _lane(y, 5)),
    ),
    Habit("defending_places", "Where he defends", "defending", _defends, (_depth(x, 7), _lane(y, 7))),
    Habit(
        "shot_places",
        "Where he shoots from",
        "shooting",
        c("is_shot"),
        (
            _bands(x, [80, 88.5, 96], ["from far out", "from the edge", "in the box", "from close in"]),
            _bands(y, [25, 31, 37, 43], _LANES, mirrors=True),
        ),
    ),
    Habit(
        "cross_places",
        "Where he crosses from",
        "creation",
        _pass & (subtype == "cross"),
        (_bands(x, [82, 93], ["from deep", "level with the box", "from the byline"]), _lane(y, 6)),
    ),
    Habit(
        "dead_balls",
        "Set pieces he takes",
        "set-pieces",
        _dead_ball,
        (
            _classes(
                {
                    "corners": c("set_piece") == "corner",
                    "throw-ins": c("set_piece") == "throw_in",
                    "free kicks": c("set_piece") == "free_kick",
                }
            ),
            _depth(x, 3),
            _lane(y, 2),
            _reach,
        ),
        ("{0}", "{0} {1}"),
    ),
    Habit(
        "set_piece_roles",
        "Where he is at restarts",
        "set-pieces",
        c("open_play"),
        (
            _classes(
                {
                    "at his team's corners": c("restart") == 1,
                    "at opponents' corners": c("restart") == -1,
                    "at his team's throw-ins": c("restart") == 2,
                    "at opponents' throw-ins": c("restart") == -2,
                    "at his team's goal kicks": c("restart") == 3,
                    "at opponents' goal kicks": c("restart") == -3,
                }
            ),
            _depth(x, 4),
            _lane(y, 3),
        ),
        (),
    ),
)


def habit_counts(data: MatchData) -> pl.DataFrame:
    """For each appearance, the counts of every class of every habit, side by side in one array."""
    events = _in_context(described(data.events))
    lines = {who: line_numbers(events, data.appearances, who) for who in {habit.who for habit in HABITS}}
    blocks = []
    for habit in HABITS:
        cell = pl.lit(lines[habit.who]).cast(pl.Int64)
        for axis in habit.axes:
            cell = cell * len(axis.names) + axis.value
        cells = events.select(cell.filter(habit.actions).drop_nulls()).to_series().to_numpy()
        counts = np.bincount(cells, minlength=data.appearances.height * habit.size)
        blocks.append(counts.clip(max=255).astype(np.uint8).reshape(-1, habit.size))
    return data.appearances.select("match_id", "player_id", habits=pl.Series(np.hstack(blocks)))


def _in_context(events: pl.DataFrame) -> pl.DataFrame:
    """Adds what came before each action."""
    side, second = c("side"), c("second")
    events = events.with_columns(angle=pl.arctan2(end_y - y, end_x - x), action=_action.value)

    def last(value: pl.Expr, among: pl.Expr) -> pl.Expr:
        return pl.when(among).then(value).forward_fill().shift()

    released = kind.is_in(["pass", "shot", "clearance"])
    received = last(c("recipient_id").fill_null(""), released) == c("player_id")
    his_own = c("player_id").shift().over("side") == c("player_id")
    restart_kind = c("set_piece").replace_strict({"corner": 1, "throw_in": 2, "goal_kick": 3}, default=0)
    soon_after_restart = second - last(second, ~c("open_play")) < 6
    ours = last(side, ~c("open_play")) == side
    return events.with_columns(
        held=pl.when(received).then(second - last(second, released)),
        lasted=second.shift(-1) - second,
        before=pl.when(his_own)
        .then(c("action").shift().over("side"))
        .when(received)
        .then(len(_action.names))
        .otherwise(len(_action.names) + 1),
        restart=pl.when(soon_after_restart).then(
            last(restart_kind, ~c("open_play")) * pl.when(ours).then(1).otherwise(-1)
        ),
    )
