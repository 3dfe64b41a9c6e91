"""One declaration serves the library, the terminal and the API."""

import pickle
import subprocess
import sys

import pytest
from fastapi.testclient import TestClient

from scoutline import InputError
from scoutline.cli.terminal import IN_TERMINAL
from scoutline.scouting.question import Question, all_questions
from scoutline.web.app import create_app
from scoutline.web.wording import ON_A_PAGE


@pytest.fixture(scope="module")
def api(simulated, shared_workspace):
    return TestClient(create_app(shared_workspace), base_url="http://localhost")


@pytest.mark.parametrize("question", all_questions().values(), ids=lambda question: question.name)
def test_every_question_is_whole_and_refuses_what_it_does_not_know(question, api):
    assert callable(question.function())
    assert question.__doc__
    assert all(option.help for option in question.declared.values())
    assert not question.declared.keys() & Question.__annotations__.keys() - {"as_of"}
    with pytest.raises(InputError, match="maxage"):
        question(maxage=3)
    if path := question.route or question.command.replace(" ", "/"):
        address = f"/api/datasets/simulated/{path}"
        reply = api.post(address, json={"maxage": 3}) if question.changes else api.get(f"{address}?maxage=3")
        assert (reply.status_code, reply.json()["field"]) == (400, "maxage")


def test_the_three_front_ends_give_one_answer(simulated, shared_workspace, api, cli):
    him = simulated.profiles.filter(position="CM").sort("minutes")["player_id"][-1]
    library = simulated.similar(him, method="som", grid=(3, 3), seed=4).rows["player_id"].to_list()
    typed = ["--method", "som", "--grid", "3x3", "--seed", 4, "--format", "csv", "--dataset", "simulated"]
    terminal = cli("similar", him, *typed, "--workspace", shared_workspace.folder).rows()
    sent = {"player": him, "method": "som", "grid": "3x3", "seed": 4}
    rows = api.get("/api/datasets/simulated/similar", params=sent).json()["rows"]
    assert library == terminal["player_id"].to_list() == [row["player_id"] for row in rows]
    assert library != simulated.similar(him, method="som").rows["player_id"].to_list()


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        ({"json": {"player": ["simulated:9"], "maxage": 25}}, "maxage"),
        ({"json": ["simulated:9"]}, "JSON object"),
        ({"content": '{"player": ["simulated:9"]}'}, "Content-Type"),
        ({"json": {"player": ["simulated:9"], "max_age": [25]}}, "max_age"),
    ],
)
def test_a_body_is_checked_like_an_address(api, sent, cause):
    reply = api.post("/api/shortlists/new?dataset=simulated", **sent)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]


def test_a_visitor_cannot_name_a_file_or_change_with_a_get(api):
    assert api.get("/api/datasets/simulated/evaluate/ratings?judgements=votes.csv").status_code == 400
    assert api.get("/api/datasets/simulated/leagues?reset=true").status_code == 400


def test_each_front_end_words_an_error_itself(simulated):
    with pytest.raises(InputError) as caught:
        simulated.replace("simulated:9", min_age=30, max_age=20)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.field, error.values) == ("min_age", {"youngest": 30, "oldest": 20})
    assert str(error) == "min_age 30 is above max_age 20."
    assert IN_TERMINAL(error.notice) == "--min-age 30 is above --max-age 20."
    assert ON_A_PAGE(error.notice) == "“Age from” 30 is above “Age up to” 20."


def test_users_text_is_never_a_template(simulated):
    with pytest.raises(InputError, match=r"'\{option:top\} \{x\}' is not in the data"):
        simulated.replace("simulated:9", not_team="{option:top} {x}")


def test_help_loads_no_heavy_library():
    code = "import sys, scoutline.cli.main; assert not {'polars', 'numpy', 'pydantic'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
