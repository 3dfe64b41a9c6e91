"""A man who moves in January has a spell at each club."""

import polars as pl
import pytest


def test_spells_add_up_to_profiles(simulated):
    key, totals = ["player_id", "season"], ["minutes", "passes", "goals"]
    added = simulated.spells.group_by(key).agg(pl.col(totals).sum()).sort(key)
    assert added[totals].to_numpy() == pytest.approx(simulated.profiles[totals].to_numpy())


def test_a_january_mover_counts_where_he_played(wyscout):
    strikers = wyscout.similar("kane", competition="Premier League", position="FW", top=200).rows
    [(team, minutes)] = strikers.filter(pl.col("player").str.contains("Aubameyang"))["team", "minutes"].rows()
    assert team == "Arsenal" and minutes == pytest.approx(1100, abs=60)
    arsenal = wyscout.xg.players(team="Arsenal", min_shots=1).rows
    # He scored four league goals for Arsenal that season, and three for Chelsea.
    assert arsenal.filter(pl.col("player").str.contains("Giroud"))["goals"].to_list() == [4]
