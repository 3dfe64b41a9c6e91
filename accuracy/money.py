"""Values, fees, reach and plans, against Transfermarkt's valuations and real moves."""

from datetime import date
from functools import cache

import numpy as np
import polars as pl
from polars import col

from accuracy.page import percent, table
from scoutline.data import deals
from scoutline.data.money import estimates, value_rows
from scoutline.data.today import players_now
from scoutline.domain.groups import group_numbers
from scoutline.domain.series import each
from scoutline.models.money import fees
from scoutline.models.money.evaluation import accuracy
from scoutline.models.money.reach import reach as reach_of
from scoutline.models.money.resale import resale_inputs
from scoutline.models.money.weights import shipped, weighed
from scoutline.models.projection.regression import ridge
from scripts.fit_ability.judges import is_fitted_on
from scripts.fit_money import deals as fitting
from scripts.fit_money.reach import choices
from scripts.fit_money.values import RESALE_SEASONS, followed, valued

WINTER = date(2023, 10, 1)
TESTED_SUMMER = 2023
_CLUBS_PLANNED = 30


def _rms(errors):
    return float(np.sqrt(np.mean(np.asarray(errors) ** 2)))


def _inside(rows, truth, low, high):
    return percent(rows.select(col(truth).is_between(col(low), col(high)).mean()).item(), 0)


@cache
def _exported(bench):
    """Each of the world's players as he is now, with Transfermarkt's valuation of the winter before."""
    data = bench.dataset("world").view
    rows = value_rows(data).hstack(estimates(data))[players_now(data)["row"]]
    truth, day = valued(rows, bench.priced("world").view)
    return rows.with_columns(
        truth=pl.when(day >= WINTER).then(truth),
        fitted=each(rows["country"], is_fitted_on, pl.Boolean).fill_null(False),
    )


@table
def estimated_values(bench):
    rows = (
        _exported(bench).filter(col("season").is_in(["2023/24", "2024"])).drop_nulls(["truth", "fair_value"])
    )
    in_use, age = pl.coalesce("value", "fair_value").log() - 14, (col("age").fill_null(26) - 26) / 4
    rival = rows.select(
        *(in_use, col("fair_value").log() - 14, "listed_level", "listed_league", "club_score"),
        **{f"over_{knot}": (age - knot).clip(0) for knot in (-3, -1, 0, 1)},
        priced=col("value").is_not_null(),
        minutes=col("minutes").log1p() - 7,
        one=1,
    )
    rival, fitted = rival.cast(pl.Float64).fill_null(0).to_numpy(), rows["fitted"].to_numpy()
    truth = rows["truth"].log().to_numpy() - 14
    weights = ridge(rival[fitted], truth[fitted], np.ones(fitted.sum()), np.zeros(rival.shape[1]), 1)
    rows = rows.with_columns(rival=rival @ weights - truth, in_use=in_use - truth).filter(~col("fitted"))
    for label, some in {
        "All": rows,
        "With a price": rows.drop_nulls("value"),
        "With none": rows.filter(col("value").is_null()),
        "21 or under": rows.filter(col("age") <= 21),
        "Estimated at €25m or more": rows.filter(col("estimated_value") >= 25e6),
    }.items():
        errors = (some["estimated_value"] / some["truth"]).log()
        yield {
            "Players": label,
            "Tested": some.height,
            "Error": _rms(errors),
            "Ridge": _rms(some["rival"]),
            "His price, else fair value": _rms(some["in_use"]),
            "Estimate over the truth": float(np.exp(errors.mean())),
            "Inside the 80% interval": _inside(some, "truth", "estimated_low", "estimated_high"),
        }


@table
def fair_values(bench):
    for label, dataset, season in (
        ("World", bench.dataset("world"), "2023/24"),
        ("World", bench.dataset("world"), "2023"),
        ("FBref", bench.priced("fbref"), "2023/24"),
        ("Wyscout events", bench.priced("wyscout"), "2017/18"),
    ):
        rows = value_rows(dataset.view)
        priced = (rows["value"].is_not_null() & rows["level_score"].is_not_null()).to_numpy()
        people = group_numbers(rows, "player_id")
        hidden = (np.random.default_rng(0).random(people.max() + 1) < 0.2)[people]
        unseen = (rows["season"] == season) & ~each(rows["country"], is_fitted_on, pl.Boolean).fill_null(True)
        ours, rival = accuracy(rows, priced & ~hidden, priced & hidden & unseen.to_numpy()).to_dicts()
        yield {
            "Data": f"{label} {season}",
            "Prices": ours["prices"],
            "R²": ours["r_squared"],
            "Ridge": rival["r_squared"],
            "Median miss": percent(ours["median_miss"], 0),
            "Inside the 80% interval": percent(ours["inside_interval"], 0),
        }


@table
def cheap(bench):
    [seasons] = bench.priced("fbref").values.evaluate(season="2022/23").details.values()
    for row in seasons.to_dicts():
        interval = f"{row['gain_low']:.0%} to {row['gain_high']:.0%}"
        yield {"Season": row["season"], "Gain": percent(row["gain"], 0), "80% interval": interval}


@table
def real_fees(bench):
    moves = fitting.all_moves(bench)
    is_earlier = col("date").dt.year() < TESTED_SUMMER
    weights = dict(shipped()) | fitting.fee_weights(moves.filter(is_earlier))
    paid = deals.with_fees(moves).rename({"fee": "paid"})
    paid = paid.hstack(fees.costs(paid, weights)).with_columns(
        known_price=pl.coalesce("price", "estimated_value")
    )
    for known in fitting.KNOWN:
        earlier, tested = (paid.filter(test, known=known) for test in (is_earlier, ~is_earlier))
        plain = [_price_age_and_league(some) for some in (earlier, tested)]
        line = np.linalg.lstsq(plain[0], earlier["paid"].log().to_numpy())[0]
        yield {
            "What is known": known.capitalize(),
            "Fees": tested.height,
            "Error": _rms((tested["fee"] / tested["paid"]).log()),
            "Price, age and buyer": _rms(plain[1] @ line - tested["paid"].log().to_numpy()),
            "The price alone": _rms((tested["known_price"] / tested["paid"]).log()),
            "Inside the 80% interval": _inside(tested, "paid", "fee_low", "fee_high"),
            "21 or under": _inside(tested.filter(col("age") <= 21), "paid", "fee_low", "fee_high"),
            "€15m or more": _inside(tested.filter(col("fee") >= 15e6), "paid", "fee_low", "fee_high"),
        }


def _price_age_and_league(moves):
    buyers = {code: col("to_country").eq_missing(code) for code in fees.COUNTRIES[:5]}
    return (
        moves.select(col("known_price").log(), col("age").fill_null(25), one=1, **buyers)
        .cast(pl.Float64)
        .to_numpy()
    )


@table
def reach(bench):
    others = 20
    moves = choices(bench.priced("world").view, "2022/23", others)
    moves = moves.hstack(reach_of(moves, shipped())).with_columns(
        is_real=pl.int_range(pl.len()) % (others + 1) == 0,
        by_level=col("level_score") - col("to_score"),
    )
    for label, some in {
        "All": moves,
        "Level 68 or more": moves.filter(col("to_score") >= 0),
        "Level 58 to 68": moves.filter(col("to_score").is_between(-10 / 7, 0)),
        "Under 58": moves.filter(col("to_score") < -10 / 7),
    }.items():
        real, rest = some.filter("is_real"), some.filter(~col("is_real"))
        kept = real["within_reach"].mean()
        yield {
            "Buyers": label,
            "Signings": real.height,
            "Within reach": percent(kept, 0),
            "Of all players": percent(rest["within_reach"].mean(), 0),
            "By a cap on level that keeps as many": percent(
                (rest["by_level"] <= real["by_level"].quantile(kept)).mean(), 0
            ),
        }


@table
def plans(bench):
    world, known = bench.dataset("world"), _exported(bench)
    squads = (
        known.filter(~col("fitted"), season="2023/24")
        .group_by("club_id")
        .agg(col("truth").count().alias("valued"), budget=col("estimated_value").sum() / 8)
    )
    clubs = squads.filter(col("valued") >= 15).sort("budget", "club_id")
    clubs = clubs[np.linspace(0, clubs.height - 1, _CLUBS_PLANNED).round().astype(int)]
    signed = pl.concat(
        world.plan(club, budget=f"{budget:.0f}").rows.select("player_id") for club, _, budget in clubs.rows()
    )
    tested = signed.join(known, on="player_id").drop_nulls("truth")
    for label, figure in {
        "Estimated value": col("estimated_value"),
        "His price, else fair value": pl.coalesce("value", "fair_value"),
    }.items():
        ratios = tested.select(figure / col("truth")).to_series()
        yield {
            "Valued by": label,
            "Signings with a valuation": f"{tested.height} of {signed.height}",
            "Sum over the sum of valuations": tested.select(figure.sum() / col("truth").sum()).item(),
            "Median": ratios.median(),
            "Under a third": percent((ratios < 1 / 3).mean(), 0),
        }


@table
def resale(bench):
    for name, season in RESALE_SEASONS:
        rows = followed(bench.priced(name).view, season, shipped())
        by_age = rows.filter("fitted").group_by("age").agg(by_age=pl.mean("change"))
        rows = rows.filter(~col("fitted")).join(by_age, on="age")
        yield {
            "From the end of": season,
            "Players": rows.height,
            "Resale value": _rms(rows["change"] - weighed(resale_inputs(rows), shipped()["resale"])),
            "The usual change at his age": _rms(rows["change"] - rows["by_age"]),
            "No change": _rms(rows["change"]),
        }
