"""Wyscout's events: numbered subtypes and tags, on a pitch of 100 by 100."""

import polars as pl

from scoutline.domain import pitch, schema
from scoutline.readers import assembly, inference
from scoutline.readers.assembly import coded
from scoutline.readers.wyscout.players import player_id

PERIODS = {"1H": 1, "2H": 2, "E1": 3, "E2": 4}
OFFSIDE = 60  # Ours: the files give an offside no subtype.

# Subtype number: our type, subtype and set piece. Stoppages (50, 51) are left out.
SUBEVENTS: dict[int, tuple[str, str | None, str | None]] = {
    10: ("duel", "aerial", None),
    11: ("duel", "attacking", None),
    12: ("duel", "defending", None),
    13: ("duel", "loose", None),
    20: ("foul", None, None),
    21: ("foul", "handball", None),
    22: ("foul", "late", None),
    23: ("foul", "off_ball", None),
    24: ("foul", "protest", None),
    25: ("foul", "simulation", None),
    26: ("foul", "time_wasting", None),
    27: ("foul", "violent", None),
    30: ("pass", "cross", "corner"),
    31: ("pass", "simple", "free_kick"),
    32: ("pass", "cross", "free_kick"),
    33: ("shot", None, "free_kick"),
    34: ("pass", "simple", "goal_kick"),
    35: ("shot", None, "penalty"),
    36: ("pass", "simple", "throw_in"),
    40: ("keeper_action", None, None),
    OFFSIDE: ("offside", None, None),
    70: ("carry", None, None),
    71: ("clearance", None, None),
    72: ("touch", None, None),
    80: ("pass", "cross", None),
    81: ("pass", "hand", None),
    82: ("pass", "head", None),
    83: ("pass", "high", None),
    84: ("pass", "launch", None),
    85: ("pass", "simple", None),
    86: ("pass", "smart", None),
    90: ("save", "reflex", None),
    91: ("save", None, None),
    100: ("shot", None, None),
}
FLAG_TAGS = {
    "own_goal": 102,
    "big_chance": 201,
    "assist": 301,
    "key_pass": 302,
    "won": 703,
    "through_ball": 901,
    "feint": 1301,
    "miscontrol": 1302,
    "interception": 1401,
    "sliding": 1601,
    "counter_attack": 1901,
    "dangerous_loss": 2001,
    "blocked": 2101,
}
OTHER_TAGS = {
    "goal": 101,
    "left_foot": 401,
    "right_foot": 402,
    "head": 403,
    "take_on_left": 503,
    "take_on_right": 504,
    "high": 801,
    "red": 1701,
    "yellow": 1702,
    "second_yellow": 1703,
    "accurate": 1801,
    "inaccurate": 1802,
}
_BITS = {name: 1 << place for place, name in enumerate(FLAG_TAGS | OTHER_TAGS)}
BIT_OF_TAG = {tag: _BITS[name] for name, tag in (FLAG_TAGS | OTHER_TAGS).items()}


def translate(raw: pl.DataFrame, teams: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The events and periods of the matches in `teams`."""
    # Matches, teams and players are numbers until the end, because texts are slow to compare and to copy.
    numbered = teams.with_row_index("side")
    order = (
        raw.select("match_number", "team_id", "period", "second", "code")
        .with_row_index("row")
        .filter(_first_of_its_id(raw) & (pl.col("period") > 0))
        .sort("match_number", "period", "second", maintain_order=True)
        .join(
            numbered["match_number", "team_id", "side"], on=["match_number", "team_id"], maintain_order="left"
        )
    )
    known = order.filter(pl.col("code").is_in(list(SUBEVENTS)))
    raw = raw[known["row"]].with_columns(match_id="match_number", team=known["side"])
    events = assembly.numbered(inference.with_sequence_facts(_translated(raw)))
    numbers = events["player_id"].drop_nulls().unique()
    ids = numbers.to_frame().select(player_id(pl.first())).to_series()
    events = events.with_columns(
        *teams["match_id", "team"][events["team"]],
        pl.col("player_id", "recipient_id").replace_strict(
            numbers, ids, default=None, return_dtype=pl.String
        ),
    )
    ends = order.group_by("side", "period").agg(pl.max("second"))
    return events, assembly.period_lengths(ends.with_columns(teams["match_id"][ends["side"]]))


def _first_of_its_id(raw: pl.DataFrame) -> pl.Expr:
    # Ids are nearly always unique in a file, which is much quicker to check than uniqueness within a match.
    return pl.lit(
        raw["id"].n_unique() == raw.height or raw.select("match_number", "id").to_struct().is_first_distinct()
    )


def _tagged(*names: str) -> pl.Expr:
    return (pl.col("tags") & sum(_BITS[name] for name in names)) != 0


def _first_tag(names: list[str], dtype: pl.DataType) -> pl.Expr:
    return pl.coalesce(pl.when(_tagged(name)).then(pl.lit(name, dtype)) for name in names)


def _point(prefix: str, known: pl.Expr) -> list[pl.Expr]:
    x, y = (pl.col(prefix + axis).fill_nan(None) for axis in "xy")
    # The two far corners stand in for "no position", except where a corner kick is really taken.
    placeholder = (x == y) & ((x == 0) | (x == 100))
    real = known & (~placeholder | ((pl.col("set_piece") == "corner") & (prefix == "")))
    return [
        pl.when(real).then(x.clip(0, 100) * (pitch.LENGTH / 100)).alias(f"{prefix}x"),
        pl.when(real).then((100 - y.clip(0, 100)) * (pitch.WIDTH / 100)).alias(f"{prefix}y"),
    ]


def _translated(raw: pl.DataFrame) -> pl.DataFrame:
    kinds = {"type": schema.EVENT_TYPE, "subtype": schema.SUBTYPE, "set_piece": schema.SET_PIECE}
    events = raw.with_columns(
        coded(pl.col("code"), {code: names[place] for code, names in SUBEVENTS.items()}, dtype).alias(column)
        for place, (column, dtype) in enumerate(kinds.items())
    )
    kind, subtype, team = pl.col("type"), pl.col("subtype"), pl.col("team_id")
    goal_kick = pl.col("set_piece").eq_missing("goal_kick")
    # Goal kicks carry no accuracy tag, so we look at who has the ball next.
    kept = (team.shift(-1) == team) & (subtype.shift(-1).ne_missing("aerial") | _tagged("won").shift(-1))
    success = pl.when(_tagged("accurate", "inaccurate")).then(_tagged("accurate")).when(goal_kick).then(kept)
    header = pl.when(subtype == "head").then(pl.lit("head", schema.BODY_PART))
    return events.select(
        "match_id",
        "period",
        "second",
        "team",
        *kinds,
        *_point("", ~goal_kick & ~kind.is_in(["save", "keeper_action"])),
        *_point("end_", kind != "shot"),
        *(_tagged(flag).alias(flag) for flag in FLAG_TAGS),
        player_id=pl.when(pl.col("player") != 0).then("player"),
        body_part=pl.coalesce(_first_tag(["left_foot", "right_foot", "head"], schema.BODY_PART), header),
        card=_first_tag(["second_yellow", "red", "yellow"], schema.CARD),
        success=success,
        # The beaten keeper's save carries the goal tag too.
        goal=_tagged("goal") & kind.is_in(["shot", "pass"]),
        on_target=(kind == "shot") & _tagged("accurate", "goal"),
        high=_tagged("high") | subtype.is_in(["high", "launch"]),
        take_on=_tagged("take_on_left", "take_on_right"),
        tackle=(subtype == "defending") & (_tagged("won") | (_tagged("sliding") & _tagged("accurate"))),
    )
