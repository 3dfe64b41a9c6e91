"""Training and testing xG models on a dataset."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from scoutline import calibration
from scoutline.data.shots import ShotSource
from scoutline.domain.errors import InputError
from scoutline.domain.text import plural
from scoutline.scouting.answer import Answer
from scoutline.xg import evaluation
from scoutline.xg.model import MODELLED
from scoutline.xg.shipped import ShippedModel
from scoutline.xg.training import TrainedModel, train

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PER_SHOT = ("model", "log_loss", "brier", "auc", "calibration_error", "gain", "gain_low", "gain_high")


def held_out_shots(source: ShotSource, seasons: Sequence[str], competitions: Sequence[str]) -> pl.Series:
    in_season = pl.col("season").is_in([source.season(season) for season in seasons])
    in_competition = pl.col("competition").is_in([source.named("competition", name) for name in competitions])
    held_out = source.shots.select((in_season | in_competition).fill_null(False)).to_series()
    if held_out.all():
        raise InputError("Every shot is held out, which leaves none to train on.")
    return held_out


def trained(source: ShotSource, held_out: pl.Series, kind: str, seed: int) -> tuple[TrainedModel, Answer]:
    shots = source.shots
    model = train(shots, held_out, source.dataset.source, kind, seed=seed)
    scored = shots.with_columns(
        xg=model.predict(shots), shipped=ShippedModel(source.dataset.source).predict(shots), held_out=held_out
    ).filter(MODELLED)
    rows = [
        {"sample": name, "shots": sample.height, "goals": sample["goal"].sum()}
        | evaluation.shot_scores(sample["xg"], sample["goal"])
        | {"shipped_log_loss": calibration.log_loss(sample["shipped"], sample["goal"])}
        | {"provider_log_loss": _provider_loss(sample)}
        for name, sample in (
            ("training", scored.filter(~pl.col("held_out"))),
            ("held out", scored.filter("held_out")),
        )
        if sample.height
    ]
    notes = (
        "This model now serves every xg command. A training shot is scored by a copy that never saw its "
        "match.",
        "Penalties are left out of these figures. `xg train --model shipped` goes back to the shipped model.",
    )
    return model, Answer(f"The {kind} model for '{source.dataset.name}'", pl.DataFrame(rows), notes)


def _provider_loss(shots: pl.DataFrame) -> float | None:
    return (
        None
        if shots["provider_xg"].has_nulls()
        else calibration.log_loss(shots["provider_xg"], shots["goal"])
    )


def comparison(source: ShotSource, held_out: pl.Series, seed: int) -> Answer:
    shots, dataset, which = source.shots, source.dataset, "those held out"
    if not held_out.any():
        held_out, which = evaluation.default_hold_out(shots, dataset.match_table)
    test = shots.filter(held_out)
    modelled = test.select(MODELLED).to_series()
    if not modelled.any():
        raise InputError("The held-out part has no shots besides penalties. Hold out more.")
    xg = evaluation.forecasts(shots, held_out, dataset.source, seed)
    rows = evaluation.compare(test, source.matches_of(test), xg)
    notes = [
        f"Trained on {plural(shots.filter(~held_out, MODELLED).height, 'shot')} and tested on "
        f"{int(modelled.sum()):,}: {which}. Penalties count only toward points.",
        "Gain is the log loss saved against logistic regression, with a 95% paired interval. "
        "Calibration error is debiased.",
    ]
    details = {}
    if per_match := [name for name in rows.columns if name.startswith(("goals_", "points_"))]:
        details["For each team and match"] = rows.select("model", *per_match)
        notes.append(
            "RMSEP is the error over the mean. Its floor is what the model would score if it were "
            "exactly right."
        )
    if evaluation.WITH_TAG in xg:
        details["Who gets the Big Chance tag"] = evaluation.big_chance_evidence(test, xg["network"])
        notes.append(
            "The Big Chance tag is given by someone who has seen the outcome: among like chances, goals "
            "carry it far more often than misses. No model in use has it."
        )
    if ShippedModel(dataset.source).has_seen(test):
        notes.append(
            "The shipped model is no fair rival here: it was fitted to other matches of these same seasons."
        )

    def draw() -> "Figure":
        from scoutline.charts.calibration import reliability_diagram

        shown = [name for name in (evaluation.BASELINE, "ensemble", "provider") if name in xg]
        goals = test["goal"].filter(modelled)
        curves = {name: calibration.reliability(xg[name].filter(modelled), goals) for name in shown}
        return reliability_diagram(
            curves, xg["ensemble"].filter(modelled).to_numpy(), "xG on held-out shots", dataset.credit
        )

    return Answer(f"xG models on '{dataset.name}'", rows, tuple(notes), _PER_SHOT, details, draw)
