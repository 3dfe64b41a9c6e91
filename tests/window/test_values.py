"""Fair values, and what each player is worth today."""

import numpy as np
import polars as pl
import pytest
from made_up_exports import export
from polars import col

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
    assert answer.rows["estimated_value"].min() > 0


def test_the_cheap_list_has_values_under_fair_values(league):
    answer = league.values(position="CB", max_age=30, top=5)
    ratios = answer.rows["estimated_value"] / answer.rows["fair_value"]
    assert ratios.is_sorted() and ratios.max() < 1
    assert set(answer.rows["position"]) == {"CB"} and answer.note_of("record") and answer.figure()


def test_the_young_keep_their_value_better(league):
    rows = (
        league.values(all=True)
        .rows.filter(verdict="fair")
        .with_columns(kept=col("resale_value") / col("estimated_value"))
    )
    assert rows.filter(col("age") <= 22)["kept"].min() > rows.filter(col("age") >= 31)["kept"].max()


def test_a_cheap_man_gains_on_a_fairly_priced_one_of_his_age(import_table, table):
    def kept(name, share):
        price = pl.when(col("Player") == HIM).then(col("Market value") * share).otherwise("Market value")
        his = import_table(table.with_columns(price), name).values(HIM).rows.row(0, named=True)
        return his["resale_value"] / his["estimated_value"]

    assert kept("cheap", 0.3) > 1.05 * kept("fair", 1)


def test_an_exported_price_is_only_evidence_and_our_own_figure_wins(import_table, tmp_path):
    """The best player has a tenth of the usual price."""
    rows = export(200).with_columns(
        pl.lit(2e6).alias("Market value"), col("Team").alias("Team within selected timeframe")
    )
    him, low = import_table(rows, "plain").full_profiles.sort("level")["player"][-1], 200_000
    price = pl.when(Player=him).then(low).otherwise("Market value").alias("Market value")
    dataset = import_table(rows.with_columns(price))
    exported = dataset.values(him).rows.row(0, named=True)
    assert exported["value"] == low and exported["estimated_value"] > 2 * low
    assert exported["verdict"] == "old price" and "cheap" not in dataset.values(all=True).rows["verdict"]
    assert dataset.values().title == "The best outlook for resale"

    (tmp_path / "ours.csv").write_text(f"Player,Market value\n{him},{low}\n")
    dataset.link(tmp_path / "ours.csv")
    ours = dataset.values(him).rows.row(0, named=True)
    assert ours["estimated_low"] == ours["estimated_value"] == ours["estimated_high"] == low


def test_a_budget_reads_the_value_that_the_list_shows(league):
    def listed(**brief):
        return league.replace(HIM, position="any", beyond_reach=True, top=400, **brief).rows

    everyone, within = listed(), listed(max_value="3m")
    assert set(within["player_id"]) == set(everyone.filter(col("estimated_value") <= 3e6)["player_id"])
    assert 0 < within["value"].null_count() < within.height < everyone.height
    worth = league.values(all=True).rows.join(everyone, on="player_id")
    assert (worth["estimated_value"] == worth["estimated_value_right"]).all()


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


def test_the_evaluation_beats_a_plain_ridge(league):
    ours, rival = league.values.evaluate().rows.to_dicts()
    assert ours["r_squared"] > rival["r_squared"] > 0.5
