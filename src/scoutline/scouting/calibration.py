"""Can these forecasts be believed? For any binary forecasts, in a file or in arrays."""

from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl
from numpy.typing import ArrayLike

from scoutline import calibration
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed, plural
from scoutline.models.calibration.bias import BIN_COUNTS
from scoutline.models.calibration.estimators import BINS
from scoutline.models.calibration.forecasts import checked
from scoutline.models.calibration.recalibration import held_out_recalibration
from scoutline.readers.grids import Grid, read_grid
from scoutline.readers.shots.cells import translated, word
from scoutline.readers.shots.layout import OUTCOMES
from scoutline.readers.sources import gathered
from scoutline.scouting.answer import Answer

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def read_forecasts(path: str | Path, prob: str, outcome: str, positive: str | None = None) -> pl.DataFrame:
    """A table's `forecast` and `outcome` (0 or 1), with their `row` in the file. A blank cell gives null."""
    with gathered([path]) as sources:
        if len(sources) > 1:
            raise InputError(f"{path} holds {len(sources):,} files. Name the one with the forecasts.")
        grid = read_grid(sources[0], [prob, outcome])
    forecasts = grid.numbers(prob)
    forecasts = (forecasts / 100).zip_with(grid.text(prob).str.ends_with("%").fill_null(False), forecasts)
    if (wrong := ~forecasts.is_between(0, 1)).any():
        row = wrong.arg_true()[0]
        raise InputError(
            f"{grid.label}, row {grid.row_numbers[row]:,}: '{grid.text(prob)[row]}' in column '{prob}' "
            "is not a probability from 0 to 1."
        )
    table = pl.DataFrame(
        {"row": grid.row_numbers, "forecast": forecasts, "outcome": _outcomes(grid, outcome, positive)}
    )
    if table.drop_nulls().is_empty():
        raise InputError(f"{grid.label}: no row has both '{prob}' and '{outcome}' filled in.")
    return table


def _outcomes(grid: Grid, column: str, positive: str | None) -> pl.Series:
    words = translated(grid.text(column), word)
    values = words.drop_nulls().unique().sort().to_list()
    written = grid.text(column).drop_nulls().unique().sort().to_list()
    held = f"{grid.label}: column '{column}' holds {listed(written)}"
    if positive is not None:
        if word(positive) not in values:
            problem = "{held}, and never '{positive}', which {option:positive} names."
            raise InputError(Notice("option", problem, held=held, positive=positive))
        return (words == word(positive)).cast(pl.Int8)
    meanings = [OUTCOMES.get(value) for value in values]
    if len(values) > 2 or not set(meanings) <= {"goal", "no_goal"}:
        raise InputError(
            Notice(
                "option",
                "{held}. There must be two outcomes: 0 and 1, true and false, or yes and no. "
                "To test one value against the rest, name it with {option:positive}.",
                held=held,
            )
        )
    return (translated(words, OUTCOMES.get) == "goal").cast(pl.Int8)


def check_file(
    path: str | Path,
    prob: str,
    outcome: str,
    *,
    positive: str | None = None,
    norm: int = 2,
    bins: int = BINS,
    bias: bool = False,
    compare: bool = False,
    recalibrate: str | None = None,
    seed: int = 0,
) -> Answer:
    """
    `check_forecasts` on a table. With `recalibrate`, the rows are its forecasts before and after that method.
    """
    table = read_forecasts(path, prob, outcome, positive)
    full = table.drop_nulls()
    blank = table.height - full.height
    notes = (f"Left out {plural(blank, 'row')} with a blank forecast or outcome.",) if blank else ()
    if recalibrate:
        return _recalibrated(table, recalibrate, bins, seed)
    answer = check_forecasts(
        full["forecast"], full["outcome"], norm=norm, bins=bins, bias=bias, compare=compare, seed=seed
    )
    return Answer(
        answer.title, answer.rows, notes + answer.notes, answer.headline, answer.details, answer.draw
    )


def check_forecasts(
    scores: ArrayLike,
    outcomes: ArrayLike,
    *,
    norm: int = 2,
    bins: int = BINS,
    bias: bool = False,
    compare: bool = False,
    seed: int = 0,
) -> Answer:
    """
    The five estimates of calibration error; on request, their bias and a ranking of ways to recalibrate.
    """
    scores, outcomes = checked(scores, outcomes)
    rows = calibration.estimates(scores, outcomes, bins=bins, norm=norm, seed=seed)
    details = {}
    notes = [
        f"Mean forecast {scores.mean():.4f}, observed rate {outcomes.mean():.4f}; log loss "
        f"{calibration.log_loss(scores, outcomes):.4f}, Brier score "
        f"{calibration.brier_score(scores, outcomes):.4f}.",
        "Errors are fractions, with 95% bootstrap intervals. Sampling noise inflates all but debiased.",
    ]
    if bias:
        population = calibration.fit_population(scores, outcomes)
        counts = sorted({bins, *(count for count in BIN_COUNTS if count <= len(scores) / 2)})
        by_bins = calibration.estimator_bias(population, len(scores), bins=counts, norm=norm, seed=seed)
        as_used = by_bins.filter(pl.col("bins").fill_null(bins) == bins).select("estimator", "bias")
        best = calibration.least_biased_bins(by_bins).select(
            "estimator", least_biased_bins="bins", least_bias="bias"
        )
        rows = rows.join(as_used.join(best, "estimator"), "estimator", maintain_order="left")
        details["Bias by number of bins"] = by_bins.drop_nulls().pivot(
            "estimator", index="bins", values="bias"
        )
        notes.append(
            f"Bias is measured on simulated samples of this size from Beta({population.alpha:.3g}, "
            f"{population.beta:.3g}) with {population.curve}, whose true error is "
            f"{population.true_error(norm):.4f}."
        )
    if compare:
        ranked = calibration.compare_recalibration(scores, outcomes, bins=bins, norm=norm, seed=seed)
        ranks = {f"{name}_rank": name for name in calibration.ESTIMATORS}
        details["Recalibration: error on held-out forecasts"] = ranked.drop(list(ranks))
        details["Recalibration: rank under each estimator"] = ranked.select("method", *ranks).rename(ranks)
        for name in ("none", *calibration.METHODS):
            held_out = ranked.filter(method=name).select(calibration.ESTIMATORS).row(0)
            rows = rows.with_columns(pl.Series(f"after_{name}", held_out))
        rows = rows.drop("after_none")
    title = f"Calibration of {plural(len(scores), 'forecast')} (norm {norm})"

    def draw() -> "Figure":
        from scoutline.charts.calibration import reliability_diagram

        return reliability_diagram(
            {"Forecasts": calibration.reliability(scores, outcomes, bins=bins)}, scores, title
        )

    headline = tuple(name for name in rows.columns if not name.startswith("after_"))
    return Answer(title, rows, tuple(notes), headline, details, draw)


def _recalibrated(table: pl.DataFrame, method: str, bins: int, seed: int) -> Answer:
    table = table.drop_nulls("forecast")
    settled = table["outcome"].is_not_null().to_numpy()
    scores, outcomes = table["forecast"].to_numpy(), table["outcome"].drop_nulls().to_numpy()
    improved = calibration.recalibrate(scores[settled], outcomes, method)(scores)
    improved[settled] = held_out_recalibration(scores[settled], outcomes, method, seed)
    title = f"Forecasts after {method} recalibration"

    def draw() -> "Figure":
        from scoutline.charts.calibration import reliability_diagram

        both = {"Before": scores[settled], "After": improved[settled]}
        curves = {name: calibration.reliability(values, outcomes, bins=bins) for name, values in both.items()}
        return reliability_diagram(curves, scores, title)

    note = "A row with an outcome is mapped by a fit to the other folds; a row without one, by a fit to all."
    return Answer(title, table.with_columns(recalibrated=improved), (note,), draw=draw)
