"""What is learned from single matches and shots: ratings and expected goals."""

import statistics
from functools import cache

import numpy as np
import polars as pl

from accuracy.page import by, shown, table
from scoutline.calibration import log_loss
from scoutline.data.xg import scored_shots
from scoutline.domain.shots import conform_shots
from scoutline.models.ratings.evaluation import GOAL_DIFFERENCE, against_truth
from scoutline.models.xg.model import MODELLED
from scoutline.models.xg.shipped import ShippedModel
from scoutline.models.xg.training import train
from scoutline.scouting.ratings.evaluation import CLASSIFIER, PASSES
from scoutline.simulation import League

STARS = ((0, "ST"), (1, "CM"), (2, "AM"), (4, "RW"), (5, "ST"))
UNSEEN_SEEDS = range(21, 26)
HELD_OUT = {
    "Wyscout": ("wyscout", {"hold_out_competition": ["Premier League"]}),
    "Understat": ("understat", {"hold_out": ["2020/21", "2021/22"]}),
    "StatsBomb": ("statsbomb", {"hold_out": ["2022"]}),
}
LATER_SHOTS = {
    "Understat": ("understat", pl.col("season") >= "2020"),
    "StatsBomb": ("statsbomb", pl.col("season") == "2022"),
}


@cache
def _ratings_tested(bench, name):
    return bench.dataset(name).ratings.evaluate()


@table
def ratings(bench):
    for label, name in (("Wyscout", "wyscout"), ("StatsBomb", "statsbomb")):
        for row in _ratings_tested(bench, name).rows.drop_nulls("adjusted").to_dicts():
            digits = 3 if row["better"] == "lower" else 2
            methods = {"adjusted": "Adjusted", "playerank": "PlayeRank", PASSES: "Completed passes per 90"}
            methods[GOAL_DIFFERENCE] = "Goal difference"
            facts = {"Data": label, "Test": row["test"].capitalize(), "Cases": row["sample"]}
            yield facts | {heading: shown(row[method], digits) for method, heading in methods.items()}


@table
def playerank_classifier(bench):
    for row in _ratings_tested(bench, "wyscout").details[CLASSIFIER].to_dicts():
        figures = {"AUC": shown(row["auc"], 3), "Accuracy": shown(row["accuracy"], 3)}
        yield {"Team vector": row["team_vector"], "Assists": row["assists"]} | figures


@table
def ratings_against_truth(bench):
    results = {"adjusted": [], "playerank": []}
    for seed in UNSEEN_SEEDS:
        plain = starred = League(seed=seed)
        for team, position in STARS:
            starred = starred.with_star(team, position)
        leagues = {"plain": plain, "starred": starred}
        for name, league in leagues.items():
            bench.workspace.import_plan(league.plan(), name)
        for method, found in results.items():
            tables = (bench.workspace.dataset(name).ratings.table(method) for name in leagues)
            found.append(against_truth(*tables, starred.true_players()))
        for name in leagues:
            bench.workspace.remove(name)
    for key, what in (
        ("inflation", "A star's lift to his team-mates, in standard deviations"),
        ("ability", "Correlation with true ability, within position"),
    ):
        means = (statistics.mean(result[key] for result in found) for found in results.values())
        yield {"Test": what} | dict(zip(("Adjusted", "PlayeRank"), means, strict=True))


@cache
def _models(bench, label):
    name, options = HELD_OUT[label]
    return by(bench.dataset(name).xg.evaluate(**options).rows, "model")


@table
def xg(bench):
    tested = {label: _models(bench, label) for label in HELD_OUT}
    yield {"Model": "Shots tested"} | {label: rows["count"]["shots"] for label, rows in tested.items()}
    for model in dict.fromkeys(model for rows in tested.values() for model in rows):
        yield {"Model": model} | {
            label: f"{rows[model]['log_loss']:.4f} / {rows[model]['auc']:.3f}"
            for label, rows in tested.items()
            if model in rows
        }


@table
def xg_by_match(bench):
    headings = {"goals_r2": "Goals: R²", "goals_rmsep": "RMSEP", "goals_floor": "Its floor"}
    headings |= {"points_r2": "Points: R²", "points_rmsep": "Points: RMSEP", "points_floor": "Points: floor"}
    for model in ("count", "logistic", "ensemble"):
        yield {"Model": model} | {h: _models(bench, "Wyscout")[model][key] for key, h in headings.items()}


@table
def xg_untrained(bench):
    for label, (name, held_out) in LATER_SHOTS.items():
        dataset = bench.dataset(name)
        shots = dataset.xg.shot_table.with_columns(scored_shots(dataset.view)["xg"]).filter(
            MODELLED, held_out
        )
        shipped = ShippedModel(dataset.source)
        forecasts = {
            "Location alone": shipped.predict(conform_shots(shots.select("x", "y"))),
            "As shipped": shipped.predict(shots),
            "Adapted": shots["xg"].to_numpy(),
            "The provider's own": shots["provider_xg"].to_numpy(),
        }
        yield {"Data": label} | {
            heading: f"{log_loss(xg, shots['goal']):.4f} / {xg.sum() / shots['goal'].sum():.2f}"
            for heading, xg in forecasts.items()
        }


@table
def xg_by_training_size(bench):
    for label, (name, held_out) in LATER_SHOTS.items():
        dataset = bench.dataset(name)
        shots = dataset.xg.shot_table.filter(MODELLED)
        pool, test, row = shots.filter(~held_out), shots.filter(held_out), {"Data": label}
        for size in (size for size in (300, 1000, 3000, 10_000) if size <= pool.height):
            none_held_out = pl.repeat(False, size, eager=True)
            samples = (pool.sample(size, seed=seed) for seed in range(3))
            models = (train(sample, none_held_out, dataset.source, "ensemble", folds=0) for sample in samples)
            row[f"{size:,} shots"] = shown(
                np.mean([log_loss(m.predict(test), test["goal"]) for m in models]), 4
            )
        yield row
