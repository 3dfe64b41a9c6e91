"""Fair values, what becomes of old prices, the estimate that blends the two, and resale."""

import numpy as np
import polars as pl
from polars import col

from scoutline.data import prices
from scoutline.data.money import value_rows
from scoutline.domain.prices import EXPORT, VALUATION
from scoutline.domain.series import each
from scoutline.models.money import estimates as blending
from scoutline.models.money.inputs import inputs, with_bands
from scoutline.models.money.market import DEAR, Market
from scoutline.models.money.old_prices import SPANS, spans
from scoutline.models.money.resale import RESALE_YEARS, resale_inputs
from scoutline.models.projection.regression import TAILS, fit_interval, ridge
from scripts.fit_ability.judges import is_fitted_on

_CURRENT_DAYS, _COVERED = 270, 0.8
# How old the prices of an export or of linked valuations may be, in years. One list is one trial.
TRIALS = [(EXPORT, [0.5, 1]), (EXPORT, [1, 2, 2.5]), (EXPORT, [2, 2.5, 3]), (VALUATION, [0.25, 0.5, 1, 2])]
TRIALS += [(None, [])]


def named(table, weights):
    return dict(zip(table.columns, np.asarray(weights).tolist(), strict=True))


def regression(table, outcomes, strength, weights=None):
    """The weights of a table's inputs by their names. The constant is free."""
    terms, weights = table.to_numpy().astype(float), np.ones(len(outcomes)) if weights is None else weights
    start = np.average(outcomes, weights=weights) * (np.array(table.columns) == "one")
    return named(table, ridge(terms, np.asarray(outcomes), weights, start, strength))


def error_model(table, errors):
    """The weights of the log of an error's usual size, and how many such sizes hold 80%."""
    terms, weights = table.to_numpy().astype(float), np.zeros(table.width)
    for _ in range(30):
        ratio = np.abs(errors) / np.exp(terms @ weights)
        weights += ridge(terms, ratio - 1, np.ones(len(ratio)), 0 * weights, 5) / 2
    low, high = np.quantile(errors / np.exp(terms @ weights), TAILS)
    return named(table, weights), {"low": low, "high": high}


def valued(rows, linked, years=0):
    """Transfermarkt's `value` and its `date`, so many years before each row's day."""
    days = rows.select("player_id", last_day=col("day") - pl.duration(days=round(365.25 * years)))
    found = prices.valued_on(linked, days).with_columns(days["last_day"])
    is_current = ((col("last_day") - col("date")).dt.total_days() <= _CURRENT_DAYS) & (col("value") > 0)
    return found.select(pl.when(is_current).then(col("value", "date")))


def rows_of(data, linked):
    """Men with a level, with the valuation of their day as `truth`."""
    rows = value_rows(data).filter(col("level_score").is_not_null(), col("gender").ne_missing("women"))
    truth, day = valued(rows, linked)
    return rows.with_columns(
        truth=truth,
        truth_date=day,
        fitted=each(rows["country"], is_fitted_on, pl.Boolean).fill_null(False) & truth.is_not_null(),
        latest=col("time") == col("time").max().over("player_id"),
    )


def with_old_prices(rows, linked, source, years):
    """As if each player's only price were one of those ages, drawn at random."""
    drawn = pl.Series(np.random.default_rng(0).integers(max(len(years), 1), size=rows.height))
    old = [valued(rows, linked, some) for some in years]
    value, day = (
        pl.coalesce(*(pl.when(drawn == n).then(one[key]) for n, one in enumerate(old)), pl.lit(None, dtype))
        for key, dtype in (("value", pl.Float64), ("date", pl.Date))
    )
    value = pl.when("latest").then(value)
    return rows.with_columns(
        value=value,
        value_date=col("day") if source == EXPORT else day,
        value_source=pl.when(value.is_not_null()).then(pl.lit(source, pl.String)),
    )


def changes(samples):
    tables, outcomes = [], []
    for rows, linked in samples:
        terms = inputs(with_bands(rows))
        for years in (0.5, 1, 1.5, 2, 2.5, 3):
            then, day = valued(rows, linked, years)
            known = rows["fitted"] & then.is_not_null()
            between = spans(((rows["truth_date"] - day).dt.total_days() / 365.25).filter(known).to_numpy())
            some = terms.filter(known).to_numpy()
            tables.append(np.hstack([some * between[:, :1], some * between[:, 1:]]))
            outcomes.append((rows["truth"] / then).filter(known).log().to_numpy())
    stacked, outcomes = np.vstack(tables), np.concatenate(outcomes)
    weights = ridge(stacked, outcomes, np.ones(len(outcomes)), np.zeros(stacked.shape[1]), 60)
    return {span: named(terms, some) for span, some in zip(SPANS, weights.reshape(2, -1), strict=True)}


def _bias_at_the_top(rows, weights, price, slope):
    market = Market(rows, weights | {"price": price, "top": {"slope": slope}})
    found = market.valued()
    return np.mean((found.updated - found.fair)[market.priced][found.fair[market.priced] > DEAR + 0.5])


def fair(samples, weights):
    rows = pl.concat(rows for rows, _ in samples).with_columns(
        value=pl.when("fitted").then("truth"), value_date="truth_date", value_source=pl.lit(VALUATION)
    )
    known = rows["fitted"]
    plain = regression(
        inputs(with_bands(rows)).filter(known), rows["truth"].filter(known).log().to_numpy(), 5
    )
    # The slope at the top is that under which the dearest are valued without bias.
    slope = min(
        np.arange(0.5, 1.01, 0.1), key=lambda slope: abs(_bias_at_the_top(rows, weights, plain, slope))
    )
    weights = weights | {"top": {"slope": slope}}
    market = Market(rows, weights | {"price": plain})
    price = named(market.inputs, market.fitted(market.priced, np.zeros(rows.height), sweeps=30)[0])
    found, doubts = Market(rows, weights | {"price": price}).valued(), market.inputs.select(blending.DOUBTS)
    errors, start = (found.updated - found.fair)[market.priced], np.zeros(doubts.width + 2)
    interval = fit_interval(doubts[market.priced].to_numpy().astype(float), errors, start)
    return {
        "price": price,
        "top": weights["top"],
        "fair_error": named(doubts, interval[:-2]),
        "fair_tails": dict(zip(("low", "high"), interval[-2:], strict=True)),
    }


def blend(world, linked, weights):
    """On the world's real exports, and on trials in which prices are of other ages."""
    trials = [world, world, *(with_old_prices(world, linked, *trial) for trial in TRIALS)]
    found = [blending.evidence(Market(rows, weights), weights) for rows in trials]
    judged = col("fitted") & col("latest")

    def stacked(make, wanted):
        return pl.concat(make(one).filter(one.select(wanted).to_series()) for one in found)

    # A valuation that is still the current one has no change to learn from.
    moved = judged & (~col("is_fresh") | (col("value_date") < col("truth_date")))
    gaps = stacked(lambda one: one.select(col("truth").log() - col("fair")), moved).to_series().to_numpy()
    weights = weights | {"blend": regression(stacked(blending.blend_inputs, moved), gaps, 10)}
    errors = stacked(
        lambda one: one.select(col("truth").log() - blending.trusted(one, blending.blended(one, weights))),
        moved,
    )
    error, tails = error_model(stacked(blending.error_inputs, moved), errors.to_series().to_numpy())
    return weights | {"error": error, "tails": tails}


def followed(linked, season, weights):
    """The valued players of a season, as they were known then, with the `change` of their log value."""
    rows = value_rows(linked.as_of(season))
    rows = rows.hstack(blending.estimates(rows, weights)).filter(season=season)
    # Of other leagues, the files hold only those who went on to one of these, and so rose.
    rows = rows.filter(
        col("value").is_not_null().mean().over("competition") >= _COVERED, value_source=VALUATION
    )
    later = valued(rows, linked, -RESALE_YEARS)["value"]
    return rows.with_columns(
        change=(later / rows["estimated_value"]).log(),
        fitted=each(rows["country"], is_fitted_on, pl.Boolean).fill_null(False),
    ).drop_nulls(["change", "fair_value"])


# The two years after each are clear of the pandemic.
RESALE_SEASONS = (("fbref", "2020/21"), ("world", "2021/22"))


def fit(bench):
    world, fbref = bench.priced("world").view, bench.priced("fbref").view
    samples = [(rows_of(bench.dataset("world").view, world), world), (rows_of(fbref, fbref), fbref)]
    weights = changes(samples)
    weights = blend(*samples[0], weights | fair(samples, weights)) | {"resale": {}}
    resold = pl.concat(followed(bench.priced(name).view, season, weights) for name, season in RESALE_SEASONS)
    resold = resold.filter("fitted")
    return weights | {"resale": regression(resale_inputs(resold), resold["change"].to_numpy(), 10)}
