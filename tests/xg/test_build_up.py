"""The shot table of event data."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from scoutline.domain import schema
from scoutline.models.xg.build_up import shots_of
from scoutline.models.xg.features import FEATURES, feature_table
from scoutline.models.xg.shipped import ShippedModel
from scoutline.simulation import League


def played(*events, frame=()):
    """A match of `(period, second, team, player, type, x, y, further columns)`."""
    names = ("period", "second", "team", "player_id", "type", "x", "y")
    rows = [dict(zip(names, event[:7], strict=True), **event[7]) for event in events]
    table = (
        pl.DataFrame(rows)
        .with_row_index()
        .with_columns(match_id=pl.lit("m"), clock=pl.col("second") + 2700 * (pl.col("period") - 1))
    )
    frames = pl.DataFrame([("m", len(events) - 1, *man) for man in frame], schema.FREEZE_FRAMES, orient="row")
    return shots_of(
        schema.MatchData(
            schema.conform(pl.DataFrame({"match_id": ["m"], "season": ["2020"]}), schema.MATCHES),
            schema.conform(pl.DataFrame({"player_id": ["nine"], "foot": ["left"]}), schema.PLAYERS),
            schema.APPEARANCES.to_frame(),
            schema.conform(table, schema.EVENTS),
            frames,
        )
    )


CROSS = (
    1,
    100,
    "A",
    "seven",
    "pass",
    98,
    5,
    {"subtype": "cross", "end_x": 96.0, "end_y": 33.0, "success": True},
)


def test_a_counter_a_cross_and_a_rebound_are_described():
    first, second = played(
        (1, 92, "B", "five", "pass", 70, 30, {}),
        (1, 94, "A", "four", "pass", 30, 30, {}),
        CROSS,
        (1, 102, "A", "nine", "shot", 96, 33, {"body_part": "right_foot"}),
        (1, 103, "B", "one", "save", None, None, {}),
        (1, 104, "A", "ten", "shot", 101, 35, {"body_part": "head"}),
    ).to_dicts()
    assert (first["assist"], first["assist_player_id"], first["pass_seconds"], first["weak_foot"]) == (
        "cross",
        "seven",
        2,
        1,
    )
    assert (first["move_seconds"], first["move_x"], first["move_passes"], first["gained_10s"]) == (
        8,
        30,
        2,
        96 - 35,
    )
    assert (second["assist"], second["assist_player_id"], second["last_action"]) == ("none", None, "rebound")
    assert (first["follow_up"], second["follow_up"], second["header"], second["minute"]) == (
        False,
        True,
        True,
        1,
    )


def test_the_last_cross_of_a_half_assists_nothing_in_the_next():
    shot = played(CROSS, (2, 1, "A", "nine", "shot", 96, 33, {})).row(0, named=True)
    assert (shot["assist"], shot["assist_player_id"], shot["last_x"], shot["minute"]) == (
        "none",
        None,
        None,
        45,
    )


@pytest.mark.parametrize(
    ("set_piece", "situation"), [(None, "corner"), ("penalty", "penalty"), ("free_kick", "free_kick")]
)
def test_set_pieces(set_piece, situation):
    corner = (1, 100, "A", "seven", "pass", 105, 0, {"set_piece": "corner"})
    shot = played(corner, (1, 103, "A", "nine", "shot", 94, 34, {"set_piece": set_piece})).row(0, named=True)
    assert (shot["situation"], shot["assisted"]) == (situation, set_piece is None)


def test_a_match_without_shots_has_an_empty_table():
    assert played(CROSS).is_empty()


def test_only_those_in_the_way_cover_the_goal():
    def seen(*frame):
        return played((1, 5, "A", "nine", "shot", 94, 34, {}), frame=frame).row(0, named=True)

    keeper, behind, wall = (103, 34, False, True), (90, 34, False, False), (95, 34, False, False)
    assert seen(behind)["open_goal"] == pytest.approx(1)
    assert 1 > seen(keeper, behind)["open_goal"] > 3 * seen(keeper, wall)["open_goal"]
    assert (seen(keeper, behind, wall)["blockers"], seen(keeper, behind, wall)["nearest_defender"]) == (1, 1)
    assert seen()["open_goal"] is None


@pytest.fixture(scope="module")
def matches():
    return League(teams=6, seed=2).play(0, 6)


def test_nothing_known_only_after_the_strike_changes_xg(matches):
    random, events = np.random.default_rng(0), matches.events
    outcome_flags = ["goal", "own_goal", "on_target", "blocked", "block", "assist", "key_pass", "big_chance"]
    is_shot = pl.col("type") == "shot"
    changed = events.with_columns(
        *(
            pl.Series(flag, random.random(events.height) < 0.5)
            for flag in [*outcome_flags, "success", "dangerous_loss"]
        ),
        *(
            pl.when(is_shot).then(pl.Series(60 * random.random(events.height))).otherwise(end).alias(end)
            for end in ("end_x", "end_y")
        ),
        provider_xg=random.random(events.height),
        recipient_id=None,
    )
    before, after = (
        shots_of(matches),
        shots_of(replace(matches, events=schema.conform(changed, schema.EVENTS))),
    )
    assert not before["goal"].equals(after["goal"])
    assert feature_table(before, list(FEATURES)).equals(feature_table(after, list(FEATURES)))
    assert ShippedModel("wyscout").predict(before).equals(ShippedModel("wyscout").predict(after))


@pytest.mark.parametrize("nth", [0, 3, 8])
def test_nothing_that_happens_later_changes_a_shot(matches, nth):
    until_then = pl.col("index") <= pl.col("index").filter(pl.col("type") == "shot").get(nth).over("match_id")
    cut = shots_of(replace(matches, events=matches.events.filter(until_then)))
    assert cut.equals(shots_of(matches).join(cut, ["match_id", "index"], "semi", maintain_order="left"))
