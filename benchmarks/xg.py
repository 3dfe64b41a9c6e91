"""Training and scoring expected goals."""

from functools import partial

import polars as pl
from sklearn.ensemble import HistGradientBoostingClassifier

from scoutline.models.xg.features import FEATURES, feature_table
from scoutline.models.xg.model import MODELLED
from scoutline.models.xg.shipped import ShippedModel
from scoutline.models.xg.training import train

MILLION = 1_000_000


def run(bench):
    dataset = bench.dataset("wyscout")
    bench.record("Shot table from 3.25 million events", bench.seconds(lambda: dataset.xg.shot_table), "s")
    shots = dataset.xg.shot_table
    models = {"shipped": ShippedModel("wyscout")}

    def fit():
        models["trained"] = train(shots, pl.repeat(False, shots.height, eager=True), "wyscout", "ensemble")

    bench.record(
        f"Train the ensemble and its five folds on {shots.height:,} shots",
        bench.seconds(fit),
        "s",
        "under 30 s",
    )
    many = shots.sample(MILLION, with_replacement=True, seed=0)
    unseen = many.with_columns(match_id="new " + pl.col("match_id"))
    for what, model, some in (
        ("unseen shots", "trained", unseen),
        ("shots, each by its fold", "shipped", many),
    ):
        seconds = bench.seconds(partial(models[model].predict, some), repeat=3)
        bench.record(f"Score a million {what}, features included", seconds, "s", "under 2 s")

    modelled = shots.filter(MODELLED)
    features = feature_table(modelled, list(FEATURES)).fill_null(0).to_numpy()
    peer = HistGradientBoostingClassifier(max_iter=150, max_leaf_nodes=9, early_stopping=False).fit(
        features, modelled["goal"]
    )
    ready = feature_table(many, list(FEATURES)).fill_null(0).to_numpy()
    bench.record(
        "Peer: scikit-learn's trees alone, features ready",
        bench.seconds(lambda: peer.predict_proba(ready)),
        "s",
    )
    bench.record(
        "`xg match`, whole command",
        bench.command("xg", "match", "2058004", "--dataset", "wyscout", repeat=3).seconds,
        "s",
    )
