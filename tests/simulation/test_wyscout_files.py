"""The made-up league survives a trip through Wyscout's layout and the real reader."""

import polars as pl
from polars import col

from scoutline import Workspace
from scoutline.simulation import League, write_wyscout


def test_the_reader_finds_the_matches_that_were_played(tmp_path):
    league = League(teams=3, leagues=2, seasons=2)
    write_wyscout(league, tmp_path / "files")
    workspace = Workspace(tmp_path / "workspace")
    summary = workspace.import_files(tmp_path / "files", "read")
    workspace.import_plan(league.plan(), "played")
    read, played = workspace.dataset("read"), workspace.dataset("played")

    assert not summary.warnings
    assert (
        read.match_table.drop("minutes")
        .sort("match_id")
        .equals(played.match_table.drop("minutes").sort("match_id"))
    )
    both = read.profiles.join(played.profiles, on=["player", "season"], suffix="_played")
    assert len(both) == len(played.profiles)
    for count in ("matches", "goals", "assists", "shots", "passes", "corners", "throw_ins", "yellow_cards"):
        assert (both[count] == both[f"{count}_played"]).all(), count
    # The files give a substitution to the minute.
    assert both.select(((col("minutes") - col("minutes_played")).abs() / col("matches")).max()).item() < 1
    assert both.select(pl.corr("progressive_passes", "progressive_passes_played")).item() > 0.98
