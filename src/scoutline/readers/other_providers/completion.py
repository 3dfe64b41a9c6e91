"""What these providers log unevenly, made even: receivers, assists and the keeper's side of a shot."""

import polars as pl

from scoutline.readers import inference

_SECONDS_FROM_ASSIST_TO_GOAL = 15


def with_fouled(events: pl.DataFrame) -> pl.DataFrame:
    """Some providers log the man fouled as an event of his own, just before or after the foul."""
    fouled = pl.when("fouled").then("player_id")
    beside = pl.coalesce(fouled.shift(step) for step in (-1, 1, -2, 2))
    return events.with_columns(
        pl.col("recipient_id").fill_null(pl.when(pl.col("type") == "foul").then(beside))
    )


def completed(events: pl.DataFrame, stints: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    """`events` are those of one match, in order."""
    inferred = inference.with_sequence_facts(events)["recipient_id"]
    events = events.with_columns(pl.col("recipient_id").fill_null(inferred)).with_row_index("row")
    events = events.with_columns(assist=pl.col("assist") | pl.col("row").is_in(_assists(events)))
    return pl.concat([events, _saves(events, stints, players)], how="diagonal_relaxed").sort(
        "row", maintain_order=True
    )


def _assists(events: pl.DataFrame) -> list[int]:
    """The passes that reached a man who then scored."""
    releases = events.filter(pl.col("type").is_in(["pass", "shot", "clearance"]))
    scores = (pl.col("goal") & pl.col("set_piece").is_null()).shift(-1)
    reached = (pl.col("type") == "pass") & (pl.col("recipient_id") == pl.col("player_id").shift(-1))
    soon = pl.col("second").shift(-1) - pl.col("second") <= _SECONDS_FROM_ASSIST_TO_GOAL
    return releases.filter(scores, reached, soon, pl.col("period") == pl.col("period").shift(-1))[
        "row"
    ].to_list()


def _saves(events: pl.DataFrame, stints: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    """One for each shot on target. The keeper is the man named so or, failing that, the one furthest back."""

    def moment(prefix: str = "") -> pl.Expr:
        return pl.col(f"{prefix}period").cast(pl.Float64) * 10_000 + pl.col(f"{prefix}second")

    habits = events.group_by("player_id").agg(
        depth=pl.mean("x"), sent_off=moment().filter(pl.col("card") != "yellow").min()
    )
    men = stints.join(habits, on="player_id", how="left").join(
        players.select("player_id", "line"), on="player_id", how="left"
    )
    shots = events.filter("on_target").select("row", "period", "second", "goal", shooters="team")
    on_pitch = moment().is_between(
        moment("on_").fill_null(0), pl.min_horizontal(moment("off_"), "sent_off").fill_null(float("inf"))
    )
    return (
        shots.join(men, how="cross")
        .filter(on_pitch, pl.col("team") != pl.col("shooters"))
        .sort(pl.col("line").ne_missing("GK"), "depth", "player_id", nulls_last=True)
        .unique("row", keep="first")
        .select(
            *["row", "match_id", "period", "second", "team", "player_id"],
            type=pl.lit("save", events.schema["type"]),
            success=~pl.col("goal"),
        )
    )
