import numpy as np
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from scoutline import calibration
from scoutline.models.calibration.recalibration import held_out_recalibration

RANDOM = np.random.default_rng(0)
SCORES = RANDOM.beta(2, 2, 6000)
OUTCOMES = RANDOM.random(6000) < SCORES**2
GRID = np.linspace(0.05, 0.95, 19)


def test_logistic_and_isotonic_agree_with_scikit_learn():
    def log_odds(scores):
        return np.log(scores / (1 - scores))[:, None]

    line = (
        LogisticRegression(C=1e6, tol=1e-8)
        .fit(log_odds(SCORES), OUTCOMES)
        .predict_proba(log_odds(GRID))[:, 1]
    )
    assert calibration.recalibrate(SCORES, OUTCOMES, "logistic")(GRID) == pytest.approx(line, abs=1e-4)
    steps = IsotonicRegression().fit(SCORES, OUTCOMES).predict(GRID)
    assert calibration.recalibrate(SCORES, OUTCOMES, "isotonic")(GRID) == pytest.approx(steps)


def test_beta_recovers_the_true_curve():
    random = np.random.default_rng(1)
    scores = random.beta(2, 2, 200_000)
    mapped = calibration.recalibrate(scores, random.random(200_000) < scores**2, "beta")(GRID)
    assert mapped == pytest.approx(GRID**2, abs=0.01)


@pytest.mark.parametrize("method", calibration.METHODS)
@pytest.mark.parametrize("outcomes", [[0, 0, 1, 1], [0, 0, 0, 0], [1, 0, 1, 0]])
def test_sure_forecasts_and_separable_outcomes_still_give_probabilities(method, outcomes):
    mapped = calibration.recalibrate([0, 0.2, 0.8, 1], outcomes, method)([0, 0.5, 1])
    assert ((mapped >= 0) & (mapped <= 1)).all()


def test_every_estimator_ranks_bad_forecasts_last():
    ranked = calibration.compare_recalibration(SCORES, OUTCOMES)
    assert ranked.filter(method="none").select("^.*_rank$").row(0) == (4,) * 5


@pytest.mark.parametrize("method", calibration.METHODS)
def test_a_held_out_forecast_is_mapped_without_its_own_outcome(method):
    changed = OUTCOMES[:300] ^ (np.arange(300) == 7)
    before, after = (held_out_recalibration(SCORES[:300], y, method) for y in (OUTCOMES[:300], changed))
    assert before[7] == after[7]
    assert (before != after).any()
