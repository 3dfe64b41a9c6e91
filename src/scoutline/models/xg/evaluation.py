"""Every model against every other, on shots that none was fitted to."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.progress import track
from scoutline.models.calibration import scores
from scoutline.models.calibration.estimators import calibration_error
from scoutline.models.xg import outcomes
from scoutline.models.xg.features import BIG_CHANCE, CLASSIC, FEATURES
from scoutline.models.xg.model import MODELLED, unit_keys
from scoutline.models.xg.shipped import ShippedModel
from scoutline.models.xg.training import train

BASELINE = "logistic"
WITH_TAG = "network with Big Chance"
# A name in the comparison: the model, and its features where they are not that model's own.
CONTENDERS: dict[str, tuple[str, Sequence[str] | None]] = {
    "count": ("count", None),
    BASELINE: ("logistic", None),
    "original, logistic's inputs": ("original", CLASSIC),
    "original": ("original", None),
    "network": ("network", None),
    "boosting": ("boosting", None),
    "ensemble": ("ensemble", None),
    WITH_TAG: ("network", [*FEATURES, BIG_CHANCE]),
}
HELD_OUT_SHARE = 0.25


def default_hold_out(shots: pl.DataFrame, matches: pl.DataFrame) -> tuple[pl.Series, str]:
    """The latest quarter of the matches, or without dates a fixed quarter; and that in words."""
    dated = matches.drop_nulls("date").sort("date", "match_id")
    if dated.height == matches.height > 0:
        latest = dated.tail(max(1, round(HELD_OUT_SHARE * dated.height)))
        held_out = shots["match_id"].is_in(latest["match_id"].to_list()).fill_null(False)
        return held_out, f"the last {latest.height:,} matches, from {latest['date'][0]}"
    keys = unit_keys(shots)
    held_out = pl.Series(keys <= np.quantile(np.unique(keys), HELD_OUT_SHARE))
    return held_out, f"a fixed quarter of the {'matches' if matches.height else 'shots'}"


def forecasts(shots: pl.DataFrame, held_out: pl.Series, source: str, seed: int) -> dict[str, pl.Series]:
    """Each contender's xG for the held-out shots, then the shipped model's and the provider's."""
    test = shots.filter(held_out)
    names = [name for name in CONTENDERS if name != WITH_TAG or shots["big_chance"].any()]
    found = {}
    for name in track(names, "Comparing xG models", len(names)):
        kind, features = CONTENDERS[name]
        found[name] = train(shots, held_out, source, kind, features=features, folds=0, seed=seed).predict(
            test
        )
    found["shipped"] = ShippedModel(source).predict(test)
    if not test.filter(MODELLED)["provider_xg"].has_nulls():
        found["provider"] = test["provider_xg"].cast(pl.Float64)
    return found


def shot_scores(xg: pl.Series, goals: pl.Series) -> dict[str, float | None]:
    return {
        "log_loss": scores.log_loss(xg, goals),
        "brier": scores.brier_score(xg, goals),
        "auc": scores.auc(xg, goals),
        "calibration_error": calibration_error(xg, goals, "debiased"),
        "xg_per_goal": float(xg.sum()) / float(goals.sum()) if goals.any() else None,
    }


def compare(test: pl.DataFrame, matches: pl.DataFrame, xg: Mapping[str, pl.Series]) -> pl.DataFrame:
    """A row a model. Penalties count toward points and nothing else."""
    modelled = test.select(MODELLED).to_series()
    shots = test.filter(modelled)
    units = np.unique(unit_keys(shots), return_inverse=True)[1]
    in_play = shots["situation"].ne_missing("free_kick").to_numpy()
    baseline = scores.log_losses(xg[BASELINE].filter(modelled), shots["goal"])
    rows = []
    for name, every in xg.items():
        losses = scores.log_losses(every.filter(modelled), shots["goal"])
        row = {"model": name, "shots": shots.height, **shot_scores(every.filter(modelled), shots["goal"])}
        if in_play.any():
            row["open_play_log_loss"] = losses[in_play].mean()
            row["open_play_auc"] = scores.auc(
                every.filter(modelled).filter(in_play), shots["goal"].filter(in_play)
            )
        row |= _paired_gain(baseline - losses, units)
        rows.append(row | (_match_scores(test.with_columns(xg=every), matches) if matches.height > 1 else {}))
    return pl.DataFrame(rows, infer_schema_length=None).fill_nan(None)


def _paired_gain(gains: Array, units: Array) -> dict[str, float]:
    """The mean with a 95% interval, in which the shots of one match count as one draw."""
    totals = np.bincount(units, gains - gains.mean())
    variance = totals @ totals * len(totals) / (len(totals) - 1) if len(totals) > 1 else np.nan
    reach = 1.96 * np.sqrt(variance) / len(gains)
    return {"gain": gains.mean(), "gain_low": gains.mean() - reach, "gain_high": gains.mean() + reach}


def _match_scores(shots: pl.DataFrame, matches: pl.DataFrame) -> dict[str, float]:
    xg = pl.col("xg")
    in_play = (
        shots.filter(MODELLED)
        .group_by("match_id", "team")
        .agg(scored=pl.col("goal").sum(), expected=xg.sum(), variance=(xg * (1 - xg)).sum())
    )
    sides = outcomes.sides(matches, outcomes.with_moves(shots)).drop_nulls("points")
    goals = sides.join(in_play, ["match_id", "team"], "left", maintain_order="left").fill_null(0)
    return {
        **_fit("goals", *goals.select("scored", "expected", "variance").to_numpy().T),
        **_fit("points", *sides.select("points", "expected_points", "points_variance").to_numpy().T),
    }


def _fit(what: str, actual: Array, expected: Array, variance: Array) -> dict[str, float]:
    """The floor is the RMSEP against outcomes drawn from the model's own chances, worked out exactly."""
    if not len(actual) or not actual.std():
        return {}
    square_error = np.mean((actual - expected) ** 2)
    return {
        f"{what}_r2": 1 - square_error / actual.var(),
        f"{what}_rmsep": np.sqrt(square_error) / actual.mean(),
        f"{what}_floor": np.sqrt(variance.mean()) / expected.mean(),
    }


def big_chance_evidence(test: pl.DataFrame, xg: pl.Series) -> pl.DataFrame:
    """How often goals and misses carry the tag, among chances that look alike without it."""
    shots = test.with_columns(xg=xg).filter(MODELLED)
    tag, goal = pl.col("big_chance"), pl.col("goal")
    bands = {
        "under 0.03": (0, 0.03),
        "0.03 to 0.1": (0.03, 0.1),
        "0.1 to 0.3": (0.1, 0.3),
        "over 0.3": (0.3, 1),
        "all": (0, 1),
    }
    return pl.concat(
        shots.filter(pl.col("xg").is_between(*limits, closed="right")).select(
            xg=pl.lit(band),
            shots=pl.len(),
            goals=goal.sum(),
            goals_tagged=tag.filter(goal).mean(),
            misses_tagged=tag.filter(~goal).mean(),
        )
        for band, limits in bands.items()
    )
