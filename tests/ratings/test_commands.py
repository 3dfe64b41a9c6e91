"""The rating commands, as an analyst runs them."""

from functools import partial

import pytest
from polars import col

from scoutline.readers.plan import EventPlan
from scoutline.simulation import League


@pytest.fixture
def run(cli, simulated, shared_workspace):
    return lambda *arguments: cli(
        *arguments, "--workspace", shared_workspace.folder, "--dataset", "simulated"
    )


def test_every_player_with_enough_minutes_is_ranked_in_his_season(run, simulated):
    rows = run("ratings", "--season", "2024-25", "--min-minutes", 600, "--format", "csv").rows()
    assert {"player_id", "player", "team", "role", "matches", "minutes", "rating"} <= set(rows.columns)
    assert set(rows["player_id"]) == set(
        simulated.profiles.filter(col("minutes") >= 600, season="2024/25")["player_id"]
    )
    assert rows["rating"].is_sorted(descending=True)
    assert run("ratings", "--top", 2, "--format", "csv").rows()["rank"].to_list() == [1, 2, 1, 2]


@pytest.mark.parametrize(
    "command",
    [
        ["ratings", "--position", "DF"],
        ["ratings", "--method", "playerank"],
        ["ratings", "--zones", "H1:J3,A1"],
        ["form", "simulated:21"],
        ["form", "simulated:1"],
        ["roles"],
        ["weights"],
    ],
    ids=" ".join,
)
def test_each_command_prints_and_draws(run, command, tmp_path):
    assert len(run(*command, "--format", "csv", "--plot", tmp_path / "plot.svg").rows()) >= 8
    assert "made up" in (tmp_path / "plot.svg").read_text().lower().replace("-", " ")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["ratings", "--role", "libero"], "not a role"),
        (["ratings", "--goal-weight", 0.1], "playerank"),
        (["ratings", "--season", 1999], "no season"),
        (["form", "simulated:1", "--method", "playerank"], "goalkeepers"),
        (["evaluate", "ratings", "--competition", "Atlantis"], "no competition"),
    ],
)
def test_mistakes_are_named(run, command, cause):
    result = run(*command)
    assert result.code == 2
    assert cause in result.err


def test_too_few_matches_get_a_message_and_wide_intervals(cli):
    cli.workspace.import_plan(EventPlan("simulated", [partial(League().play, 0, 3)]), "small")
    for command in (["ratings"], ["ratings", "--method", "playerank"], ["weights"], ["evaluate", "ratings"]):
        result = cli(*command)
        assert result.code == 2
        assert "needs" in result.err and "matches" in result.err
    profiles = cli.workspace.dataset().full_profiles
    assert (profiles["level_high"] - profiles["level_low"]).min() > 15


def test_agreement_with_scouts_by_majority_and_when_unanimous(run, simulated, tmp_path):
    both = simulated.ratings.table().join(simulated.ratings.table("playerank"), on=["player_id", "season"])
    ranked = both.filter(season="2025/26").sort(col("rating").rank() + col("rating_right").rank())["player"]
    (poor, bad, worst), (good, fine, best) = ranked.head(3), ranked.tail(3)
    verdicts = [(best, worst)] * 3 + [(bad, fine), (bad, fine), (fine, bad), (good, poor), (poor, good)]
    file = tmp_path / "scouts.csv"
    file.write_text("better,worse,season\n" + "".join(f"{one},{other},2025/26\n" for one, other in verdicts))
    rows = run("evaluate", "ratings", "--judgements", file, "--format", "csv").rows()
    agreement = rows.filter(col("test").str.starts_with("agreement")).select(
        "adjusted", "playerank", "sample"
    )
    assert agreement.rows() == [(0.5, 0.5, 2), (1.0, 1.0, 1)]

    file.write_text(f"better,worse\n{best},{worst}\n{best},Xxqqzz\n")
    refused = run("evaluate", "ratings", "--judgements", file)
    assert refused.code == 2
    assert "scouts.csv, row 3" in refused.err
