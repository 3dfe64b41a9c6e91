"""An expected-goals model, which never scores a shot with what it learnt from that shot's match."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array, Arrays
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.progress import track
from scoutline.models.calibration.logistic import expit
from scoutline.models.xg.features import feature_table
from scoutline.models.xg.scorer import MODELS, Scorer, fit_scorer, inputs_of, within

FORMAT = 1  # Of a saved model. Raise it when a feature changes its meaning.
FOLDS = 5
FEWEST_SHOTS = 100
PENALTY = (pl.col("situation") == "penalty").fill_null(False)
# The shots that a scorer is for. A penalty has a rate of its own, and a shot from nowhere has no xG.
MODELLED = ~PENALTY & pl.col("x").is_not_null() & pl.col("y").is_not_null()
# About three penalties in four are scored, and a dataset needs many to show otherwise.
_PENALTY_RATE, _PENALTY_WEIGHT = 0.76, 200
_SCORED_AT_ONCE = 32_768  # Few enough for a tree's columns to stay in the processor's cache.

# Gives the log odds of another model for some shots.
Prior = Callable[[pl.DataFrame], Array]


def unit_keys(shots: pl.DataFrame) -> Array:
    """A stable number for what is held out together: a match, or without one, the shots from one spot."""
    spot = pl.concat_str("season", "x", "y", separator=" ", ignore_nulls=True)
    units = shots["match_id"]
    if units.has_nulls():
        units = units.fill_null(shots.select(spot).to_series())
    distinct = units.unique()
    digests = b"".join(hashlib.blake2b(unit.encode(), digest_size=8).digest() for unit in distinct)
    return units.replace_strict(
        distinct, pl.Series(np.frombuffer(digests, "<u8")), return_dtype=pl.UInt64
    ).to_numpy()


@dataclass(frozen=True)
class XgModel:
    kind: str
    scorers: tuple[Scorer, ...]  # One fitted to every training shot, then one without each fold.
    penalty_rates: Array  # One for each scorer.
    trained_on: Array  # Sorted unit keys, dealt to the folds in turn.
    needs_prior: bool

    def scorer_of(self, shots: pl.DataFrame) -> Array:
        """For each shot, the number of the scorer that has not seen it: 0 unless it was trained on."""
        if len(self.scorers) == 1:
            return np.zeros(shots.height, int)
        return _folds(unit_keys(shots), self.trained_on, len(self.scorers) - 1)

    def log_odds(self, shots: pl.DataFrame, prior: Prior | None = None) -> Array:
        """Of shots that are `MODELLED`."""
        assert (prior is not None) == self.needs_prior
        numbers, log_odds = self.scorer_of(shots), np.empty(shots.height, np.float32)
        offsets = prior(shots) if prior else None
        for number in np.unique(numbers):
            scorer, rows = self.scorers[number], np.flatnonzero(numbers == number)
            features = feature_table(shots.filter(numbers == number), scorer.scaling.names.tolist())
            for start in range(0, len(rows), _SCORED_AT_ONCE):
                some = rows[start : start + _SCORED_AT_ONCE]
                log_odds[some] = scorer(
                    features.slice(start, len(some)), None if offsets is None else offsets[some]
                )
        return log_odds

    def predict(self, shots: pl.DataFrame, prior: Prior | None = None) -> pl.Series:
        return chances(shots, lambda modelled: self.log_odds(modelled, prior), self)

    def to_arrays(self) -> Arrays:
        arrays = {
            "format": np.array(FORMAT),
            "kind": np.array(self.kind),
            "penalty_rates": self.penalty_rates,
            "trained_on": self.trained_on,
            "needs_prior": np.array(self.needs_prior),
        }
        for number, scorer in enumerate(self.scorers):
            arrays |= {f"{number}.{name}": array for name, array in scorer.to_arrays().items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "XgModel":
        if arrays.get("format") != FORMAT:
            text = "This dataset's xG model is from another version. Run {command:xg train} again."
            raise InputError(Notice("old_model", text))
        rates = arrays["penalty_rates"]
        scorers = tuple(Scorer.from_arrays(within(arrays, str(number))) for number in range(len(rates)))
        return cls(str(arrays["kind"]), scorers, rates, arrays["trained_on"], bool(arrays["needs_prior"]))


def chances(shots: pl.DataFrame, log_odds: Prior, penalties_by: XgModel) -> pl.Series:
    """The xG of every shot: penalties at their rate, and null where there is no location."""
    modelled, penalty = shots.select(modelled=MODELLED, penalty=PENALTY).get_columns()
    xg = np.full(shots.height, np.nan)
    xg[modelled.to_numpy()] = expit(log_odds(shots.filter(modelled)).astype(float))
    xg[penalty.to_numpy()] = penalties_by.penalty_rates[penalties_by.scorer_of(shots.filter(penalty))]
    return pl.Series("xg", xg, nan_to_null=True)


def fit_model(
    shots: pl.DataFrame,
    kind: str,
    *,
    features: Sequence[str] | None = None,
    prior: Prior | None = None,
    folds: int = FOLDS,
    seed: int = 0,
) -> XgModel:
    """With `folds=0` there is one scorer only, which is for shots that it was not fitted to."""
    if kind not in MODELS:
        raise InputError(f"'{kind}' is not an xG model. They are {', '.join(MODELS)}.")
    modelled, penalties = shots.filter(MODELLED), shots.filter(PENALTY)
    trained_on = np.unique(unit_keys(shots))
    if modelled.height < FEWEST_SHOTS or len(trained_on) < 2:
        raise InputError(
            f"Training needs at least {FEWEST_SHOTS} shots besides penalties, from more than one match, "
            f"and there are {modelled.height:,}. The shipped model needs no training."
        )
    folds = min(folds, len(trained_on))
    table = feature_table(modelled, inputs_of(kind) if features is None else features)
    goals, offsets = modelled["goal"].to_numpy().astype(float), prior(modelled) if prior else None
    shot_folds, penalty_folds = (
        _folds(unit_keys(some), trained_on, max(folds, 1)) for some in (modelled, penalties)
    )
    scorers, rates = [], []
    for left_out in track(range(folds + 1), f"Fitting the {kind} model", folds + 1) if folds else [0]:
        kept = shot_folds != left_out
        scorers.append(
            fit_scorer(
                kind, table.filter(kept), goals[kept], None if offsets is None else offsets[kept], seed
            )
        )
        scored = penalties["goal"].to_numpy()[penalty_folds != left_out]
        rates.append((scored.sum() + _PENALTY_RATE * _PENALTY_WEIGHT) / (len(scored) + _PENALTY_WEIGHT))
    return XgModel(kind, tuple(scorers), np.array(rates), trained_on, prior is not None)


def _folds(keys: Array, trained_on: Array, folds: int) -> Array:
    """From 1 for the keys that were trained on, and 0 for the others."""
    places = trained_on.searchsorted(keys).clip(max=len(trained_on) - 1)
    return np.where(trained_on[places] == keys, 1 + places % folds, 0)
