"""
What each action is worth, in chances of a goal, and to which part of the game it belongs.

Nothing here knows whether a shot went in, except the keeper's part. The shares were chosen on the English,
German and Italian leagues of the Wyscout open data.
"""

import polars as pl
from polars import col

from scoutline.domain.schema import MatchData
from scoutline.models.ratings.threat import completion, opposing_threat, threat
from scoutline.profiles.lines import WHILE_ON_THE_PITCH

PARTS = {
    "shooting": "Getting shots",
    "creating": "Creating chances",
    "progressing": "Passing forward",
    "keeping_the_ball": "Keeping the ball",
    "carrying": "Carrying and dribbling",
    "receiving": "Finding space",
    "defending": "Defending",
    "duelling": "Headers and loose balls",
    "shot_stopping": "Shot stopping",
}

# About the edge of the box. Beyond it, credit comes from the shot that follows, if one does.
_MOST_THREAT = 0.06
_SHOOTER, _CREATOR, _RECEIVER = 0.75, 0.65, 0.4
_SET_PIECE, _SAFE_PASS, _ACCURACY, _BALL_WON, _CONTEST = 0.3, 0.5, 0.4, 0.3, 0.5
# Of the shots that do not score, the share that the keeper has to save.
_SAVED_SHARE = 0.27

_kind, _subtype = col("type"), col("subtype")
_here, _there, _theirs = col("here"), col("there"), col("theirs")
_succeeded = col("success").cast(pl.Float32)
_gain = (_there - _here).clip(0)
_stake = _here + _theirs
_open_pass = (_kind == "pass") & col("set_piece").is_null()
_completed = (_kind == "pass") & col("success")


def _sum(*terms: tuple[pl.Expr, pl.Expr]) -> pl.Expr:
    return pl.sum_horizontal(pl.when(applies).then(value) for applies, value in terms)


_OWN = {
    "creating": _sum((_completed & ~_open_pass, _SET_PIECE * _gain)),
    "progressing": _sum((_completed & _open_pass, _gain)),
    "keeping_the_ball": _sum(
        (_completed & _open_pass, _SAFE_PASS * _here),
        (_open_pass, _ACCURACY * (_succeeded - col("expected")) * (_there + col("theirs_there"))),
        (col("miscontrol"), -_ACCURACY * _stake),
    ),
    "carrying": _sum(
        (~_kind.is_in(["pass", "clearance"]), _gain),
        # A man who gets past one time in three is worth letting try.
        (_subtype == "attacking", _CONTEST * (_succeeded - 1 / 3) * _stake),
    ),
    "defending": _sum(
        (col("interception") | col("recovery") | col("tackle"), _BALL_WON * _stake),
        ((_kind == "clearance") | col("block"), _BALL_WON / 2 * _theirs),
        (_subtype == "defending", _CONTEST * (_succeeded - 0.5) * _stake),
        (_kind == "foul", -_CONTEST * _theirs),
    ),
    "duelling": _sum((_subtype.is_in(["aerial", "loose"]), _CONTEST * (_succeeded - 0.5) * _stake)),
}
_RECEIVED = {
    "receiving": _sum((_completed, _RECEIVER * _gain)),
    "carrying": _sum((_kind == "foul", _CONTEST * _theirs)),
}


def action_values(data: MatchData) -> pl.DataFrame:
    """Each player-match's value from everything but shots."""
    start, end = (col("x"), col("y")), (col("end_x"), col("end_y"))
    worth = {
        "here": threat(*start),
        "there": threat(*end),
        "theirs": opposing_threat(*start),
        "theirs_there": opposing_threat(*end),
    }
    capped = {name: value.clip(0, _MOST_THREAT) for name, value in worth.items()}
    events = data.events.lazy().with_columns(**capped, expected=completion()).cache()
    own = events.select("match_id", "player_id", **_OWN)
    received = events.drop_nulls("recipient_id").select("match_id", player_id="recipient_id", **_RECEIVED)
    return _by_line(own.collect(), received.collect())


def shots_on_target(data: MatchData) -> pl.DataFrame:
    return data.events.filter("on_target").select("match_id", "index")


def with_parts(
    lines: pl.DataFrame, actions: pl.DataFrame, shots: pl.DataFrame, on_target: pl.DataFrame
) -> pl.DataFrame:
    """Lines with each of PARTS, and the match's `xg_against`. Penalties count for nobody."""
    shots = shots.filter(~col("penalty")).drop_nulls("xg")
    xg = col("xg")
    # Getting shots is more of a skill than the odd tap-in, so a chance is pulled toward a typical one.
    chance = xg / 2 + 0.15 * xg.sqrt()
    keepers = lines.filter(position="GK").select(
        "match_id", "clock_on", "clock_off", keeper="player_id", side="team"
    )
    faced = (
        shots.join(on_target, on=["match_id", "index"], how="semi", maintain_order="left")
        .join(keepers, on="match_id", maintain_order="left")
        .filter(col("team") != col("side"), WHILE_ON_THE_PITCH)
    )
    usually_scores = xg / (xg + _SAVED_SHARE * (1 - xg))
    # Scaled to this dataset's goals: if the mean were not 0, keepers would gain just by being busy.
    usually_scores *= col("goal").sum() / usually_scores.sum()
    values = _by_line(
        actions,
        shots.select("match_id", "player_id", shooting=_SHOOTER * chance),
        shots.select("match_id", player_id="assist_player_id", creating=_CREATOR * chance),
        faced.select("match_id", player_id="keeper", shot_stopping=usually_scores - col("goal")),
    )
    valued = lines.join(values, on=["match_id", "player_id"], how="left", maintain_order="left")
    made = shots.group_by("match_id", opponent="team").agg(
        xg_against=col("xg").cast(pl.Float64).sum().round(6)
    )
    valued = valued.join(made, on=["match_id", "opponent"], how="left", maintain_order="left")
    return valued.with_columns(col(*PARTS, "xg_against").fill_null(0))


def _by_line(*credits: pl.DataFrame) -> pl.DataFrame:
    # In millionths of a goal: whole numbers add up to the same in any order.
    stacked = pl.concat(credits, how="diagonal_relaxed").drop_nulls("player_id")
    values = pl.exclude("match_id", "player_id")
    totals = (
        stacked.with_columns((values * 1e6).round().cast(pl.Int64)).group_by("match_id", "player_id").sum()
    )
    return totals.with_columns(values / 1e6).sort("match_id", "player_id")
