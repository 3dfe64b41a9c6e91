"""A second source's numbers, linked to the players of a dataset."""

import numpy as np
import polars as pl
import pytest

from scoutline import InputError, Workspace
from scoutline.simulation import League


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    """Made-up events, and physical data for all but the first ten men."""
    folder = tmp_path_factory.mktemp("measures")
    workspace = Workspace(folder / "ws")
    workspace.import_plan(League(teams=6, seasons=1, seed=1).plan(), "d")
    data, rng = workspace.dataset("d"), np.random.default_rng(0)
    men = data.imported_profiles.filter(pl.col("player").is_unique())[10:]
    physical = men.select(
        player_name="player", team_name="team", minutes_full_all=60, count_match=10
    ).with_columns(
        sprint_count_full_all=rng.uniform(2, 12, men.height).round(2),
        psv99=rng.uniform(26, 33, men.height).round(2),
    )
    physical.write_csv(folder / "physical.csv")
    answer = data.link(folder / "physical.csv")
    assert answer.rows.height == men.height
    return data, physical


def test_measures_are_shown_filtered_on_and_weighted(linked):
    data, physical = linked
    him = (
        data.profiles.filter(pl.col("minutes") > 600, pl.col("position") != "GK")
        .sort("top_speed")
        .row(-1, named=True)
    )
    shown = dict(data.player(him["player_id"]).rows["metric", "value"].rows())
    his = physical.filter(player_name=him["player"]).row(0, named=True)
    assert (shown["sprints"], shown["top_speed"]) == pytest.approx(
        (1.5 * his["sprint_count_full_all"], his["psv99"])
    )

    def speeds(**options):
        found = data.similar(him["player_id"], position="any", top=8, **options).rows
        return found.select("player_id").join(data.profiles, on="player_id")["top_speed"]

    assert speeds(where="top_speed>=31").min() >= 31
    stressed, muted = (speeds(weights={"physical": weight}).mean() for weight in (20, 0))
    assert stressed > muted + 1
    assert data.replace(him["player_id"], where="sprints>=5").rows.height


def test_a_clubs_own_measures_follow_the_season_and_can_be_undone(tmp_path):
    workspace = Workspace(tmp_path / "ws")
    rows = "".join(
        f"{s},{who},900,1\n"
        for s in ("2022/23", "2023/24")
        for who in ("A. Mockley,Eastvale", "I. Testić,Westmere")
    )
    (tmp_path / "t.csv").write_text("Season,Player,Squad,Min,Gls\n" + rows, "utf-8")
    workspace.import_files(tmp_path / "t.csv", "d")
    (tmp_path / "m.csv").write_text(
        "Player,Club,Minutes,Goals,Scout grade\nAbe Mockley,Eastvale,450,2,7.5\nIgor Testić,Faraway,90,0,6\n",
        "utf-8",
    )
    data = workspace.dataset("d")
    notes = " ".join(data.link(tmp_path / "m.csv").notes)
    assert "taken as of 2023/24" in notes and "Igor Testić may be " in notes
    known = data.profiles.drop_nulls("scout_grade")
    assert known.select("player", "season", "goals", "linked_goals", "scout_grade").rows() == [
        ("A. Mockley", "2023/24", 1, 4, 7.5)
    ]
    assert "scout_grade" not in data.as_of("2022/23").metrics

    data.link(tmp_path / "m.csv", season="2022/23")
    assert data.profiles.drop_nulls("scout_grade")["season"].to_list() == ["2022/23"]
    data.link(clear=True)
    assert "scout_grade" not in data.metrics
    workspace.undo("d")
    assert "scout_grade" in workspace.dataset("d").metrics

    (tmp_path / "m.csv").write_text("Player,Scout grade\nNo Body,7\n")
    with pytest.raises(InputError, match="none of its players"):
        data.link(tmp_path / "m.csv")
