"""The projection GAN against its baselines and the mixture."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from polars import col

from scoutline.calibration import brier_score, calibration_error, reliability
from scoutline.data.ability import level_spells, levels_of
from scoutline.data.archetypes import Regulars, regulars_of
from scoutline.data.view import View
from scoutline.domain import progress
from scoutline.domain.arrays import Array
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.text import listed, plural
from scoutline.models.ability.columns import KEY
from scoutline.models.archetypes import evaluation, grid
from scoutline.models.archetypes.model import Cohort, Model
from scoutline.models.archetypes.odds import events_in
from scoutline.models.archetypes.settings import METHODS
from scoutline.scouting.answer import Answer
from scoutline.scouting.archetypes.questions import BY_POSITION, HELD_OUT_ODDS, EvaluateArchetypes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_REAL = "real rows"
# One split for every seed, so that the seeds show the luck of training alone.
_SPLIT = 0


def evaluate(data: View, asked: EvaluateArchetypes) -> Answer:
    """The methods side by side, on held-out rows or the 25-Gaussian grid. Seeds run from `seed`."""
    if asked.grid:
        return compare_on_grid(asked.methods, asked.seeds, asked.seed, asked.steps)
    data.require("performances")
    groups = [regulars_of(data, False, asked.gender)]
    # A table of outfield players is no reason to refuse.
    with suppress(UnsupportedError):
        groups.append(regulars_of(data, True, asked.gender))
    return compare_methods(groups, asked.methods, asked.seeds, asked.seed, asked.steps)


def compare_methods(
    groups: Sequence[Regulars], methods: Sequence[str], seeds: int, seed: int, steps: int | None
) -> Answer:
    runs = _runs(methods, seeds, seed)
    splits = [(regulars.keepers, *split(regulars)) for regulars in groups]
    judged, skipped = [], []
    odds: dict[tuple[str, int], list[pl.DataFrame]] = {}
    for keepers, training, test in splits:
        sizes = np.bincount(test.classes, minlength=len(test.positions))
        skipped += test.positions[sizes < evaluation.FEWEST_HELD_OUT].tolist()
        events = events_in(test.keys.tolist(), keepers) if test.by_match else []
        references = [(_REAL, number) for number in range(seed, seed + seeds)]
        for method, number in [*runs, *references] if sizes.max() >= evaluation.FEWEST_HELD_OUT else []:
            progress.report(f"{'Keepers' if keepers else 'Outfield players'}: {method}, seed {number}")
            model = None if method == _REAL else Model.fit(training, method, number, steps)
            judged += [
                {"method": method, "seed": number, "position": test.positions[c], "rows": sizes[c]}
                | evaluation.judge_class(model, training, test, int(c), number)
                for c in np.flatnonzero(sizes >= evaluation.FEWEST_HELD_OUT)
            ]
            if events:
                table = evaluation.odds_table(model, training, test, events, number)
                odds.setdefault((method, number), []).append(table)
    data = groups[0].data
    if not judged:
        raise UnsupportedError(
            f"Dataset '{data.name}' is too small to test on: no position has "
            f"{evaluation.FEWEST_HELD_OUT} rows in a held-out quarter. Import more."
        )
    forecasts = {run: pl.concat(tables) for run, tables in odds.items()}
    scores = _beside_the_ceiling(pl.DataFrame(judged))
    by_position = scores.group_by("method", "position", maintain_order=True).agg(
        col("rows").first(), col("coverage", "of_ceiling_pct", "frechet", "auc", "nearest_ratio").mean()
    )
    rows, details = _summary(scores, by_position), {BY_POSITION: by_position}
    if forecasts:
        details[HELD_OUT_ODDS] = _odds_by_event(forecasts)
        means = details[HELD_OUT_ODDS].group_by("method").agg(col("brier", "calibration_error").mean())
        rows = rows.join(means, on="method", how="left", maintain_order="left")
    held = "matches; levels come from the other matches alone" if forecasts else "players"
    notes = [
        f"Means over {plural(seeds, 'seed')}, on a held-out quarter of the {held}. 'real rows' puts training "
        "rows in the place of generated ones: it is the ceiling, and its odds are the position's real rates.",
        "Coverage: the share of real rows with a generated row within their fifth neighbour. "
        "Fréchet distance: lower is better. AUC: 0.5 means that a classifier cannot tell them from real. "
        "Nearest ratio: their distance to the nearest training row over that of held-out rows; "
        "well under 1 means copying.",
        f"Hardest to tell from real: {rows.filter(col('method') != _REAL).sort('auc')['method'][0]}.",
        *[f"Too few held-out rows to judge {listed(skipped)}."] * bool(skipped),
    ]
    title = f"Generated against real {'matches' if forecasts else 'seasons'} in '{data.name}'"

    def draw() -> "Figure":
        from scoutline.charts.archetypes import comparison

        first = {method: table for (method, n), table in forecasts.items() if n == seed and method in METHODS}
        curves = {method: reliability(table["chance"], table["happened"]) for method, table in first.items()}
        return comparison(by_position.filter(col("method") != _REAL), curves, title, data.credit)

    return Answer(title, rows, tuple(notes), details=details, draw=draw)


def compare_on_grid(methods: Sequence[str], seeds: int, seed: int, steps: int | None) -> Answer:
    samples = {run: grid.generated(*run, steps) for run in _runs(methods, seeds, seed)}
    each = pl.DataFrame([{"method": m, "seed": n} | grid.judged(*found) for (m, n), found in samples.items()])
    rows = each.group_by("method", maintain_order=True).agg(
        col("modes").mean(),
        col("modes").min().alias("fewest_modes"),
        col("right_class_pct", "on_a_mode_pct").mean(),
    )
    title = "The 25-Gaussian grid, five modes to a class"
    note = (
        "A point is on a mode within three standard deviations of one of its own class. A mode is found "
        "when it has a fifth of the points that are its due."
    )

    def draw() -> "Figure":
        from scoutline.charts.archetypes import grid_samples

        return grid_samples({m: found for (m, n), found in samples.items() if n == seed}, grid.CENTRES, title)

    return Answer(title, rows, (note,), details={"By seed": each}, draw=draw)


def split(regulars: Regulars) -> tuple[Cohort, Cohort]:
    """Training and held-out rows. They share no match; where the rows are seasons, no player."""
    cohort = regulars.cohort
    if not cohort.by_match:
        held = evaluation.held_out(regulars.profiles["player_id"].to_numpy()[cohort.profiles], _SPLIT)
    else:
        matches = regulars.data.match_table["match_id"].sort()
        hidden = evaluation.held_out(np.arange(len(matches)), _SPLIT)
        held = hidden[cohort.matches]
        cohort = replace(cohort, levels=_levels_from(regulars, matches.filter(~hidden))[cohort.profiles])
    # A class is fitted to its training rows, so it must keep some.
    kept = np.bincount(cohort.classes[~held], minlength=len(cohort.positions))
    held &= kept[cohort.classes] >= evaluation.NEIGHBOUR
    return cohort.only(~held), cohort.only(held)


def _levels_from(regulars: Regulars, matches: pl.Series) -> Array:
    """A season's level knows how its held-out matches went, so everyone is rated again without them."""
    data = regulars.data
    rated = levels_of(data, level_spells(data, matches)).players
    ranks = regulars.profiles.select(KEY).join(rated, KEY, "left", maintain_order="left")["level_rank"]
    return ranks.fill_null(50).to_numpy()


def _runs(methods: Sequence[str], seeds: int, seed: int) -> list[tuple[str, int]]:
    return list(product(dict.fromkeys(methods or METHODS), range(seed, seed + seeds)))


def _beside_the_ceiling(scores: pl.DataFrame) -> pl.DataFrame:
    def over_real(name: str) -> pl.Expr:
        return (col(name) / col(name).filter(col("method") == _REAL).mean().over("position")).fill_nan(None)

    return scores.with_columns(of_ceiling_pct=100 * over_real("coverage"), nearest_ratio=over_real("nearest"))


def _summary(scores: pl.DataFrame, by_position: pl.DataFrame) -> pl.DataFrame:
    by_seed = scores.group_by("method", "seed", maintain_order=True).agg(col("auc").mean())
    return (
        by_position.group_by("method", maintain_order=True)
        .agg(
            col("coverage", "of_ceiling_pct").mean(),
            col("of_ceiling_pct").min().alias("worst_position_pct"),
            col("frechet", "nearest_ratio").mean(),
            col("nearest_ratio").min().alias("least_nearest_ratio"),
            col("auc").mean(),
        )
        .join(by_seed.group_by("method").agg(auc_sd=col("auc").std()), on="method", maintain_order="left")
    )


def _odds_by_event(forecasts: dict[tuple[str, int], pl.DataFrame]) -> pl.DataFrame:
    each = pl.DataFrame(
        {
            "method": method,
            "event": event,
            "forecast_pct": 100 * own["chance"].to_numpy().mean(),
            "observed_pct": 100 * own["happened"].to_numpy().mean(),
            "brier": brier_score(own["chance"], own["happened"]),
            "calibration_error": calibration_error(own["chance"], own["happened"]),
        }
        for (method, _), table in forecasts.items()
        for (event,), own in table.group_by("event", maintain_order=True)
    )
    return each.group_by("method", "event", maintain_order=True).mean()
