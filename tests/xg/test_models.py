"""Models, against the simulator's true xG."""

import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from scoutline.calibration import log_loss
from scoutline.domain.errors import UnsupportedError
from scoutline.models.xg import trees
from scoutline.models.xg.model import MODELLED, XgModel, fit_model
from scoutline.models.xg.scorer import MODELS
from scoutline.models.xg.training import train
from scoutline.simulation import League
from scoutline.store.files import arrays_from_bytes, arrays_to_bytes


@pytest.fixture(scope="module")
def shots(simulated):
    return simulated.xg.shot_table


def excess_loss(xg, truth):
    """The log loss that a model pays beyond the true chances."""
    xg, truth = xg.to_numpy(), truth.to_numpy()
    return np.mean(truth * np.log(truth / xg) + (1 - truth) * np.log((1 - truth) / (1 - xg)))


def test_the_true_xg_is_recovered_and_more_shots_recover_it_better(shots):
    held_out = shots["match_id"].rle_id() % 8 == 0
    test = shots.filter(held_out, MODELLED)
    few = held_out | (pl.int_range(shots.height, eager=True) > 350)
    small, large = (
        train(shots, out, "simulated", "ensemble", folds=0).predict(test) for out in (few, held_out)
    )
    truth = test["provider_xg"]
    assert np.corrcoef(large, truth)[0, 1] > 0.97
    assert large.mean() == pytest.approx(truth.mean(), rel=0.08)
    assert excess_loss(large, truth) < min(0.003, excess_loss(small, truth))


def test_a_shots_xg_does_not_depend_on_the_outcomes_of_its_match(shots):
    shots = shots.head(1200)
    own = shots["match_id"] == shots.filter(situation="penalty")["match_id"][0]
    flipped = shots.with_columns(goal=pl.col("goal") ^ own, provider_xg=0.5, big_chance=pl.col("goal"))
    before, after = (fit_model(some, "ensemble").predict(some) for some in (shots, flipped))
    assert before.filter(own).equals(after.filter(own))
    assert (before.filter(~own) != after.filter(~own)).any()


@pytest.mark.parametrize("kind", MODELS)
def test_every_model_is_repeatable_and_survives_saving(shots, kind):
    training, test = shots.head(1500), shots.tail(3000).filter(MODELLED)
    model, again = (fit_model(training, kind, folds=0) for _ in range(2))
    loaded = XgModel.from_arrays(arrays_from_bytes(arrays_to_bytes(again.to_arrays())))
    assert loaded.predict(test).equals(model.predict(test))
    constant = log_loss(np.full(test.height, test["goal"].mean()), test["goal"])
    assert log_loss(model.predict(test), test["goal"]) < constant + (0.003 if kind == "count" else -0.02)


def test_a_sample_without_goals_still_gives_chances(shots):
    xg = fit_model(shots.head(200).with_columns(goal=False), "ensemble").predict(
        shots.head(200).filter(MODELLED)
    )
    assert xg.is_between(0, 0.05, closed="right").all()


def test_trees_that_scikit_learn_lays_out_differently_are_refused(monkeypatch):
    inputs = np.random.default_rng(0).normal(size=(3, 1000)).astype(np.float32)
    read = trees._tabled
    monkeypatch.setattr(trees, "_tabled", lambda nodes: (*read(nodes)[:2], -read(nodes)[2]))
    with pytest.raises(UnsupportedError, match="scikit-learn"):
        trees.fit_trees(inputs, inputs[0] > 0, seed=0)


def test_trees_kept_as_arrays_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(5, 3000)).astype(np.float32)
    booster = trees.fit_booster(inputs, random.random(3000) < (inputs[0] * inputs[1] > 0) * 0.6, seed=0)
    assert trees.as_arrays(booster)(inputs) == pytest.approx(booster.decision_function(inputs.T), abs=1e-4)


def test_commands_follow_the_trained_model_and_predict_without_a_training_library(cli, tmp_path):
    cli.workspace.import_plan(League(teams=6, seasons=2, seed=3).plan(), "d")
    last = cli.workspace.dataset().seasons[-1]
    shipped = cli("xg", "shots", "--format", "csv").rows()
    assert cli("xg", "train", "--hold-out", last, "--model", "boosting", "--format", "csv").rows()[
        "sample"
    ].to_list() == ["training", "held out"]
    script = (
        "import sys, scoutline; scoutline.Workspace().dataset().xg.players(); "
        "assert not {'sklearn', 'scipy', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    trained = cli("xg", "shots", "--format", "csv", "--plot", tmp_path / "shots.png").rows()
    assert (trained["xg"] != shipped["xg"]).mean() > 0.9
    table = cli("xg", "table", "--season", last, "--format", "csv", "--plot", tmp_path / "table.svg").rows()
    players = cli(
        "xg", "players", "--season", last, "--format", "csv", "--plot", tmp_path / "players.pdf"
    ).rows()
    assert table["xg"].sum() == pytest.approx(trained.filter(pl.col("season").cast(str) == last)["xg"].sum())
    assert players["xg"].sum() == pytest.approx(table["xg_against"].sum())
    assert table["matches"].to_list() == [10] * 6
    cli("xg", "train", "--model", "shipped")
    assert cli("xg", "shots", "--format", "csv").rows().equals(shipped)
    for arguments, cause in (
        (["train", "--hold-out", "1999"], "no season '1999'"),
        (["train", "--hold-out-competition", table["competition"][0]], "none to train on"),
        (["match", "nothing"], "no match 'nothing'"),
    ):
        result = cli("xg", *arguments)
        assert result.code == 2 and cause in result.err
