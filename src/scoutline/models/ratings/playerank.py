"""PlayeRank (Pappalardo and others, 2019): weights learned from results, and the ratings that they give."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array, Arrays
from scoutline.models.ratings.features import ASSISTS, FEATURES

# With fewer, there are hardly more team performances than features, and the weights are noise.
FEWEST_MATCHES = 40
_COSTS = (0.01, 0.03, 0.1, 0.3, 1.0)
_FOLDS = 5


def can_learn(lines: pl.DataFrame) -> bool:
    teams = _team_totals(lines)
    # Every fold must hold a win.
    return len(teams) >= 2 * FEWEST_MATCHES and teams["won"].sum() >= FEWEST_MATCHES // 3


def _scales(lines: pl.DataFrame) -> Array:
    return np.asarray(np.maximum(lines.select(col(FEATURES).max()).to_numpy()[0], 1), dtype=float)


def _team_totals(lines: pl.DataFrame) -> pl.DataFrame:
    """Both sides of each match, one after the other."""
    totals = lines.group_by("match_id", "team").agg(
        col(FEATURES).sum(), won=col("goal_difference").first() > 0
    )
    return totals.filter(pl.len().over("match_id") == 2).sort("match_id", "team")


def _folds(won: Array, seed: int) -> Array:
    """The two sides of a match share a fold, as each gives away the result. Draws are dealt evenly."""
    order = np.lexsort([np.random.default_rng(seed).random(len(won) // 2), won[::2] | won[1::2]])
    return np.repeat(order.argsort() % _FOLDS, 2)


def _fit_classifier(vectors: Array, won: Array, seed: int) -> Any:
    from sklearn.model_selection import GridSearchCV, PredefinedSplit
    from sklearn.svm import LinearSVC

    def simplest_good_enough(results: dict[str, Array]) -> int:
        # Within a standard error of the best: a higher cost gives freak events large weights for nothing.
        auc, error = results["mean_test_score"], results["std_test_score"] / np.sqrt(_FOLDS)
        return int(np.argmax(auc >= auc.max() - error[auc.argmax()]))

    folds = PredefinedSplit(_folds(won, seed))
    search = GridSearchCV(
        LinearSVC(dual=False), {"C": _COSTS}, scoring="roc_auc", cv=folds, refit=simplest_good_enough
    )
    return search.fit(vectors, won).best_estimator_


def learn_weights(lines: pl.DataFrame, seed: int = 0) -> Arrays:
    """From outfield player-matches with their FEATURES, `team` and `goal_difference`."""
    scales, teams = _scales(lines), _team_totals(lines)
    classifier = _fit_classifier(teams.select(FEATURES).to_numpy() / scales, teams["won"].to_numpy(), seed)
    weights = classifier.coef_[0]
    return {"weights": weights / np.abs(weights).sum(), "scales": scales, "cost": np.array(classifier.C)}


def weights_table(model: Arrays) -> pl.DataFrame:
    table = pl.DataFrame(
        {"feature": FEATURES, "weight": model["weights"], "most_in_a_match": model["scales"]}
    )
    return table.sort("weight", descending=True, maintain_order=True)


def match_rating(model: Arrays) -> pl.Expr:
    """The weighted sum, scaled so that the worst performance in the frame is 0 and the best 1."""
    per_event = model["weights"] / model["scales"]
    total = pl.sum_horizontal(
        col(name) * float(weight) for name, weight in zip(FEATURES, per_event, strict=True)
    )
    return (total - total.min()) / (total.max() - total.min())


def with_goal_weight(goal_weight: float) -> pl.Expr:
    """Blends `rating` with his share of his team's goals in the match."""
    share = pl.when(col("team_goals") > 0).then(col("goals") / col("team_goals")).otherwise(0.0)
    return (goal_weight * share + (1 - goal_weight) * col("rating")).alias("rating")


def classifier_scores(lines: pl.DataFrame, seed: int = 0) -> pl.DataFrame:
    """How well a team's features tell whether it won, on held-out matches, beside always saying "no win"."""
    from sklearn.metrics import f1_score, roc_auc_score

    teams = _team_totals(lines)
    scaled = pl.DataFrame(teams.select(FEATURES).to_numpy() / _scales(lines), schema=FEATURES, orient="row")
    won = teams["won"].to_numpy()
    fold = _folds(won, seed)
    opponent = np.arange(len(teams)) ^ 1

    def scored(vector: str, assists: str | None, margin: Array) -> dict[str, Any]:
        return {
            "team_vector": vector,
            "assists": assists,
            "auc": roc_auc_score(won, margin),
            "accuracy": np.mean((margin > 0) == won),
            "weighted_f1": f1_score(won, margin > 0, average="weighted"),
        }

    def held_out(vectors: Array) -> Array:
        margin = np.zeros(len(won))
        for tested in (fold == number for number in range(_FOLDS)):
            classifier = _fit_classifier(vectors[~tested], won[~tested], seed)
            margin[tested] = classifier.decision_function(vectors[tested])
        return margin

    choices: dict[str, Sequence[str]] = {"kept": (), "removed": ASSISTS}
    own = {assists: scaled.drop(dropped).to_numpy() for assists, dropped in choices.items()}
    return pl.DataFrame(
        [
            *(scored("own totals", assists, held_out(vectors)) for assists, vectors in own.items()),
            *(
                scored("own minus opponent's", assists, held_out(vectors - vectors[opponent]))
                for assists, vectors in own.items()
            ),
            scored('baseline: always "no win"', None, np.zeros(len(won))),
        ]
    )
