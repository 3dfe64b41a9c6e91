"""Training and testing xG models on a dataset."""

from typing import TYPE_CHECKING

import polars as pl

from scoutline import calibration
from scoutline.data.view import View
from scoutline.data.xg import XG_MODEL, shot_table
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.text import plural
from scoutline.models.xg import evaluation
from scoutline.models.xg.model import MODELLED
from scoutline.models.xg.shipped import ShippedModel
from scoutline.models.xg.training import train
from scoutline.scouting.answer import Answer
from scoutline.scouting.xg.picking import ShotPicker
from scoutline.scouting.xg.questions import EvaluateXg, HoldingOut, Train
from scoutline.store.files import arrays_to_bytes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PER_SHOT = ("model", "log_loss", "brier", "auc", "calibration_error", "gain", "gain_low", "gain_high")


def _held_out(data: View, asked: HoldingOut) -> pl.Series:
    source, seasons, competitions = ShotPicker(data), asked.hold_out, asked.hold_out_competition
    in_season = pl.col("season").is_in([source.season(season) for season in seasons])
    in_competition = pl.col("competition").is_in([source.named("competition", name) for name in competitions])
    held_out = shot_table(data).select((in_season | in_competition).fill_null(False)).to_series()
    if held_out.all():
        raise InputError("Every shot is held out, which leaves none to train on.")
    return held_out


def train_model(data: View, asked: Train) -> Answer:
    held_out, kind, seed = _held_out(data, asked), asked.model, asked.seed
    if kind == "shipped":
        with data.change("a change of xG model") as draft:
            draft.manifest.attachments.pop(XG_MODEL, None)
        return Answer("The shipped model serves every xg command again", pl.DataFrame({"model": [kind]}))
    shots = shot_table(data)
    model = train(shots, held_out, data.source, kind, seed=seed)
    scored = shots.with_columns(
        xg=model.predict(shots), shipped=ShippedModel(data.source).predict(shots), held_out=held_out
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
        Notice(
            "how_to",
            "Penalties are left out of these figures. {option:model} shipped goes back to the shipped model.",
        ),
    )
    with data.change("a change of xG model") as draft:
        draft.attach(XG_MODEL, arrays_to_bytes(model.model.to_arrays()))
    return Answer(f"The {kind} model for '{data.name}'", pl.DataFrame(rows), notes)


def _provider_loss(shots: pl.DataFrame) -> float | None:
    return (
        None
        if shots["provider_xg"].has_nulls()
        else calibration.log_loss(shots["provider_xg"], shots["goal"])
    )


def comparison(data: View, asked: EvaluateXg) -> Answer:
    shots, held_out, which, seed = shot_table(data), _held_out(data, asked), "those held out", asked.seed
    if not held_out.any():
        held_out, which = evaluation.default_hold_out(shots, data.match_table)
    test = shots.filter(held_out)
    modelled = test.select(MODELLED).to_series()
    if not modelled.any():
        raise InputError("The held-out part has no shots besides penalties. Hold out more.")
    xg = evaluation.forecasts(shots, held_out, data.source, seed)
    rows = evaluation.compare(test, ShotPicker(data).matches_of(test), xg)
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
    if ShippedModel(data.source).has_seen(test):
        notes.append(
            "The shipped model is no fair rival here: it was fitted to other matches of these same seasons."
        )

    def draw() -> "Figure":
        from scoutline.charts.calibration import reliability_diagram

        shown = [name for name in (evaluation.BASELINE, "ensemble", "provider") if name in xg]
        goals = test["goal"].filter(modelled)
        curves = {name: calibration.reliability(xg[name].filter(modelled), goals) for name in shown}
        return reliability_diagram(
            curves, xg["ensemble"].filter(modelled).to_numpy(), "xG on held-out shots", data.credit
        )

    return Answer(f"xG models on '{data.name}'", rows, tuple(notes), _PER_SHOT, details, draw)
