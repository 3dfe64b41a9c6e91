"""Fair values, and the estimates that stand in for unknown prices."""

import numpy as np
import polars as pl
import pytest
from polars import col
from scoutline.models.money.model import bent_at_the_top

from scoutline import Workspace

HIM = "Made Up30"


def test_hidden_prices_are_found_and_lie_inside_the_interval(league, table):
    rows = league.values(all=True).rows.join(table.select(player="Player", truth="Market value"), on="player")
    assert rows.height == table.height
    hidden = rows.filter(col("value").is_null())
    errors = np.log(hidden["truth"] / hidden["fair_value"]).to_numpy()
    assert hidden.height == 51 and 1 - (errors**2).mean() / np.log(hidden["truth"].to_numpy()).var() > 0.7
    assert 0.7 < rows.select(col("truth").is_between("low", "high").mean()).item() < 0.92


def test_his_own_price_is_never_read(import_table, table):
    def his(name, price):
        changed = pl.when(col("Player") == HIM).then(price).otherwise("Market value").alias("Market value")
        return import_table(table.with_columns(changed), name).values(HIM).rows.row(0, named=True)

    cheap, dear, unknown = his("cheap", 1e4), his("dear", 2e8), his("unknown", None)
    assert cheap["fair_value"] == dear["fair_value"] == unknown["fair_value"]
    assert [row["verdict"] for row in (cheap, dear, unknown)] == ["check the price", "dear", None]


@pytest.mark.parametrize("prices", [0, 12])
def test_few_prices_or_none_will_do(import_table, table, prices):
    dataset = import_table(table.with_columns(pl.when(pl.int_range(pl.len()) < prices).then("Market value")))
    answer = dataset.values(all=True)
    rows = answer.rows.join(table.select(player="Player", truth="Market value"), on="player")
    assert rows.select(pl.corr("truth", "fair_value", method="spearman")).item() > 0.75
    assert answer.note_of("few_prices") and dataset.values().rows.height
    assert dataset.plan("2. Bundesliga club 1", budget="30m").rows["cost_basis"].to_list()[0] == "estimate"


def test_the_cheap_list_has_prices_under_fair_values(league):
    answer = league.values(position="CB", max_age=30, top=5)
    assert answer.rows["price_to_fair"].is_sorted() and answer.rows["price_to_fair"].max() < 1
    assert set(answer.rows["position"]) == {"CB"} and answer.note_of("record") and answer.figure()


def test_the_young_keep_their_value_better(league):
    rows = (
        league.values(all=True)
        .rows.filter(verdict="fair")
        .with_columns(kept=col("resale_value") / col("value"))
    )
    assert rows.filter(col("age") <= 22)["kept"].min() > rows.filter(col("age") >= 31)["kept"].max()


def test_a_cheap_man_gains_on_a_fairly_priced_one_of_his_age(import_table, table):
    def kept(name, share):
        price = pl.when(col("Player") == HIM).then(col("Market value") * share).otherwise("Market value")
        his = import_table(table.with_columns(price), name).values(HIM).rows.row(0, named=True)
        return his["resale_value"] / his["value"]

    assert kept("cheap", 0.6) > 1.15 * kept("fair", 1)


def test_the_dearest_are_valued_as_the_market_values_them():
    fitted = np.random.default_rng(0).normal(14, 1.5, 20_000)
    knot = np.quantile(fitted, 0.99)
    prices = fitted - 0.4 * (fitted - knot).clip(0)
    assert bent_at_the_top(np.array([13, knot + 2]), fitted, prices) == pytest.approx(
        [13, knot + 1.2], abs=0.1
    )


def test_a_budget_passes_a_man_on_his_estimate_and_says_so(league):
    answer = league.replace(HIM, position="any", max_value="3m", top=60)
    guessed = answer.rows.filter(col("value").is_null())
    assert (
        guessed.height
        and guessed["estimated_value"].max() <= 3e6
        and guessed["player"][0] in answer.note_of("estimated")
    )
    assert guessed["caveats"][0][0].startswith("no known price")
    assert answer.rows.drop_nulls("value")["estimated_value"].is_null().all()
    dear = league.values(all=True).rows.filter(col("value").is_null(), col("minutes") > 900)["player_id"][0]
    assert (
        "estimated at" in league.replace.why_not(HIM, dear, position="any", max_value="3m").rows["verdict"][0]
    )


def test_looking_back_hides_later_prices(table, tmp_path):
    def then(name, factor):
        workspace = Workspace(tmp_path / name)
        for season, rows in {
            "2022/23": table,
            "2023/24": table.with_columns(col("Market value") * factor, col("Age") + 1, col("Minutes") + 9),
        }.items():
            rows.write_csv(tmp_path / f"{season[:4]}.csv")
            workspace.import_files(tmp_path / f"{season[:4]}.csv", "league", season=season)
        return [
            workspace.dataset().values(HIM, as_of=as_of).rows["fair_value"][0] for as_of in ("2022/23", None)
        ]

    flat, boom = then("flat", 1), then("boom", 5)
    assert flat[0] == boom[0] and boom[1] > 4 * flat[1]


def test_the_evaluation_beats_league_and_age(league):
    ours, rival = league.values.evaluate().rows.to_dicts()
    assert ours["r_squared"] > rival["r_squared"] + 0.1
