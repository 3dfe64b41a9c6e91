import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from scoutline import InputError, calibration
from scoutline.calibration import ESTIMATORS, Curve, Population, calibration_error
from scoutline.models.calibration.estimators import monotone_bins
from scoutline.models.calibration.forecasts import Tally

SQUARED = Population(1.1, 0.1, Curve("log", "log", 0, 2))
FORECASTS = st.lists(
    st.tuples(st.integers(0, 30).map(lambda n: n / 30), st.booleans()), min_size=1, max_size=80
)
quick = settings(derandomize=True, max_examples=150, deadline=None)


def drawn(size, seed=0, power=1.0):
    random = np.random.default_rng(seed)
    scores = random.beta(2, 3, size)
    return scores, random.random(size) < scores**power


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("norm", [1, 2])
@pytest.mark.parametrize(
    ("scores", "outcomes", "error"),
    [
        ([0.5] * 8, [1, 1, 1, 1, 0, 0, 0, 0], 0),
        ([0.5] * 8, [0, 1] * 4, 0),
        ([0.9] * 4, [0] * 4, 0.9),
        ([0.1] * 10, [1] + [0] * 9, 0),
        ([0.0, -0.0, 1.0], [0, 0, 1], 0),
    ],
)
def test_ties_share_a_bin(estimator, norm, scores, outcomes, error):
    assert calibration_error(scores, outcomes, estimator, norm=norm) == pytest.approx(error, abs=1e-12)


def test_the_estimators_follow_their_formulas():
    scores, outcomes = drawn(1500, power=1.5)
    order = scores.argsort()
    s, y = scores[order].reshape(15, 100), outcomes[order].reshape(15, 100).mean(axis=1)
    widths = (scores * 15).astype(int)
    gaps = np.bincount(widths, scores - outcomes) ** 2 / np.bincount(widths).clip(1)
    expected = {
        "equal_width": gaps.sum() / 1500,
        "equal_mass": np.mean((s.mean(axis=1) - y) ** 2),
        "label_binned": np.mean((s - y[:, None]) ** 2),
        "debiased": np.mean((s.mean(axis=1) - y) ** 2 - y * (1 - y) / 99),
    }
    for name, square in expected.items():
        assert calibration_error(scores, outcomes, name) == pytest.approx(square**0.5)


@quick
@given(FORECASTS, st.integers(0, 30))
def test_the_fast_sweep_stops_where_trying_every_count_does(pairs, threshold):
    scores = np.array([score for score, _ in pairs])
    # Nearly separable outcomes keep the bins in order for longest.
    nearly = (scores * 30 > threshold) ^ (np.arange(len(pairs)) == 0)
    for outcomes in ([outcome for _, outcome in pairs], nearly):
        tally = Tally.of(scores, outcomes)
        falls = (
            b
            for b in range(2, tally.size + 1)
            if (np.diff(tally.merged(tally.equal_mass_starts(b)).rates) < 0).any()
        )
        assert monotone_bins(tally) == next(falls, tally.size + 1) - 1


@quick
@given(FORECASTS, st.sampled_from(ESTIMATORS), st.sampled_from([1, 2]))
def test_the_order_of_rows_changes_nothing(pairs, estimator, norm):
    error = calibration_error(*zip(*pairs, strict=True), estimator, norm=norm)
    assert 0 <= error <= 1
    assert calibration_error(*zip(*pairs[::-1], strict=True), estimator, norm=norm) == error


@pytest.mark.parametrize(
    ("population", "true_error", "size", "published"),
    [
        (Population(2.8, 0.05), 0, 200, [6.72, 2.67, 0.92, 3.45]),
        (Population(2.8, 0.05), 0, 3200, [2.54, 0.69, 0.24, 0.81]),
        (SQUARED, 8.4625, 200, [4.06, 1.41, -1.05, 0.74]),
        (SQUARED, 8.4625, 3200, [0.25, -0.12, -0.26, -0.13]),
    ],
)
def test_bias_matches_an_independent_simulation(population, true_error, size, published):
    bias = calibration.estimator_bias(
        population, size, estimators=["equal_width", "equal_mass", "debiased", "sweep"]
    )
    assert 100 * population.true_error() == pytest.approx(true_error, abs=1e-3)
    # Both sides are means of 1,000 samples.
    assert (
        abs(bias["bias"].to_numpy() - np.array(published) / 100)
        < 3 * 2**0.5 * bias["standard_error"].to_numpy()
    ).all()
    width, mass = bias["bias"].abs()[:2]
    assert mass < width


def test_the_least_biased_bin_count_grows_with_the_sample():
    def best(size):
        bias = calibration.estimator_bias(
            SQUARED, size, estimators=["equal_mass"], bins=[4, 8, 16, 32, 64], simulations=300
        )
        return calibration.least_biased_bins(bias)["bins"].item()

    assert best(200) < best(1600) < best(12800)


def test_the_fitted_population_is_the_one_that_was_drawn_from():
    fitted = calibration.fit_population(*drawn(30_000, power=2))
    assert (fitted.alpha, fitted.beta) == pytest.approx((2, 3), rel=0.03)
    assert fitted.true_error() == pytest.approx(Population(2, 3, SQUARED.curve).true_error(), abs=0.005)


@pytest.mark.parametrize("power", [1.0, 1.3])
def test_the_debiased_interval_covers_the_true_error(power):
    truth = Population(2, 3, Curve("log", "log", 0, power)).true_error()
    rows = (
        calibration.estimates(*drawn(800, seed, power), resamples=60).row(3, named=True) for seed in range(40)
    )
    assert sum(row["low"] - 1e-9 <= truth <= row["high"] for row in rows) >= 34


def test_debiasing_helps_under_norm_one_too():
    mass, debiased = calibration.estimator_bias(
        Population(2, 3), 500, estimators=["equal_mass", "debiased"], norm=1, simulations=100
    )["bias"]
    assert 0 < debiased < 0.7 * mass


def test_overall_scores_agree_with_scikit_learn():
    scores, outcomes = drawn(2000)
    scores = scores.round(2).clip(0.01, 0.99)
    assert calibration.auc(scores, outcomes) == pytest.approx(metrics.roc_auc_score(outcomes, scores))
    assert calibration.log_loss(scores, outcomes) == pytest.approx(metrics.log_loss(outcomes, scores))
    assert calibration.brier_score(scores, outcomes) == pytest.approx(
        metrics.brier_score_loss(outcomes, scores)
    )


def test_ten_shots_of_a_tenth_with_one_goal_are_one_point():
    (point,) = calibration.reliability([0.1] * 10, [1] + [0] * 9).to_dicts()
    assert (point["forecast"], point["observed"]) == pytest.approx((0.1, 0.1))


@pytest.mark.parametrize(
    ("scores", "outcomes", "message"),
    [
        ([0.2, 1.2], [0, 1], "number 2 is 1.2"),
        ([0.2, float("nan")], [0, 1], "from 0 to 1"),
        ([0.2, 0.3, 0.4], [0, 1, 2], "0 or 1"),
        ([], [], "empty"),
        ([0.2], [0, 1], "1 forecasts but 2 outcomes"),
        (["high"], [1], "must be numbers"),
    ],
)
def test_bad_input_is_explained(scores, outcomes, message):
    with pytest.raises(InputError, match=message):
        calibration_error(scores, outcomes)
