"""`evaluate ratings`: both methods, put to the same tests on the user's data."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

import polars as pl
from polars import col

from scoutline.data import ratings as models
from scoutline.data.ratings import KEY, METHODS
from scoutline.data.view import View
from scoutline.domain import progress
from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.text import fold, listed, plural
from scoutline.models.ratings import adjusted, evaluation, features, playerank
from scoutline.readers.grids import read_grid
from scoutline.readers.sources import gathered
from scoutline.scouting.answer import Answer
from scoutline.scouting.ratings import ranking
from scoutline.scouting.ratings.questions import EvaluateRatings, RatingTable

CLASSIFIER = "PlayeRank's outcome classifier, on held-out matches"
PASSES = "completed passes"
_NOTES = (
    "Completed passes per 90 repeat well and say little of quality, so a steady rating "
    "need not be a good one.",
    "Outfield players only. Each half of a league season is rated from that half alone, and a player needs "
    f"{evaluation.HALF_MINUTES} minutes in each. Results are forecast from the starters' first-half ratings.",
    f"Another team is a second club or his country, with {evaluation.OTHER_TEAM_MINUTES} minutes or more. "
    "A blank is a test for which the dataset has too few players or matches.",
    "Assists, and penalties on target, are goals by another name: judge the classifier without assists too.",
)


def evaluate(data: View, asked: EvaluateRatings) -> Answer:
    competitions, judgements, seed = list(asked.competitions), asked.judgements, asked.seed
    # Read first: a mistake in the file should not cost the wait.
    votes = _read_votes(data, judgements) if judgements else None
    lines = _in_competitions(models.rating_lines(data), competitions)
    counted = models.with_features(data, lines)
    if not playerank.can_learn(counted):
        raise InputError(
            f"Evaluating ratings needs at least {playerank.FEWEST_MATCHES} matches, a third of them with a "
            f"winner, to learn PlayeRank's weights. There are {lines['match_id'].n_unique()}."
        )

    progress.report("Rating each half of the season")
    both = models.with_parts(data, lines).join(
        counted.select("match_id", "player_id", *features.FEATURES),
        on=["match_id", "player_id"],
        how="left",
        maintain_order="left",
    )
    passes = data.lines.select("match_id", "player_id", completed="passes_completed")
    rows = evaluation.compare_methods(
        both.join(passes, on=["match_id", "player_id"], how="left", maintain_order="left"),
        {"adjusted": _by_adjusted, "playerank": lambda some: _by_playerank(some, seed), PASSES: _by_passes},
    )
    notes: tuple[str, ...] = _NOTES
    if votes is not None:
        agreement, note = _agreement(
            votes, {method: ranking.table(data, RatingTable(method=method, seed=seed)) for method in METHODS}
        )
        rows, notes = pl.concat([rows, agreement], how="diagonal"), (*notes, note)
    progress.report("Testing the outcome classifier")
    classifier = playerank.classifier_scores(counted, seed)
    return Answer(
        "Ratings, tested", _with_classifier(rows, classifier), notes, details={CLASSIFIER: classifier}
    )


def _with_classifier(rows: pl.DataFrame, classifier: pl.DataFrame) -> pl.DataFrame:
    """CSV and JSON hold only the rows, so the classifier's figures go there too."""
    name = pl.concat_str("team_vector", "assists " + col("assists"), separator=", ", ignore_nulls=True)
    figures = classifier.select(name.alias("name"), AUC="auc", accuracy="accuracy").unpivot(index="name")
    test = pl.format("classifier {}: {}", "variable", "name")
    return pl.concat(
        [rows, figures.select(test=test, better=pl.lit("higher"), playerank="value")], how="diagonal"
    )


def _by_adjusted(lines: pl.DataFrame) -> pl.DataFrame | None:
    return adjusted.rate(lines).players if adjusted.can_rate(lines) else None


def _by_passes(lines: pl.DataFrame) -> pl.DataFrame:
    return lines.group_by(KEY).agg(rating=90 * col("completed").sum() / col("minutes").sum().clip(1))


def _by_playerank(lines: pl.DataFrame, seed: int) -> pl.DataFrame | None:
    outfield = lines.drop_nulls(features.FEATURES[0])
    if not playerank.can_learn(outfield):
        return None
    rated = outfield.with_columns(rating=playerank.match_rating(playerank.learn_weights(outfield, seed)))
    return rated.group_by(KEY).agg(col("rating").mean())


def _in_competitions(lines: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    known = {fold(name): name for name in lines["competition"].unique().sort()}
    for name in names:
        if fold(name) not in known:
            raise NotFoundError(
                f"There is no competition '{name}'. There are {listed(list(known.values()), 20)}."
            )
    return lines.filter(col("competition").is_in([known[fold(name)] for name in names])) if names else lines


def _read_votes(data: View, path: Path) -> pl.DataFrame:
    """Each "`better` is better than `worse`" as the two profiles that it is about."""
    with tempfile.TemporaryDirectory() as scratch, gathered([path], Path(scratch)) as sources:
        if len(sources) != 1:
            raise InputError(f"{path}: the judgements must be one table, with the columns better and worse.")
        grid = read_grid(sources[0], ["better", "worse"])
    seasons = grid.text("season") if grid.has("season") else [None] * grid.cells.height
    found: dict[tuple[str, str | None], tuple[str, str]] = {}
    votes = []
    for row, season, *names in zip(
        grid.row_numbers, seasons, grid.text("better"), grid.text("worse"), strict=True
    ):
        try:
            if None in names:
                raise InputError("it needs a player under both better and worse.")
            for name in names:
                if (name, season) not in found:
                    profile = data.find(name, season)
                    found[name, season] = profile["player_id"], profile["season"]
            better, worse = (found[name, season] for name in names)
            if better == worse:
                raise InputError("it compares a player with himself.")
        except InputError as error:
            raise InputError(f"{grid.label}, row {row:,}: {error}") from None
        votes.append((*min(better, worse), *max(better, worse), 1 if better < worse else -1))
    return pl.DataFrame(votes, [*KEY, "other_id", "other_season", "vote"], orient="row")


def _agreement(votes: pl.DataFrame, ratings: Mapping[str, pl.DataFrame]) -> tuple[pl.DataFrame, str]:
    other = ["other_id", "other_season"]
    rated = votes
    for method, table in ratings.items():
        table = table.select(*KEY, "rating")
        rated = rated.join(table, on=KEY).join(table, left_on=other, right_on=KEY, suffix="_other")
        rated = rated.with_columns((col("rating") - col("rating_other")).alias(method)).drop(
            "rating", "rating_other"
        )
    left_out = len(votes) - len(rated)
    note = f"{plural(len(rated), 'judgement')} used; a pair on which the scouts are evenly split is left out."
    if left_out:
        note += f" {left_out:,} about a goalkeeper left out, as PlayeRank does not rate keepers."
    return evaluation.agreement(rated.select(pl.struct(*KEY, *other).alias("pair"), "vote", *ratings)), note
