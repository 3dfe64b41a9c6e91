"""What pages and the API say around their figures."""

import re

import pytest
from squad_table import imported, squad_table

from scoutline.scouting.xg.goals import as_announced


@pytest.mark.parametrize(
    ("period", "minute", "said"),
    [
        (1, 0, "1"),
        (1, 44, "45"),
        (1, 46, "45+2"),
        (2, 45, "46"),
        (2, 93, "90+4"),
        (4, 121, "120+2"),
        (None, 92, "93"),
    ],
)
def test_minutes_are_counted_as_football_counts_them(period, minute, said):
    assert as_announced(period, minute) == said


def test_a_match_won_by_an_own_goal_shows_it(wyscout):
    [goal] = wyscout.xg.match("2499843").details["Goals"].to_dicts()
    winner = wyscout.xg.match("2499843").rows.filter(goals=1)["team"].item()
    assert (goal["how"], goal["team"]) == ("own goal", winner)


def test_a_shoot_out_is_mentioned(wyscout):
    spain = wyscout.matches().filter(home="Spain", away="Russia")["match_id"].item()
    answer = wyscout.xg.match(spain)
    assert "shoot-out" in answer.notes[0]
    assert answer.details["Goals"]["minute", "team", "how"].rows() == [
        ("12", "Spain", "own goal"),
        ("41", "Russia", "shot"),
    ]


def test_every_goal_of_the_score_is_on_the_page(client, simulated):
    for match in simulated.matches().head(4).to_dicts():
        scorers = client.page(f"/d/league/match?match={match['match_id']}").text.partition('class="odds"')[0]
        assert scorers.count("′") == match["home_goals"] + match["away_goals"]


def test_why_not_gives_his_figure(cli):
    dataset = imported(cli.workspace, squad_table(60))
    him = dataset.players(metrics="per90").filter(player="Made Up003").row(0, named=True)
    answer = dataset.similar.why_not("Made Up002", "Made Up003", where="shots>=90", position="any")
    said = float(re.search(r"His figure is (\d+\.?\d*)", answer.rows["verdict"][0])[1])
    assert said == pytest.approx(him["shots"], abs=0.06)


def test_a_test_that_the_data_cannot_support_says_what_it_needs(client):
    assert "This test needs two league seasons" not in client.page("/d/league/accuracy").text
    assert "This test needs two league seasons" in client.page("/d/league/accuracy?as_of=2024/25").text


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"json": {"player": "simulated:9", "maxage": 20}}, "maxage"),
        ({"json": ["simulated:9"]}, "JSON object"),
        ({"content": '{"player": "simulated:9"}'}, "Content-Type"),
    ],
)
def test_a_bad_brief_is_refused_with_its_cause(client, sent, cause):
    reply = client.post("/api/shortlists/nine?dataset=league", **sent)
    assert reply.status_code == 400 and cause in reply.json()["error"]
    assert client.get("/api/shortlists").json()["rows"] == []


def test_the_api_manual_has_bodies_the_token_and_repeats(client):
    page = client.page("/docs").text
    assert all(words in page for words in ("JSON body", "Bearer", "may repeat"))
    assert (
        client.get("/openapi.json").json()["components"]["securitySchemes"]["HTTPBearer"]["scheme"]
        == "bearer"
    )
