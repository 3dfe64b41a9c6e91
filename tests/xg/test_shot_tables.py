"""Importing tables of shots."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

UNDERSTAT = Path(__file__).with_name("made_up_understat.csv").read_text()


@pytest.fixture
def load(cli, tmp_path):
    def run(text, *options, name="shots.csv"):
        (tmp_path / name).write_text(text)
        return cli("import", tmp_path / name, "--dataset", "d", *options)

    return run


def test_an_understat_file_gives_shots_players_and_matches(cli, load):
    for _ in range(2):
        assert load(UNDERSTAT, name="shots_epl_20-21.csv").code == 0
    shots = cli("xg", "shots", "--format", "csv").rows()
    assert shots["player_id"].to_list() == ["understat:2517", "understat:8", "understat:10", "understat:10"]
    assert (shots["goal"].to_list(), shots["penalty"].to_list()) == ([0, 1, 1, 0], [0, 0, 1, 0])
    assert shots["provider_xg"].to_list() == pytest.approx([0.2, 0.5, 0.76, 0.02])
    assert shots["xg"][2] == pytest.approx(0.75, abs=0.03)
    assert shots["x"][2] == pytest.approx(94)  # The penalty spot.
    assert shots["xg"][1] > shots["xg"][0] > shots["xg"][3]
    match = cli("matches", "--format", "csv").rows().select("season", "competition", "home", "home_goals")
    assert match.rows() == [("2020/21", "Premier League", "Reds", 2)]
    dataset = cli.workspace.dataset()
    profiles = {row["player"]: row for row in dataset.full_profiles.to_dicts()}
    assert set(profiles) == {"=1+1", "Bo Two", "Di Four"}
    assert profiles["Bo Two"]["xag"] == pytest.approx(shots["xg"][0])
    assert (profiles["Di Four"]["npxg"], profiles["Di Four"]["minutes"]) == (
        pytest.approx(shots["xg"][3]),
        None,
    )
    assert dataset.xg.shot_table["last_action"].to_list() == ["pass", "rebound", "other", "other"]


def test_a_rebound_is_pooled_with_the_shot_before(cli, load, tmp_path):
    load(UNDERSTAT)
    first, second = cli("xg", "shots", "--format", "csv").rows()["xg"][:2]
    home = (
        cli("xg", "match", "7", "--format", "csv", "--plot", tmp_path / "match.png").rows().row(0, named=True)
    )
    assert home["pooled_xg"] == pytest.approx(1 - (1 - first) * (1 - second))


def spots():
    random = np.random.default_rng(0)
    return (
        105 - random.gamma(4, 4, 200).clip(1, 45),
        random.normal(34, 8, 200).clip(2, 66),
        random.random(200) < 0.1,
    )


@pytest.mark.parametrize(
    "written",
    [
        lambda x, y: {"x": x, "y": y},
        lambda x, y: {"X": x / 105, "Y": y / 68},
        lambda x, y: {"start_x": x / 1.05, "start_y": y / 0.68},
        lambda x, y: {
            "location": [f"[{a * 120 / 105:.2f}, {80 - b * 80 / 68:.2f}]" for a, b in zip(x, y, strict=True)]
        },
        lambda x, y: {"x": x - 52.5, "y": y - 34},
        lambda x, y: {"x": np.r_[x[:100], 105 - x[100:]], "y": np.r_[y[:100], 68 - y[100:]]},
    ],
)
def test_the_units_and_direction_of_a_bare_table_are_worked_out(cli, load, written):
    x, y, goals = spots()
    result = load(pl.DataFrame({**written(x, y), "goal": goals}).write_csv())
    assert "locations were read as" in result.out + result.err
    shots = cli("xg", "shots", "--format", "csv").rows()
    assert shots["x"].to_numpy() == pytest.approx(x, abs=1.5)
    assert shots["y"].to_numpy() == pytest.approx(y, abs=1.5)
    assert 0.07 < shots["xg"].mean() < 0.16


def test_a_mapping_names_the_units_and_columns(cli, load, tmp_path):
    (tmp_path / "map.toml").write_text('pitch = "metres"\n[columns]\noutcome = "Tor"\n')
    assert load("x,y,Tor\n90,50,1\n90,50,0\n,,0\n", "--mapping", tmp_path / "map.toml").code == 0
    shots = cli("xg", "shots", "--format", "csv").rows()
    assert shots.select("x", "y", "goal").rows() == [(90, 50, 1), (90, 50, 0), (None, None, 0)]
    assert shots["xg"][0] == shots["xg"][1] and shots["xg"][2] is None
    for command, cause in (("table", "both teams"), ("players", "no players"), ("train", "at least 100")):
        result = cli("xg", command)
        assert result.code == 2 and cause in result.err


def test_without_a_score_goals_are_counted_and_an_own_goal_goes_to_the_other_side(cli, load):
    load(
        "match,team,x,y,result\nm,A,90,50,Goal\nm,B,5,50,Own "
        "goal\nm,B,85,45,Saved\nm,B,88,55,Miss\nm,A,80,50,Post\n"
    )
    assert cli("xg", "match", "m", "--format", "csv").rows().select("team", "goals", "shots").rows() == [
        ("A", 2, 2),
        ("B", 0, 2),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y,player\n90,50,A\n", "outcome"),
        ("x,y,goal\n90,50,1\n91,50,maybe\n", "row 3: 'maybe'"),
        ("x,y,goal\n90,50,1\nfar,50,0\n", "row 3: 'far'"),
        ("x,y,goal\n900,500,1\n", "units"),
        ("x,y,type,outcome\n90,50,Shot,1\n50,50,Pass,1\n", "row 3: 'Pass'"),
        (UNDERSTAT.replace("0.7,0.5", "7,0.5"), "row 6: '7'"),
    ],
)
def test_a_bad_table_is_explained(load, text, cause):
    result = load(text)
    assert result.code == 2
    assert "shots.csv" in result.err and cause in result.err
