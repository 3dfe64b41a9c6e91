"""Levels through the product: leagues, rankings, percentile pools, verdicts and the tests of the level."""

import json

import polars as pl
import pytest
from polars import col
from pyramid import as_an_export, pyramid

from scoutline import Workspace
from scoutline.data.ability import level_spells, levels_of
from scoutline.domain.errors import InputError
from scoutline.simulation import League

LEAGUES = {
    "England1": 0.6,
    "England2": -1.3,
    "England3": -2.7,
    "Spain1": 0,
    "Spain2": -1.8,
    "Island League": -3,
}


def imported(workspace, leagues=LEAGUES):
    spells = pyramid(LEAGUES, clubs=6).with_columns(
        pl.when(col("competition") != "Island League").then("value")
    )
    for name in leagues:
        path = workspace.folder.parent / f"{name}.csv"
        as_an_export(spells.filter(competition=name)).write_csv(path)
        workspace.import_files(path, "world", season="2022/23", competition=name)
    return workspace.dataset("world")


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    return imported(Workspace(tmp_path_factory.mktemp("level") / "workspace"))


def regular(dataset, competition, best=True):
    players = dataset.full_profiles.filter(col("minutes") > 1500, competition=competition, position="CM")
    return players.sort("level", descending=best)["player_id"][0]


def test_levels_follow_ability_in_events_and_the_user_can_overrule(cli):
    league = League(teams=8, leagues=3, seasons=2, transfers=0.4, seed=2)
    cli.workspace.import_plan(league.plan(), "made-up")

    def levels():
        return cli.workspace.dataset().full_profiles.filter(col("minutes") > 450, season="2024/25")

    estimates = cli("leagues", "--format", "csv").rows()
    assert estimates["competition"][-1] == "Made-up League 3"  # The other two are truly a point apart.
    truth = levels().join(league.true_players(), on="player_id")
    assert truth.select(pl.corr("level", "ability")).item() > 0.45

    data = cli.workspace.dataset().view
    fits = [levels_of(data, level_spells(data)).players for _ in range(4)]
    assert all(fit.equals(fits[0]) for fit in fits), "the same data gives the same last digits"

    first = cli("leagues", "--set", "made-up league 3=2", "--format", "csv").rows().row(0)
    assert first[:3] == ("Made-up League 3", 2.0, "set by you")
    assert levels().top_k(20, by="level")["competition"].unique().to_list() == ["Made-up League 3"]
    assert cli("leagues", "--unset", "Made-up League 3", "--format", "csv").rows().equals(estimates)
    cli("leagues", "--set", "made-up league 3=2")
    assert cli("leagues", "--reset", "--format", "csv").rows().equals(estimates)
    for wrong in ("Made-up League 1=nan", "Made-up League 1=90", "Atlantis=1", "strong"):
        assert cli("leagues", "--set", wrong).code == 2


def test_a_users_strength_keeps_its_meaning_when_leagues_are_added(cli):
    dataset = imported(cli.workspace, ["England1", "Island League"])
    before = dataset.ratings.leagues({"Island League": -1}).rows.filter(competition="Island League")
    after = imported(cli.workspace, ["England3"]).ratings.leagues().rows.filter(competition="Island League")
    assert after["level"].item() == pytest.approx(before["level"].item())


def test_a_strength_saved_by_the_first_release_still_applies(cli):
    dataset = imported(cli.workspace, ["England3", "Island League"])
    with dataset.view.change("setting league strengths") as draft:
        draft.attach("league-strengths.json", json.dumps({"Island League": 1.5}).encode())
    first = cli.workspace.dataset().ratings.leagues().rows.row(0)
    assert first[:3] == ("Island League", 1.5, "set by you")


def test_tables_are_ranked_by_level(world):
    rows = world.ratings(top=20).rows
    assert rows["level"].is_sorted(descending=True) and set(rows["competition"]) <= {"England1", "Spain1"}
    assert set(world.ratings(competition="england3", position="CB").rows["competition"]) == {"England3"}
    with pytest.raises(InputError, match="needs match events"):
        world.ratings("playerank")


def test_a_ranking_takes_several_leagues(world):
    def leagues(**chosen):
        return set(world.ratings(**chosen).rows["competition"])

    assert leagues(competition=["England1", "England3"]) == {"England1", "England3"}
    assert leagues(country="England", tier="3") == {"England3"}
    nobody = world.ratings(competition="England1", tier="3")
    assert nobody.rows.is_empty() and "Loosen" in nobody.note_of("too_few")


def test_a_ranking_by_potential_takes_a_briefs_filters(simulated):
    rows = simulated.ratings("potential", max_age=22, position="CB", where="level>=50", top=10).rows
    assert (
        rows.height
        and rows["potential"].is_sorted(descending=True)
        and rows["rating"].equals(rows["potential"])
    )
    assert (
        rows["age"].max() <= 22
        and set(rows["position"]) == {"CB"}
        and (rows["potential"] > rows["level"]).all()
    )
    least = round(rows["potential"][2])
    assert simulated.ratings("potential", min_potential=least).rows["potential"].round().min() == least
    future = simulated.player(rows["player_id"][0]).details["His level in the years to come"]
    assert future["level"].max() == pytest.approx(rows["potential"][0], abs=0.5)


def test_a_level_is_the_same_number_in_every_answer(world):
    best = world.ratings(position="CB", top=1).rows.row(0, named=True)
    listed = world.replace(best["player_id"]).rows["player_id", "season", "level"]
    assert listed.join(world.ratings(min_minutes=0).rows, listed.columns, "semi").height == listed.height > 0


def test_leagues_of_both_calendars_are_ranked_in_one_list(cli):
    dataset = imported(cli.workspace, ["England3"])
    path = cli.workspace.folder.parent / "Brazil1 2023.csv"
    as_an_export(
        pyramid({"Brazil1": -1}, clubs=4, seed=3).with_columns(player_id="b" + col("player_id"))
    ).write_csv(path)
    cli.workspace.import_files(path, dataset.name)
    rows = cli.workspace.dataset().ratings().rows
    assert set(rows["season"]) == {"2022/23", "2023"}
    assert rows["level"].is_sorted(descending=True) and rows["rank"].is_unique().all()


def test_nobody_from_an_unknown_league_is_an_upgrade_and_the_row_says_why(world):
    rows = world.replace(regular(world, "England3", best=False), competition="Island League", top=30).rows
    assert len(rows) > 10 and not rows["verdict"].str.contains("upgrade|same level|better").any()
    assert all("the strength of Island League is unknown" in caveats for caveats in rows["caveats"])


def test_a_players_level_is_shown_in_parts_that_add_up(world):
    player = regular(world, "Spain2")
    parts = world.player(player).details["What his level is made of"]
    assert parts["points"].sum() == pytest.approx(world.find(player, full=True)["level"])


@pytest.mark.parametrize(
    ("peers", "leagues"),
    [
        (None, ["England2"]),
        ("spain1", ["Spain1"]),
        ("all", list(LEAGUES)),
        ("similar", [name for name in LEAGUES if name != "England1"]),
    ],
)
def test_percentiles_are_among_a_named_pool(world, peers, leagues):
    player = world.find(regular(world, "England2" if peers != "similar" else "England3"))
    answer = world.player(player["player_id"], peers=peers)
    pool = world.profiles.filter(col("competition").is_in(leagues), col("minutes") >= 450, position="CM")
    rates, own = (
        pool["progressive_passes"] / pool["minutes"],
        player["progressive_passes"] / player["minutes"],
    )
    percentile = answer.rows.filter(metric="progressive_passes")["percentile"].item()
    assert percentile == pytest.approx(100 * (rates < own).mean(), abs=100 / len(pool))
    assert f"{len(pool)} central midfielders" in answer.notes[0]
    assert ("all 6 leagues" if peers == "all" else leagues[0]) in answer.notes[0]


def test_an_unknown_pool_is_refused(world):
    with pytest.raises(InputError, match="England1"):
        world.player(regular(world, "Spain2"), peers="Atlantis")


def results(dataset, **options):
    return {row["test"]: row for row in dataset.level.evaluate(**options).rows.to_dicts()}


def test_the_level_is_tested_on_the_users_data(world):
    tests = results(world)
    assert tests["agreement with valuations"]["result"] > tests["agreement with valuations"]["rival"] > 0.8
    assert tests["lower tiers below the tier above"]["result"] == 1
    assert tests["lower tiers below the tier above"]["sample"] == 3


def test_real_tables_agree_with_valuations_of_a_later_season(real_data, tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    workspace.import_files(real_data / "fbref/soccerdata", "fbref")
    workspace.dataset().link(real_data / "transfermarkt")
    tests = results(workspace.dataset(), season="2022/23")
    assert tests["agreement with valuations"]["result"] > 0.85
    assert tests["agreement among team-mates"]["result"] > 0.68


def test_a_games_level_follows_its_overall_rating_and_does_not_saturate(fifa):
    levels = fifa.full_profiles.group_by("overall").agg(col("level").mean()).sort("overall")["level"]
    assert levels.diff().min() > 1 and 15 < levels[0] < levels[-1] < 97


@pytest.mark.parametrize(
    ("filters", "leagues"),
    [
        ({"country": "spain"}, {"Spain1", "Spain2"}),
        ({"country": ["ENG", "Spain"], "tier": "2,3"}, {"England2", "England3", "Spain2"}),
        ({"min_league_level": 64}, {"England1", "Spain1"}),
        ({"max_league_level": 64, "country": "Spain"}, {"Spain2"}),
        ({"club": "Spain2 club 3"}, {"Spain2"}),
    ],
)
def test_leagues_are_chosen_in_groups(world, filters, leagues):
    assert set(world.search(where="matches>=0", top=500, **filters).rows["competition"]) == leagues


@pytest.mark.parametrize("filters", [{"country": "Atlantis"}, {"tier": "top"}, {"club": "Nobody's XI"}])
def test_a_group_that_does_not_exist_is_refused(world, filters):
    with pytest.raises(InputError):
        world.search(where="matches>=0", **filters)
