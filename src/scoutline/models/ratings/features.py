"""PlayeRank's features: a player's counts in a match, one for each kind of event and its outcome."""

import polars as pl
from polars import col

_OPEN_PLAY = col("set_piece").is_null() | (col("set_piece") == "kick_off")
_PASS, _SHOT, _TOUCH = (col("type") == kind for kind in ("pass", "shot", "touch"))
_FREE_KICK = col("set_piece") == "free_kick"
_SUBTYPE = col("subtype").fill_null("simple")

_PASSES = {
    name: _PASS & _OPEN_PLAY & (subtype == _SUBTYPE)
    for name, subtype in {
        "simple pass": "simple",
        "high pass": "high",
        "headed pass": "head",
        "hand pass": "hand",
        "launch": "launch",
        "smart pass": "smart",
        "cross": "cross",
    }.items()
}
_ATTEMPTS = {
    **_PASSES,
    **{f"{kind} duel": col("subtype") == kind for kind in ("aerial", "attacking", "defending", "loose")},
    "shot": _SHOT & _OPEN_PLAY,
    "run": col("type") == "carry",
    "clearance": col("type") == "clearance",
    "corner": col("set_piece") == "corner",
    "free kick": _FREE_KICK & _PASS & (_SUBTYPE != "cross"),
    "free-kick cross": _FREE_KICK & _PASS & (_SUBTYPE == "cross"),
    "free-kick shot": _FREE_KICK & _SHOT,
    "goal kick": col("set_piece") == "goal_kick",
    "throw-in": col("set_piece") == "throw_in",
    "penalty": col("set_piece") == "penalty",
}
_TOUCH_TAGS = {
    "interception": "interception",
    "counter-attack": "counter_attack",
    "dangerous loss": "dangerous_loss",
    "missed ball": "miscontrol",
    "feint": "feint",
    "opportunity": "big_chance",
}
_RULES = {
    **{f"{name}: accurate": rule & col("success") for name, rule in _ATTEMPTS.items()},
    **{f"{name}: not accurate": rule & ~col("success") for name, rule in _ATTEMPTS.items()},
    **{f"{name}: assist": rule & col("assist") for name, rule in _PASSES.items()},
    **{f"{name}: key pass": rule & col("key_pass") for name, rule in _PASSES.items()},
    **{f"touch: {name}": _TOUCH & col(flag) for name, flag in _TOUCH_TAGS.items()},
    "foul: no card": (col("type") == "foul") & col("card").is_null(),
    "foul: yellow card": col("card") == "yellow",
    "foul: second yellow": col("card") == "second_yellow",
    "foul: red card": col("card") == "red",
}

FEATURES = tuple(_RULES)
ASSISTS = tuple(name for name in FEATURES if name.endswith(": assist"))


def count_features(events: pl.DataFrame) -> pl.DataFrame:
    """One row for each player and match in which he did anything."""
    marked = events.lazy().drop_nulls("player_id").select("match_id", "player_id", **_RULES)
    counts = marked.group_by("match_id", "player_id").agg(col(FEATURES).sum().cast(pl.UInt16))
    return counts.sort("match_id", "player_id").collect()
