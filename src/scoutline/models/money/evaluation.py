"""
How near fair values come to prices that were hidden, and what became of the players whom they called cheap.
"""

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.models.money.estimates import estimates

CHEAP_SHARE = 0.1
_AGES = (19, 22, 25, 28, 31)
_LEAST_MINUTES, _FEWEST_FOLLOWED = 900, 100


def accuracy(rows: pl.DataFrame, known: Array, tested: Array, *, level_known: bool = True) -> pl.DataFrame:
    """
    Fitted on the prices of the `known` rows, and judged on those of the `tested`. Unless `level_known`, the
    mean error is taken out: nobody can know how a later year's prices will stand as a whole.
    """
    shown = rows.with_columns(pl.when(pl.Series(known)).then("value"))
    fair = np.log(estimates(shown).select("fair_value", "low", "high").to_numpy()[tested])
    valued = np.isfinite(fair[:, 0])
    # A fair value is of today. An old price is compared with what it would then have been.
    since = (estimates(rows)["updated_price"] / rows["value"]).log().to_numpy()[tested, None]
    fair, truth = (fair - since)[valued], np.log(rows["value"].to_numpy()[tested])[valued]
    results = []
    for method, guess in {
        "fair value": fair,
        "ridge": _plain_ridge(shown)[tested][valued, None],
    }.items():
        guess = guess + (0 if level_known else np.mean(truth - guess[:, 0]))
        errors = truth - guess[:, 0]
        inside = np.mean((guess[:, 1] <= truth) & (truth <= guess[:, 2])) if guess.shape[1] > 1 else None
        r_squared = 1 - np.mean(errors**2) / truth.var() if truth.var() else None
        results.append((method, len(truth), r_squared, np.expm1(np.median(np.abs(errors))), inside))
    figures = dict.fromkeys(["r_squared", "median_miss", "inside_interval"], pl.Float64)
    return pl.DataFrame(results, {"method": pl.String, "prices": pl.Int64, **figures}, orient="row")


def later_prices(rows: pl.DataFrame) -> pl.DataFrame:
    """The regulars whose next season has a later price, which is `next_value`."""
    following = col("player_id", "time", "value", "value_date").shift(-1).name.prefix("next_")
    return (
        rows.with_row_index("row")
        .filter(~col("tournament").fill_null(False), col("value") > 0)
        .sort("player_id", "time")
        .with_columns(following)
        .filter(
            col("next_player_id") == col("player_id"),
            (col("next_time") - col("time")).is_between(0.9, 1.1),
            (col("next_value_date") > col("value_date")).fill_null(True),
            (col("minutes") >= _LEAST_MINUTES).fill_null(True),
        )
        .filter(pl.len().over("season") >= _FEWEST_FOLLOWED)
    )


def edge_of_the_cheap(rows: pl.DataFrame, followed: pl.DataFrame) -> tuple[int, float, float, float]:
    """
    `followed` is one season of `later_prices`. How many were cheapest by a model of that day, how much more
    their prices rose than those of players of their age and price, and that figure's 80% interval.
    """
    then = rows.with_columns(pl.when(col("time") <= followed["time"][0]).then("value"))
    price, fair = followed["value"].log().to_numpy(), estimates(then)["fair_value"][followed["row"]]
    like_for_like = np.column_stack([_age_terms(followed), price - price.mean(), (price - price.mean()) ** 2])
    change = followed["next_value"].log().to_numpy() - price
    beyond = change - like_for_like @ np.linalg.lstsq(like_for_like, change)[0]
    cheap = beyond[
        np.argsort(price - fair.log().to_numpy(), kind="stable")[: round(CHEAP_SHARE * len(price))]
    ]
    margin = 1.28 * cheap.std() / np.sqrt(len(cheap))
    gain, low, high = np.expm1(cheap.mean() + np.array([0, -margin, margin])).tolist()
    return len(cheap), gain, low, high


def _plain_ridge(rows: pl.DataFrame) -> Array:
    """The rival: a regression on club, league, season, position, age and minutes."""
    from scipy import sparse
    from sklearn.linear_model import Ridge
    from sklearn.preprocessing import OneHotEncoder

    groups = rows.select(col("club_id", "competition", "season", "position").fill_null("")).to_numpy()
    minutes = rows["minutes"].fill_null(0).to_numpy() / 1000
    numbers = np.column_stack([_age_terms(rows), minutes, np.sqrt(minutes)])
    terms = sparse.hstack([OneHotEncoder().fit_transform(groups), numbers], format="csr")
    priced = (rows["value"] > 0).fill_null(False).to_numpy()
    return np.asarray(Ridge().fit(terms[priced], rows["value"].filter(priced).log()).predict(terms))


def _age_terms(rows: pl.DataFrame) -> Array:
    age = rows["age"].fill_null(26).to_numpy()
    return np.column_stack([np.ones(len(age)), (age - 26) / 4, *((age - knot).clip(0) / 4 for knot in _AGES)])
