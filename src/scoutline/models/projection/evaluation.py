"""The projection's test: made with what was known then, and set against the season after."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.models.ability.qualities import REGULAR_SHARE
from scoutline.models.calibration.estimators import calibration_error
from scoutline.models.calibration.logistic import expit, fit_logistic
from scoutline.models.calibration.scores import auc, brier_score, log_loss
from scoutline.models.projection.model import Output, Prospects, past_steps
from scoutline.models.projection.regression import ridge
from scoutline.models.projection.seasons import JOBS, Moves, Seasons
from scoutline.models.projection.settings import REGULAR_MINUTES

# Sixteen that scouts know. Where providers differ, the first that the dataset has is taken.
_TESTED = (
    "xg shots xag key_passes passes long_passes final_third_pass_attempts|passes_into_final_third "
    "box_pass_attempts|passes_into_box progressive_pass_attempts|progressive_passes crosses take_ons "
    "progressive_carries touches_in_box defensive_duels|tackles interceptions aerials|aerials_won"
)
_HISTORY_HALF_LIFE, _HISTORY_PRIOR_MINUTES = 1.0, 500
_WHOLE_SEASON, _BIG_LEAGUE = 2000, -0.7
_FEWEST, _RESAMPLES = 10, 500


@dataclass(frozen=True)
class Trial:
    """Moves as they looked beforehand, and the players' profiles of the season after."""

    moves: Moves
    after: pl.DataFrame
    one_club: Array  # Whether he had one club in both seasons.
    new_league: Array


def tested_columns(keys: list[str]) -> list[int]:
    found = [next((key for key in names.split("|") if key in keys), None) for names in _TESTED.split()]
    return [keys.index(key) for key in found if key] or list(range(len(keys)))


def metric_cases(output: Output, trial: Trial) -> pl.DataFrame:
    """A row for each regular and metric, with what each method said and what he did."""
    seasons, minutes = output.seasons, trial.after["minutes"].to_numpy()
    regular = trial.one_club & (np.minimum(seasons["minutes"][trial.moves.rows], minutes) >= REGULAR_MINUTES)
    moves, columns = trial.moves[regular], tested_columns(output.measures.keys)
    placed = moves.playing(trial.after["position"].filter(regular).to_list())
    forecast = output.forecast(output.past(moves), moves)
    figures = {
        "seen": output.measures.rates(trial.after.filter(regular)),
        "last": output.measures.rates(output.profiles[moves.rows]),
        "history": _weighted_history(output, moves.rows),
        "placed": output.forecast(output.past(placed), placed).projected,
        **vars(forecast),
    }
    people = _people(seasons, moves, trial.new_league[regular])
    figures["regression"] = _regression(seasons, moves, figures, columns)
    return pl.concat(
        people.with_columns(
            pl.lit(output.measures.keys[column]).alias("metric"),
            *(pl.Series(name, values[:, column], pl.Float64) for name, values in figures.items()),
        )
        for column in columns
    ).drop_nans()


def playing_time_cases(prospects: Prospects, trial: Trial) -> pl.DataFrame:
    """A row for each step, with its forecasts and outcomes."""
    seasons, moves = prospects.seasons, trial.moves
    forecast = prospects.forecast(moves)
    score, share = (trial.after[name].to_numpy() for name in ("level_score", "minutes_share"))
    # Half a season says less about his place, and moves his level less, than the whole one that is projected.
    is_whole = trial.after["minutes"] / trial.after["minutes_share"] > _WHOLE_SEASON
    seen = np.column_stack([score, share])
    inside = (forecast.low <= seen) & (seen <= forecast.high)
    return (
        _people(seasons, moves, trial.new_league)
        .with_columns(
            chance=prospects.chance(moves),
            rival=_chance_from_minutes_and_leagues(seasons, moves),
            worked_out=share >= REGULAR_SHARE,
            level_inside=inside[:, 0],
            share_inside=inside[:, 1],
            to_big_league=moves.league_score > _BIG_LEAGUE,
            level_miss=forecast.projected[:, 0] - score,
            level_change=seasons["score"][moves.rows] - score,
        )
        .filter(is_whole if is_whole.any() else True)
    )


def errors(cases: pl.DataFrame) -> pl.DataFrame:
    """Each method's squared error over that of carrying last season forward, averaged over the metrics."""

    def ratio(method: str) -> pl.Expr:
        missed, carried = ((pl.col(name) - pl.col("seen")).pow(2).sum() for name in (method, "last"))
        return (missed / carried).fill_nan(None).alias(method)

    groups = {"all": pl.lit(True), "movers": pl.col("moved"), "to another league": pl.col("new_league")}
    rows = []
    for name, theirs in groups.items():
        some = cases.filter(theirs)
        ratios = some.group_by("metric").agg(
            pl.len(), *map(ratio, ("projected", "placed", "history", "regression"))
        )
        figures = ratios.select(
            tested=pl.max("len"),
            projection=pl.mean("projected"),
            with_position=pl.mean("placed"),
            weighted_history=pl.mean("history"),
            regression=pl.mean("regression"),
        )
        if ratios.height:
            rows.append(
                figures.select(
                    pl.lit(name).alias("players"), pl.all(), inside=some.select(_INSIDE.mean()).item()
                )
            )
    return pl.concat(rows)


_INSIDE = pl.col("seen").is_between("low", "high")


def coverage(cases: pl.DataFrame) -> pl.DataFrame:
    """The share of outcomes inside the 80% interval, by position, minutes and size of step."""
    groups = [
        cases.group_by(group=column).agg(figures=pl.len(), inside=_INSIDE.mean()).sort("group")
        for column in ("position", "sample", "step")
    ]
    return pl.concat(groups).filter(pl.col("figures") >= 30 * _FEWEST)


def chances(cases: pl.DataFrame, seed: int) -> pl.DataFrame:
    up = cases.filter(step="a step up")
    groups = {
        "all": cases,
        "movers": cases.filter("moved"),
        "to a stronger league": up,
        "up into a big league": up.filter("to_big_league"),
    }

    def rows() -> Iterator[dict[str, Any]]:
        for name, some in groups.items():
            if some.height < _FEWEST:
                continue
            ours, rival, outcomes = (some[column].to_numpy() for column in ("chance", "rival", "worked_out"))
            gains = np.log(np.where(outcomes, ours, 1 - ours) / np.where(outcomes, rival, 1 - rival))
            means = [
                np.random.default_rng([seed, n]).choice(gains, len(gains)).mean() for n in range(_RESAMPLES)
            ]
            yield {
                "players": name,
                "tested": some.height,
                "worked_out": outcomes.mean(),
                "chance": ours.mean(),
                "worst_fifth": max(
                    abs((ours - outcomes)[fifth].mean()) for fifth in np.array_split(ours.argsort(), 5)
                ),
                "auc": auc(ours, outcomes),
                "rival_auc": auc(rival, outcomes),
                "calibration_error": calibration_error(ours, outcomes),
                "brier": brier_score(ours, outcomes),
                "log_loss": log_loss(ours, outcomes),
                "rival_log_loss": log_loss(rival, outcomes),
                **dict(zip(("gain_low", "gain_high"), np.quantile(means, [0.025, 0.975]), strict=True)),
                "level_error_ratio": np.divide(
                    *(some.select("level_miss", "level_change").to_numpy() ** 2).sum(axis=0)
                ),
                "level_inside": some["level_inside"].mean(),
                "share_inside": some["share_inside"].mean(),
            }

    return pl.DataFrame(list(rows()))


def _people(seasons: Seasons, moves: Moves, new_league: Array) -> pl.DataFrame:
    step = moves.league_score - seasons["league_score"][moves.rows]
    steps = np.select(
        [moves.stays, step > 0.5, step < -0.5], ["same club", "a step up", "a step down"], "a like league"
    )
    minutes = seasons["minutes"][moves.rows]
    samples = np.select(
        [minutes < 1500, minutes < 2300], ["under 1,500 minutes", "1,500 to 2,300"], "over 2,300"
    )
    return pl.DataFrame(
        {
            "position": np.array(JOBS)[seasons["job"][moves.rows]],
            "sample": samples,
            "step": steps,
            "moved": ~moves.stays,
            "new_league": new_league & ~moves.stays,
        }
    )


def _weighted_history(output: Output, rows: Array) -> Array:
    """The simple rival: his seasons at 1, ½ and ¼, with some minutes of his position's mean."""
    seasons, measures = output.seasons, output.measures
    owners, earlier, _ = seasons.careers(rows)
    years = seasons["time"][rows][owners] - seasons["time"][earlier]
    rates = measures.rates(output.profiles[earlier])
    weights = (
        np.isfinite(rates) * (seasons["minutes"][earlier] * 0.5 ** (years / _HISTORY_HALF_LIFE))[:, None]
    )
    last, job = measures.rates(output.profiles[rows]), seasons["job"][rows]
    usual = np.zeros_like(last)
    for number in np.unique(job):
        usual[job == number] = np.ma.masked_invalid(last[job == number]).mean(axis=0).filled(0)
    starts = np.searchsorted(owners, np.arange(len(rows)))
    total, minutes = (np.add.reduceat(part, starts) for part in (weights * np.nan_to_num(rates), weights))
    return np.asarray((total + _HISTORY_PRIOR_MINUTES * usual) / (minutes + _HISTORY_PRIOR_MINUTES))


def _regression(seasons: Seasons, moves: Moves, figures: dict[str, Array], columns: list[int]) -> Array:
    """
    The stronger rival: for each metric, a regression on his history, position and age, and on the step in
    league and club. It is fitted to the tested season itself, for each fifth of the players on the rest.
    """
    steps = [getattr(moves, name) - seasons[name][moves.rows] for name in ("league_score", "club_score")]
    context = np.nan_to_num(np.column_stack([*steps, ~moves.stays, (seasons["age"][moves.rows] - 26) / 4]))
    jobs, folds = np.eye(len(JOBS))[seasons["job"][moves.rows]], np.arange(len(moves)) % 5
    said = figures["history"].copy()
    for column in columns:
        seen, last, history = (figures[name][:, column, None] for name in ("seen", "last", "history"))
        terms = np.hstack([history, last - history, history * context, jobs * np.nanmean(history)])
        gap, known = (seen - history)[:, 0], np.isfinite(seen + last + history)[:, 0]
        for fold in range(5):
            taught = known & (folds != fold)
            strength = 10 * np.nanvar(history) + 1e-9
            weights = ridge(
                terms[taught], gap[taught], np.ones(taught.sum()), np.zeros(terms.shape[1]), strength
            )
            said[folds == fold, column] += terms[folds == fold] @ weights
    return said


def _chance_from_minutes_and_leagues(seasons: Seasons, moves: Moves) -> Array:
    """The simple rival, fitted on the same past steps."""

    def inputs(of: Moves) -> Array:
        terms = [
            np.ones(len(of)),
            seasons["share"][of.rows],
            seasons["league_score"][of.rows],
            of.league_score,
        ]
        return np.column_stack([part * term for term in terms for part in (1, ~of.stays)])

    past, after = past_steps(seasons, keepers=False)
    return expit(
        inputs(moves) @ fit_logistic(inputs(past), (seasons["share"][after] >= REGULAR_SHARE) * 1.0, 1.0)
    )
