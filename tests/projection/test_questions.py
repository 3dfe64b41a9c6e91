"""`project`, and `replace` on top of it, as users ask them."""

import polars as pl
import pytest
from fastapi.testclient import TestClient

from scoutline import InputError, Workspace
from scoutline.simulation import League
from scoutline.web.app import create_app

CAUSES = ["from_luck", "from_age", "from_league", "from_team"]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("tiers"))
    workspace.import_plan(
        League(teams=8, leagues=2, seasons=2, transfers=0.3, seed=5, careers=True).plan(), "tiers"
    )
    return workspace


@pytest.fixture(scope="module")
def tiers(workspace):
    return workspace.dataset()


def regular(tiers, position="CM", best=True):
    rows = tiers.full_profiles.filter(pl.col("minutes") > 900, position=position, season=tiers.seasons[-1])
    return rows.sort("level", descending=best).row(0, named=True)


def clubs(tiers):
    """The weakest first."""
    return (
        tiers.full_profiles.filter(season=tiers.seasons[-1])
        .sort("club_score")["team"]
        .unique(maintain_order=True)
    )


@pytest.mark.parametrize("position", ["CM", "GK"])
def test_the_causes_add_up_and_the_interval_holds_the_projection(tiers, position):
    rows = tiers.project(regular(tiers, position)["player_id"], to=clubs(tiers)[0], years=3).rows
    assert {"level", "minutes_share", "saves" if position == "GK" else "shots"} <= set(rows["metric"])
    assert rows.select(pl.col("projected").is_between("low", "high").all()).item()
    assert (
        rows.select((pl.col("last") + pl.sum_horizontal(CAUSES) - pl.col("projected")).abs().max()).item()
        < 1e-3
    )
    levels = rows.filter(metric="level")
    assert (levels["high"] - levels["low"]).diff().drop_nulls().min() > 0


def test_staying_owes_nothing_to_league_or_team(tiers):
    rows = tiers.project(regular(tiers)["player_id"]).rows
    assert rows.select(pl.max_horizontal(pl.col("from_league", "from_team").abs().max())).item() == 0


def test_a_modest_player_has_more_chance_at_a_weak_club(tiers):
    modest = [regular(tiers, position, best=False) for position in ("CB", "CM", "ST", "LB", "RW")]
    weak, strong = (
        [tiers.project(him["player_id"], to=club).rows["chance"][0] for him in modest for club in some]
        for some in (clubs(tiers)[:3], clubs(tiers)[-3:])
    )
    assert sum(weak) / 15 > sum(strong) / 15 + 0.05


def test_the_position_that_he_would_play_changes_his_numbers(tiers, tmp_path):
    him, club = regular(tiers)["player_id"], clubs(tiers)[0]
    shots = {
        p: tiers.project(him, to=club, position=p).rows.filter(metric="shots")["projected"][0]
        for p in ("CB", "CM", "ST")
    }
    assert shots["CB"] < shots["CM"] < shots["ST"]
    pl.DataFrame({"player_id": [him], "team": [club], "position": ["st"]}).write_csv(tmp_path / "moves.csv")
    assert (
        tiers.project(moves=tmp_path / "moves.csv").rows.filter(metric="shots")["projected"][0] == shots["ST"]
    )


def test_a_table_of_moves_gives_what_each_gives_alone(tiers, tmp_path):
    him, club = regular(tiers), clubs(tiers)[0]
    league = tiers.clubs.filter(team=club)["competition"][0]
    moves = [(him["player_id"], club, league), (him["player_id"], "Nowhere Town", "League of Nowhere")]
    lines = ["Summer moves", "Player_ID;Team;Competition", *map(";".join, moves)]
    (tmp_path / "moves.csv").write_text("\n".join(lines))
    answer = tiers.project(moves=tmp_path / "moves.csv")
    many, alone = answer.rows.filter(team=club).sort("metric"), tiers.project(him["player_id"], to=club).rows
    assert many["projected"].to_list() == pytest.approx(alone.sort("metric")["projected"].to_list(), abs=1e-3)
    assert answer.rows.filter(~pl.col("league_known"))["team"].unique().to_list() == ["Nowhere Town"]
    (tmp_path / "moves.csv").write_text("player_id,team\nsimulated:1,Nowhere Town")
    with pytest.raises(InputError, match=r"row 2.*no club is called"):
        tiers.project(moves=tmp_path / "moves.csv")


def test_an_earlier_season_is_projected_without_the_later_one(tiers):
    first = tiers.seasons[0]
    him = tiers.profiles.filter(pl.len().over("player_id") == 2, pl.col("minutes") > 900)["player_id"][0]
    assert tiers.project(him, season=first).rows.equals(tiers.as_of(first).project(him).rows)


def test_replace_keeps_to_the_clubs_reach_and_says_so(tiers):
    him, weakest = regular(tiers), clubs(tiers)[0]
    near, far = (
        tiers.replace(him["player_id"], for_team=weakest, top=200, beyond_reach=on) for on in (False, True)
    )
    assert near.rows["level"].max() < far.rows["level"].max()
    assert f"beyond the reach of {weakest}" in near.note_of("beyond_reach")
    assert weakest not in near.rows["team"]
    first = near.rows.row(0, named=True)
    projected = tiers.project(first["player_id"], to=weakest).rows.filter(metric="level")
    assert (first["projected_level"], first["chance"]) == pytest.approx(
        projected["projected", "chance"].row(0), abs=0.06
    )


def test_the_chance_does_not_depend_on_the_length_of_the_list(tiers):
    short, long = (tiers.replace(regular(tiers)["player_id"], top=top).rows for top in (3, 30))
    assert short["chance"].equals(long["chance"][:3])


def test_reasons_are_reliable_and_agree_with_the_bars(tiers):
    him = regular(tiers, "ST")
    bars = dict(tiers.player(him["player_id"]).rows["label", "percentile"].rows())
    rows = tiers.replace(him["player_id"], top=30).rows
    reasons = pl.concat([rows["likenesses"], rows["gaps"]]).explode(empty_as_null=False).to_list()
    assert not [text for text in reasons if text.lower().startswith(("free-kick", "corner", "yellow"))]
    judged = [
        (bars[label], rest) for label, _, rest in (text.partition(": ") for text in reasons) if label in bars
    ]
    assert all(bar < 50 for bar, rest in judged if rest.startswith("both low"))
    high = [bar for bar, rest in judged if rest.startswith("both high")]
    assert min(high) > 50


def test_looking_back_shows_what_became_of_each(tiers):
    him = regular(tiers.as_of(tiers.seasons[0]))
    became = tiers.replace(him["player_id"], as_of=tiers.seasons[0]).details["What became of them"]
    truth = tiers.profiles.filter(season=tiers.seasons[1])
    assert became.join(truth, on=["player_id", "team", "minutes"]).height == became["season"].count() > 5


def test_the_back_tests_run(tiers):
    assert tiers.project.evaluate().rows.filter(players="all")["projection"][0] < 1
    gaps = dict(tiers.replace.evaluate(players=12).rows["method", "gap"].rows())
    assert gaps["style alone"] < gaps["same position"]


def test_pages_picture_and_pack(workspace, tiers, tmp_path):
    him, club = regular(tiers), clubs(tiers)[0]
    answer = tiers.project(him["player_id"], to=club, years=2)
    answer.plot(tmp_path / "next.png")
    client = TestClient(create_app(workspace), base_url="http://localhost")
    asked = {"player": him["player_id"], "to": club, "years": 2}
    assert client.get("/api/datasets/tiers/project", params=asked).json()["rows"] == answer.to_dict()["rows"]
    while (page := client.get("/d/tiers/project", params=asked)).status_code == 202:
        pass
    assert f"{answer.rows['chance'][0]:.0%}" in page.text
    assert b"Chance" in tiers.replace.report(him["player_id"], top=1).render("html")


def test_nobody_is_beyond_real_madrid(wyscout):
    assert not wyscout.replace("modric", max_age=25).note_of("beyond_reach")
    assert wyscout.replace("modric", max_age=25, for_team="Getafe").note_of("beyond_reach")
