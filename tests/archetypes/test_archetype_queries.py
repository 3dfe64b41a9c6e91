"""Archetypes as a scout uses them."""

import sys

import numpy as np
import polars as pl
import pytest
from polars import col

from scoutline.data.archetypes import regulars_of
from scoutline.domain.errors import InputError
from scoutline.scouting.archetypes.blend import as_threshold, parse_blend
from scoutline.scouting.archetypes.evaluation import split
from scoutline.scouting.archetypes.questions import BY_POSITION, ODDS, PROFILE, SUBTYPES, Archetype


def typical(answer):
    return dict(answer.details[PROFILE].select("metric", "typical").iter_rows())


def odds(answer):
    return dict(answer.details[ODDS].select("event", "chance_pct").iter_rows())


@pytest.fixture
def run(cli, simulated, shared_workspace):
    return lambda *given: cli(*given, "--dataset", "simulated", "--workspace", shared_workspace.folder)


@pytest.mark.parametrize(
    "blend",
    ["LB=0.7 LW=0.3", "lw=30%, lb=70%", ["LB=0,7", "LW=0,3"], "LB = 7 LW = 3", {"LB": 70, "LW": 30, "GK": 0}],
)
def test_blends_as_people_type_them(blend):
    assert parse_blend(Archetype(blend=blend).blend) == pytest.approx({"LB": 0.7, "LW": 0.3})


def test_constraints_in_words():
    assert as_threshold("At least 3 crosses per 90") == "crosses>=3"
    assert as_threshold("fewer than 1.5 fouls") == "fouls<1.5"
    assert as_threshold("pass_pct>85") == "pass_pct>85"


def test_the_profile_and_odds_are_those_of_the_real_position(simulated):
    answer = simulated.archetype("ST")
    real = simulated.profiles.filter(col("position") == "ST", col("minutes") >= 450)
    shots = answer.details[PROFILE].filter(metric="shots").row(0, named=True)
    rates = (90 * real["shots"] / real["minutes"]).to_numpy()
    assert shots["typical"] == pytest.approx(np.median(rates), rel=0.12)
    assert 0.65 < ((shots["low"] <= rates) & (rates <= shots["high"])).mean() < 0.95
    matches = simulated.lines.filter(col("position") == "ST", col("minutes") >= 60)
    assert odds(answer)["2 or more shots"] == pytest.approx(100 * (matches["shots"] >= 2).mean(), abs=5)
    assert answer.details[SUBTYPES]["share_pct"].sum() == pytest.approx(100, abs=2)


def test_moving_a_slider_moves_the_type(simulated):
    shots = [typical(simulated.archetype({"CB": 1 - w, "ST": w}))["shots"] for w in (0, 0.3, 0.7, 1)]
    assert shots == sorted(set(shots))


def test_a_higher_level_scores_more_and_finds_better_players(simulated):
    elite, weak = (simulated.archetype("ST", level=level, top=5) for level in ("elite", "weak"))
    assert odds(elite)["Scores, penalties aside"] > odds(weak)["Scores, penalties aside"]
    assert elite.rows["level"].mean() > weak.rows["level"].mean() + 5


def test_a_constraint_shapes_the_type_its_odds_and_the_list(simulated):
    free = simulated.archetype("ST")
    least = round(typical(free)["shots"] * 1.15, 1)
    bound = simulated.archetype("ST", where=f"at least {least} shots per 90")
    assert bound.details[PROFILE].filter(metric="shots")["low"].item() >= least
    assert odds(bound)["4 or more shots"] > odds(free)["4 or more shots"]
    listed = simulated.profiles.join(bound.rows, on=["player_id", "season"], how="semi")
    assert listed.height and (90 * listed["shots"] / listed["minutes"] >= least).all()


def test_a_constraint_may_be_a_ratio_outside_the_profile(simulated):
    profile = simulated.archetype("ST", where=["shots_on_target_pct>40"]).details[PROFILE]
    assert 40 < profile.filter(metric="shots_on_target_pct")["low"].item() < 100


def test_the_command_ranks_filters_repeats_and_draws(run, tmp_path):
    query = (
        "archetype",
        "LB=0.7",
        "LW=0.3",
        "--level",
        "elite",
        "--max-age",
        27,
        "--top",
        4,
        "--format",
        "csv",
    )
    rows = run(*query, "--plot", tmp_path / "type.png").rows()
    assert {"rank", "player_id", "player", "team", "position", "similarity"} <= set(rows.columns)
    assert rows["rank"].to_list() == [1, 2, 3, 4] and rows["age"].max() <= 27
    assert rows["similarity"].is_sorted(descending=True)
    assert rows.equals(run(*query).rows())
    assert (tmp_path / "type.png").read_bytes().startswith(b"\x89PNG")
    assert "Concedes nothing" in run("archetype", "GK", "--table", "odds", "--format", "csv").rows()["event"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["XX"], "GK, CB, LB, RB"),
        (["LB=lots"], "must be a number"),
        (["LB=-1"], "0 or more"),
        (["LB=nan"], "must be a number"),
        (["LB=0"], "above 0"),
        (["LB", "LB"], "twice"),
        (["LB=0.7", "LW"], "every position a weight"),
        (["GK", "ST"], "cannot be blended"),
        (["ST", "--level", "superb"], "elite"),
        (["ST", "--level", "101"], "0 to 100"),
        (["ST", "--where", "crosess>=3"], "crosses"),
        (["ST", "--where", "saves>=3"], "not known"),
        (["ST", "--gender", "women"], "too few"),
    ],
)
def test_mistakes_are_explained(run, arguments, said):
    done = run("archetype", *arguments)
    assert done.code == 2 and said in done.err


def test_constraints_that_nothing_meets_are_said_to_be_so(run):
    done = run("archetype", "CB", "--where", "crosses>=30", "--format", "csv")
    assert done.rows().is_empty() and "Nothing meets" in done.err and "ranges from" in done.err


def test_without_the_extra_a_trained_gan_works_and_a_new_one_says_how_to_install(run, monkeypatch):
    query = ("archetype", "GK", "--method", "gan", "--steps", 50, "--format", "csv")
    trained = run(*query).rows()
    monkeypatch.setitem(sys.modules, "jax", None)
    monkeypatch.delitem(sys.modules, "scoutline.models.archetypes.gan")
    assert run(*query).rows().equals(trained)
    refused = run(*query, "--seed", 1)
    assert refused.code == 2 and 'pip install ".[gan]"' in refused.err


def test_held_out_matches_reach_neither_the_training_rows_nor_the_levels(simulated):
    squad = regulars_of(simulated.view, False, None)
    training, test = split(squad)
    assert len(test.matches) and not set(training.matches) & set(test.matches)
    whole_season = squad.profiles["level_rank"].to_numpy()[test.profiles]
    assert 0.5 < np.corrcoef(test.levels, whole_season)[0, 1] < 0.99


def test_the_evaluation_command(run, tmp_path):
    query = ("evaluate", "archetypes", "--method", "mixture", "--seeds", 1, "--format", "csv")
    rows = run(*query, "--plot", tmp_path / "methods.png").rows()
    assert rows["method"].to_list() == ["mixture", "real rows"]
    assert rows["of_ceiling_pct"][0] > 90 and rows["calibration_error"][0] < 0.05
    assert run(*query, "--grid", "--plot", tmp_path / "grid.png").rows()["fewest_modes"].item() == 25


def test_a_small_table_with_its_own_metrics_and_coarse_positions(cli, tmp_path):
    rng = np.random.default_rng(0)
    forward = np.arange(80) % 2
    pl.DataFrame(
        {
            "Player": [f"Made Up {number}" for number in range(80)],
            "Team": "Made Up Town",
            "Position": np.where(forward, "FW", "DF"),
            "Minutes": 1800,
            "Zips": rng.poisson(20 + 60 * forward),
            "Zaps": rng.poisson(90 - 60 * forward),
            "Zooms": rng.poisson(40, 80),
        }
    ).write_csv(tmp_path / "own.csv")
    cli.workspace.import_files(tmp_path / "own.csv", "own", season="2024")
    archetype = cli.workspace.dataset("own").archetype
    answer = archetype("ST", position="any")
    assert set(answer.rows["position"]) == {"FW"} and ODDS not in answer.details
    assert any("FW stands in" in note for note in answer.notes)
    for missing in ("GK", "CM"):
        with pytest.raises(InputError, match="too few"):
            archetype(missing)


def test_on_wyscout_the_gan_covers_every_position_and_does_not_copy(wyscout):
    # A quarter of the usual training, to keep the suite short.
    judged = wyscout.archetype.evaluate(methods=["gan"], seeds=1, steps=2000).details[BY_POSITION]
    gan = judged.filter(method="gan")
    assert gan.height == 10 and gan["of_ceiling_pct"].min() > 90 and gan["nearest_ratio"].min() > 0.95


def test_on_wyscout_an_elite_attacking_left_back_is_one_that_fans_would_name(wyscout):
    rows = wyscout.archetype("LB=0.7 LW=0.3", level="elite", top=15).rows
    assert (
        len(
            {"Alex Sandro", "Marcelo", "A. Kolarov", "D. Alaba", "F. Mendy", "Jordi Alba"}
            & set(rows["player"])
        )
        >= 2
    )
    assert (rows["position"] == "LB").mean() > 0.6


def test_generated_rows_of_real_data_are_valid(wyscout, fbref, fifa):
    matches = wyscout.archetype.sample("ST=1 RW=1", level="world-class")
    assert matches.select(
        (pl.min_horizontal(pl.all()) >= 0).all()
        & (col("passes_completed") <= col("passes")).all()
        & (col("non_penalty_goals") <= col("shots_on_target")).all()
        & (col("aerials_won") <= col("aerials")).all()
    ).item()
    assert fbref.archetype.sample("GK")["save_pct"].is_between(0, 100).all()
    ratings = fifa.archetype.sample("CB", level="elite").to_numpy()
    assert ratings.min() >= 1 and ratings.max() <= 99


def test_men_and_women_are_kept_apart(fbref):
    women = fbref.profiles.filter(gender="women")["player_id"].to_list()
    assert fbref.archetype("FW", gender="women").rows["player_id"].is_in(women).all()
    assert not fbref.archetype("FW", top=200).rows["player_id"].is_in(women).any()
