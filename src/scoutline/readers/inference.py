"""What some providers do not record, worked out from the order of events."""

import polars as pl

from scoutline.domain.text import listed
from scoutline.readers.assembly import STINTS

_SECONDS_BEFORE_A_FOUL = 6
_SECONDS_OF_A_RUN = 15


def with_sequence_facts(events: pl.DataFrame) -> pl.DataFrame:
    """Fill in receivers, fouled players, runs with the ball, blocks and recoveries. Events are in order."""
    kind, team, player = pl.col("type"), pl.col("team"), pl.col("player_id")
    period = pl.struct("match_id", "period").rle_id()
    events = events.with_columns(_period=period).with_columns(_side=pl.col("_period") * 2 + _is_first_team())
    events = events.with_columns(
        _next_mate=player.shift(-1).over("_side"), _next_second=pl.col("second").shift(-1).over("_side")
    )

    def opponent_before(steps: int) -> pl.Expr:
        recent = (pl.col("second") - pl.col("second").shift(steps)).is_between(0, _SECONDS_BEFORE_A_FOUL)
        return pl.when(recent & (team.shift(steps) != team)).then(player.shift(steps))

    completed = (kind == "pass") & pl.col("success") & (pl.col("_next_mate") != player)
    on_a_man = (kind == "foul") & pl.col("subtype").is_in(["late", "violent"]).fill_null(True)
    could_run = (kind == "touch") | (pl.col("subtype") == "attacking")
    kept_it = (pl.col("_next_mate") == player) & (
        pl.col("_next_second") - pl.col("second") < _SECONDS_OF_A_RUN
    )
    has_end = kind.is_in(["pass", "clearance", "carry"]) | (could_run & kept_it)

    on_ball = kind.is_in(["pass", "shot", "carry", "clearance", "touch", "save"])
    holder = pl.when(on_ball).then(pl.col("_side"))
    from_opponent = holder.forward_fill().shift() == (pl.col("_side") ^ 1)
    stays_ours = holder.backward_fill().shift(-1) == pl.col("_side")
    gathers = kind.is_in(["pass", "carry", "touch"]) & pl.col("set_piece").is_null()
    return events.with_columns(
        pl.when(has_end).then(pl.col("end_x", "end_y")),
        recipient_id=pl.when(completed)
        .then("_next_mate")
        .when(on_a_man)
        .then(pl.coalesce(opponent_before(1), opponent_before(2))),
        block=on_ball & (kind != "save") & pl.col("blocked").shift() & from_opponent,
        recovery=gathers & from_opponent & stays_ours,
    ).drop("_period", "_side", "_next_mate", "_next_second")


def missing_stints(events: pl.DataFrame, stints: pl.DataFrame) -> tuple[pl.DataFrame, tuple[str, ...]]:
    """
    Line-ups for the teams that have none, and a warning. The first eleven to act started. Each later man
    replaced whoever was first to fall silent for good, half way between their two events.
    """
    side = ["match_id", "team"]
    acts = events.select(*side, "player_id", "period", "second", "card")
    listed_teams = stints.select(side).unique()
    whole = listed_teams.filter(pl.len().over("match_id") == 2)["match_id"]
    acts = acts.filter(~pl.col("match_id").is_in(whole.implode()))
    acts = acts.join(listed_teams, on=side, how="anti", maintain_order="left")
    time = pl.concat_list(pl.col("period", "second").cast(pl.Float64))
    men = acts.drop_nulls("player_id").group_by(*side, "player_id", maintain_order=True)
    spans = men.agg(first=time.first(), last=time.last(), sent_off=(pl.col("card") != "yellow").any())
    rows = []
    for squad in spans.partition_by(side):
        rows += (team := squad.to_dicts())
        playing = [man for man in team[:11] if not man["sent_off"]]
        for man in team[11:]:
            period, second = man["first"]
            if playing:
                playing.remove(leaving := min(playing, key=lambda other: other["last"]))
                last_period, last_second = min(leaving["last"], man["first"])
                second = (second + last_second) / 2 if last_period == period else 0.0
                leaving.update(off_period=int(period), off_second=second)
            man.update(on_period=int(period), on_second=second)
            playing += [] if man["sent_off"] else [man]
    matches = listed(sorted(set(spans["match_id"])))
    warning = f"No line-ups came with match {matches}, so minutes are estimated from the events."
    return pl.DataFrame(rows, STINTS), (warning,) if rows else ()


def _is_first_team() -> pl.Expr:
    return (pl.col("team") == pl.col("team").first().over("_period")).cast(pl.UInt32)
