"""The models on rows whose truth is known."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import sqrtm
from sklearn.neighbors import NearestNeighbors

from scoutline.domain import progress
from scoutline.models.archetypes import evaluation, grid, portrait
from scoutline.models.archetypes.marginals import Marginals, level_scores
from scoutline.models.archetypes.model import Cohort, Model
from scoutline.models.archetypes.seasons import Seasons
from scoutline.models.archetypes.settings import METHODS

KEYS = ["non_penalty_goals", "shots", "shots_on_target", "passes", "passes_completed", "crosses"]
GOALS, SHOTS, ON_TARGET, PASSES, COMPLETED, CROSSES = range(6)


def made_up_cohort(rows=3000, seed=0):
    """Backs cross and strikers shoot. Only the strikers' shots rise with level."""
    rng = np.random.default_rng(seed)
    classes, levels = np.arange(rows) % 2, rng.uniform(0, 100, rows)
    shots = rng.poisson(np.where(classes, 1 + levels / 25, 0.5))
    on_target = rng.binomial(shots, 0.4)
    passes = rng.poisson(rng.gamma(8, np.where(classes, 3, 6)))
    crosses = rng.binomial(passes, np.where(classes, 0.01, 0.08))
    values = [rng.binomial(on_target, 0.3), shots, on_target, passes, rng.binomial(passes, 0.8), crosses]
    numbers = np.arange(rows)
    return Cohort(
        np.array(KEYS), np.array(["LB", "ST"]), np.column_stack(values), classes, levels, numbers, numbers
    )


def assert_valid(rows):
    assert (rows >= 0).all() and (rows == rows.round()).all()
    for part, whole in ((GOALS, ON_TARGET), (ON_TARGET, SHOTS), (COMPLETED, PASSES), (CROSSES, PASSES)):
        assert (rows[:, part] <= rows[:, whole]).all()


def sample(model, weights, level=None, count=8000):
    rng = np.random.default_rng(1)
    levels = rng.uniform(0, 100, count) if level is None else np.full(count, level)
    return model.sample(np.tile(weights, (count, 1)), levels, rng)[0]


@pytest.fixture(scope="module", params=METHODS)
def model(request):
    return Model.fit(made_up_cohort(), request.param, seed=0, steps=700)


def test_every_method_gives_valid_rows_with_the_true_means(model):
    backs, strikers = sample(model, [1.0, 0.0]), sample(model, [0.0, 1.0])
    assert_valid(np.vstack([backs, strikers]))
    assert backs[:, CROSSES].mean() == pytest.approx(48 * 0.08, rel=0.15)
    assert strikers[:, GOALS].mean() == pytest.approx(3 * 0.4 * 0.3, rel=0.25)
    assert np.corrcoef(backs[:, PASSES], backs[:, CROSSES])[0, 1] > 0.4


def test_level_moves_only_the_class_that_it_truly_moves(model):
    def lift(weights):
        return sample(model, weights, 90)[:, SHOTS].mean() - sample(model, weights, 10)[:, SHOTS].mean()

    assert lift([0.0, 1.0]) == pytest.approx(80 / 25, rel=0.4)
    assert abs(lift([1.0, 0.0])) < 0.4


def test_a_blend_is_one_player_between_two_and_not_some_of_each(model):
    backs, between, strikers = (sample(model, [1 - w, w])[:, PASSES] for w in (0.0, 0.5, 1.0))
    assert between.mean() == pytest.approx((backs.mean() + strikers.mean()) / 2, rel=0.08)
    assert between.std() < 0.85 * np.concatenate([backs, strikers]).std()


def test_a_saved_model_samples_the_same_without_jax_scipy_or_scikit_learn(model, tmp_path):
    np.savez(tmp_path / "model.npz", allow_pickle=False, **model.to_arrays())
    script = """
import sys
sys.modules.update(jax=None, optax=None, scipy=None, sklearn=None)
import numpy as np
from scoutline.models.archetypes.model import Model
model = Model.from_arrays(dict(np.load("model.npz")))
np.save("rows.npy", model.sample(np.tile([0.7, 0.3], (50, 1)), np.full(50, 80), np.random.default_rng(1))[0])
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert np.array_equal(np.load(tmp_path / "rows.npy"), sample(model, [0.7, 0.3], 80, 50))


def test_training_reports_progress_and_repeats_from_a_seed():
    cohort, seen = made_up_cohort(400), []
    with progress.listening(lambda *report: seen.append(report)):
        first, again, other = (
            Model.fit(cohort, "gan", seed, steps=100).sampler.network for seed in (3, 3, 4)
        )
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not np.array_equal(first["output"], other["output"])
    assert seen[:3] == [("Training the GAN", done, 2) for done in range(3)]


@given(st.integers(0, 1000), st.floats(0.1, 100), st.floats(0, 1))
def test_any_scores_decode_to_valid_rows(seed, wildness, weight):
    cohort, rng = made_up_cohort(40, seed), np.random.default_rng(seed)
    marginals, _ = Marginals.fit(KEYS, cohort.values, cohort.classes, rng)
    scores, weights = wildness * rng.standard_normal((200, 6)), np.tile([weight, 1 - weight], (200, 1))
    assert_valid(marginals.decode(scores, weights, rng))


def test_real_rows_come_back_from_their_scores():
    cohort = made_up_cohort(300)
    marginals, scores = Marginals.fit(KEYS, cohort.values, cohort.classes, np.random.default_rng(0))
    assert (marginals.decode(scores, np.eye(2)[cohort.classes]).round() == cohort.values).mean() > 0.99


def test_power_iteration_reaches_the_largest_singular_value():
    from scoutline.models.archetypes.gan import spectrally_normalised

    critic = {"weights": np.random.default_rng(0).normal(size=(12, 7)).astype(np.float32)}
    vectors = {"weights": np.ones(7, np.float32)}
    for _ in range(60):
        normalised, vectors = spectrally_normalised(critic, vectors)
    assert np.linalg.norm(normalised["weights"], 2) == pytest.approx(1, abs=1e-3)


def test_the_projection_score_is_the_papers_formula():
    from scoutline.models.archetypes.gan import discriminate, hinge_loss

    critic = {"weights0": np.eye(2), "weights1": np.eye(2), "bias0": 0, "bias1": 0, "psi_bias": 0.5}
    critic |= {"psi": np.array([[1.0], [10.0]]), "embedding": np.array([[100.0, 0], [0, 1000.0]])}
    scores = discriminate(critic, np.array([[2.0, 3.0]] * 2), np.eye(2), "projection")
    assert np.asarray(scores) == pytest.approx([32.5 + 200, 32.5 + 3000])
    assert hinge_loss(np.array([2.0, 0.0]), np.array([-3.0, 1.0])) == pytest.approx(0.5 + 1)


@pytest.mark.parametrize("method", ["gan", "mixture"])
def test_all_25_modes_are_found_in_the_right_classes(method):
    found = grid.judged(*grid.generated(method, seed=0))
    assert found["modes"] == 25 and found["right_class_pct"] > 85


def test_the_grid_gives_no_credit_for_a_wrong_class_or_a_dropped_mode():
    points, classes = np.repeat(grid.CENTRES, 10, axis=0), np.repeat(grid.CLASSES, 10)
    assert grid.judged(points, classes)["modes"] == 25
    assert grid.judged(points[30:], classes[30:])["modes"] == 22
    assert grid.judged(points, (classes + 1) % 5)["modes"] == 0


def test_the_measures_agree_with_other_libraries():
    rng = np.random.default_rng(0)
    real, fake = rng.normal(size=(300, 4)), rng.normal(size=(300, 4)) @ rng.normal(size=(4, 4)) + 1
    radii = NearestNeighbors(n_neighbors=5).fit(real).kneighbors()[0][:, -1]
    nearest = NearestNeighbors(n_neighbors=1).fit(fake).kneighbors(real)[0][:, 0]
    assert evaluation.coverage(real, fake) == (nearest <= radii).mean()
    a, b = np.cov(real.T), np.cov(fake.T)
    expected = ((real.mean(0) - fake.mean(0)) ** 2).sum() + np.trace(a + b - 2 * sqrtm(a @ b).real)
    assert evaluation.frechet_distance(real, fake) == pytest.approx(expected)
    assert evaluation.classifier_auc(real, fake, 0) > 0.9
    assert evaluation.classifier_auc(real, rng.normal(size=(300, 4)), 0) == pytest.approx(0.5, abs=0.1)


def test_a_generator_that_copies_is_caught():
    training, test = made_up_cohort(600), made_up_cohort(200, seed=1)

    class Copier:
        def sample(self, weights, levels, rng):
            return training.values[training.classes == 0][: len(levels)], None

    copied, real = (evaluation.judge_class(model, training, test, 0, 0) for model in (Copier(), None))
    assert copied["nearest"] == 0 < real["nearest"]


def test_seasons_have_the_spread_of_players_and_not_of_matches():
    rng = np.random.default_rng(0)
    rates = rng.gamma(9, 1 / 3, 4000)
    matches, classes = rng.poisson(rates)[:, None], np.zeros(4000, int)
    _, scores = Marginals.fit(["crosses"], matches, classes, rng)
    made = Seasons(["crosses"], rates[:, None], scores, classes, rng).behind(scores, np.ones((4000, 1)), rng)[
        :, 0
    ]
    assert made.std() == pytest.approx(1, rel=0.06)
    busy = matches[:, 0] >= 6
    assert made[busy].mean() == pytest.approx(rates[busy].mean(), rel=0.05)


def test_subtypes_are_found_where_planted_and_not_in_noise():
    rng = np.random.default_rng(0)
    noise, planted = rng.normal(size=(1000, 25)), np.repeat([0, 1, 2], [500, 300, 200])
    assert (portrait.subtypes(noise + 6 * np.eye(25)[planted], rng) == planted).mean() > 0.99
    assert not portrait.subtypes(noise, rng).any()


def test_levels_become_normal_scores():
    assert level_scores(np.array([2.5, 50, 84.13])) == pytest.approx([-1.96, 0, 1], abs=0.01)
