"""Held-out accuracy on the real data."""

import polars as pl
import pytest

from scoutline import Workspace
from scoutline.calibration import auc, log_loss
from scoutline.models.xg import shipped
from scoutline.models.xg.model import MODELLED
from scoutline.models.xg.training import train


def by_model(answer):
    return {row["model"]: row for row in answer.rows.to_dicts()}


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    return Workspace(tmp_path_factory.mktemp("shots"))


def test_wyscout_england(wyscout):
    answer = wyscout.xg.evaluate(hold_out_competition="Premier League")
    models = by_model(answer)
    default = models["ensemble"]
    assert default["open_play_log_loss"] <= 0.279 and 0.80 <= default["open_play_auc"] < 0.82
    assert default["calibration_error"] < 0.02
    assert models["network"]["gain_low"] > 0
    assert (
        default["goals_floor"]
        < default["goals_rmsep"]
        < models["logistic"]["goals_rmsep"]
        < models["count"]["goals_rmsep"]
    )
    assert models["network with Big Chance"]["auc"] > 0.83
    long_shots = answer.details["Who gets the Big Chance tag"].row(0, named=True)
    assert long_shots["goals_tagged"] > 0.9 and long_shots["misses_tagged"] < 0.6


def test_understat_premier_league(real_data, tables):
    tables.import_files(sorted(real_data.glob("understat/*epl*")), "understat")
    models = by_model(tables.dataset("understat").xg.evaluate(hold_out=["2020/21", "2021/22"]))
    assert models["provider"]["log_loss"] == pytest.approx(0.2555, abs=1e-4)
    assert models["ensemble"]["log_loss"] < 0.2656
    assert models["ensemble"]["calibration_error"] < 0.02
    assert models["network"]["gain_low"] > 0
    assert models["shipped"]["log_loss"] < 1.01 * models["logistic"]["log_loss"]


def test_statsbomb_world_cup(statsbomb):
    models = by_model(statsbomb.xg.evaluate(hold_out_competition="World Cup"))
    assert models["ensemble"]["log_loss"] < 1.035 * models["provider"]["log_loss"]
    assert models["ensemble"]["calibration_error"] < 0.02
    assert models["network"]["gain"] > 0 and models["shipped"]["gain"] > 0


def test_a_table_without_matches_gets_figures_per_shot(real_data, tables):
    tables.import_files(real_data / "opta", "opta")
    dataset = tables.dataset("opta")
    assert dataset.xg.shots().rows.height == 8118 - 27  # Own goals are no shots.
    answer = dataset.xg.evaluate()
    assert "goals_rmsep" not in answer.rows.columns
    models = by_model(answer)
    assert (
        models["network with Big Chance"]["log_loss"]
        < models["ensemble"]["log_loss"]
        < models["logistic"]["log_loss"]
    )


def test_the_shipped_model_has_not_seen_the_open_matches_that_it_scores(wyscout):
    shots = wyscout.xg.shot_table.filter(MODELLED)
    model = shipped.ShippedModel("wyscout")
    assert (shipped.load("wyscout").scorer_of(shots) > 0).all()
    honest, in_sample = model.predict(shots), model.predict(shots.with_columns(match_id=pl.lit("new")))
    assert log_loss(in_sample, shots["goal"]) < log_loss(honest, shots["goal"]) - 0.002
    assert 0.78 < auc(honest, shots["goal"]) < 0.82
    assert honest.sum() == pytest.approx(shots["goal"].sum(), rel=0.02)


def test_a_held_out_test_on_the_open_data_does_not_start_from_the_shipped_model(wyscout):
    shots = wyscout.xg.shot_table
    assert not train(
        shots, shots["competition"] != "World Cup", "wyscout", "network", folds=0
    ).model.needs_prior


def test_shoot_outs_and_own_goals_have_no_xg(wyscout):
    shots = wyscout.xg.shots(match="2058004").rows
    assert (shots["goal"].sum(), shots["penalty"].sum()) == (1, 1)
    assert wyscout.xg.match("2058004").rows["goals"].to_list() == [1, 1]
