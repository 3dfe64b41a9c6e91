"""How held-out log loss falls with more training shots, and how the shipped model copes with less detail."""

import numpy as np
import polars as pl

from scoutline.calibration import log_loss
from scoutline.domain.shots import conform_shots
from scoutline.xg.model import MODELLED
from scoutline.xg.shipped import ShippedModel
from scoutline.xg.training import train

SAMPLES = 3


def run(bench):
    bench.workspace.import_files(sorted(bench.data.glob("understat/*epl*")), "understat")
    understat, statsbomb = bench.workspace.dataset("understat"), bench.dataset("statsbomb")
    _curve(bench, understat, pl.col("season") >= "2020", (300, 1000, 3000, 10_000, 30_000))
    _curve(bench, statsbomb, pl.col("season") == "2022", (300, 1000, 3000))


def _curve(bench, dataset, held_out, sizes):
    shots = dataset.xg.shot_table.filter(MODELLED)
    pool, test = shots.filter(~held_out), shots.filter(held_out)

    def record(what, loss):
        bench.record(
            f"{dataset.name}, {what}: log loss above the provider's", 100 * (loss / provider - 1), "%"
        )

    provider, shipped = log_loss(test["provider_xg"], test["goal"]), ShippedModel(dataset.source)
    record(
        "shipped, locations alone",
        log_loss(shipped.predict(conform_shots(test.select("x", "y"))), test["goal"]),
    )
    record("shipped", log_loss(shipped.predict(test), test["goal"]))
    for size in sizes:
        none_held_out = pl.repeat(False, size, eager=True)
        samples = (pool.sample(size, seed=seed) for seed in range(SAMPLES))
        models = (train(sample, none_held_out, dataset.source, "ensemble", folds=0) for sample in samples)
        record(
            f"trained on {size:,}", np.mean([log_loss(model.predict(test), test["goal"]) for model in models])
        )
