"""Pages and the API, without a browser."""

import html
import io
import json
import random
import re
import threading

import polars as pl
import pytest

from scoutline import Workspace
from scoutline.domain import progress
from scoutline.web.jobs import Jobs, PendingError

SCRIPT = {"X-Scoutline": "1"}


def imported(client, files, **form):
    upload = client.post("/uploads").json()["upload"]
    for name, content in files.items():
        client.put(f"/uploads/{upload}", params={"name": name}, content=content)
    started = client.post("/import", data={"upload": upload, **form}, headers=SCRIPT).json()
    return html.unescape(client.page(started["go"]).text), upload


def test_the_api_gives_what_the_command_line_gives(client, cli, workspace, him):
    who = him["player_id"]
    run = cli(
        *[
            "replace",
            who,
            "--max-age",
            25,
            "--weight",
            "passing=2",
            "--dataset",
            "league",
            "--format",
            "json",
        ],
        *["--workspace", workspace.folder],
    )
    answer = client.get(f"/api/datasets/league/replace?player={who}&max_age=25&weight=passing:2").json()
    assert answer["rows"] == json.loads(run.out)
    assert len(answer["rows"]) == 10
    assert "Made-up" in answer["credit"]


def test_every_documented_question_answers(client, simulated, him):
    needed = {"player": him["player_id"], "q": him["player"], "match": simulated.matches()["match_id"][0]}
    more = {"compare": {"player": [him["player_id"], "simulated:9"]}, "archetype": {"blend": "ST:1"}}
    more["clubs"] = {"q": him["team"]}
    more |= {"squad": {"team": him["team"]}, "plan": {"team": him["team"], "budget": "900m"}}
    more["project"] = more["deal"] = {"player": him["player_id"]}
    more["assess"] = {"names": him["player"]}
    more["thresholds"] = {"where": "passes>1"}
    needed |= {"budget": "1m", "other": "simulated:9", "blend": "ST:1"}
    paths = {p: o["get"] for p, o in client.get("/openapi.json").json()["paths"].items() if "get" in o}
    # The tests of accuracy are slow, and the others need tables, prices or saved records.
    elsewhere = ("shortlists", "evaluate", "identity", "link", "scenario", "registration")
    del paths["/api/datasets/{dataset}/club"]  # It has a row only once our club is set.
    paths = {path: operation for path, operation in paths.items() if not any(w in path for w in elsewhere)}
    paths = {path: operation for path, operation in paths.items() if path.startswith("/api/datasets")}
    assert len(paths) > 15
    for path, operation in paths.items():
        required = [
            p["name"] for p in operation.get("parameters", []) if p["required"] and p["in"] == "query"
        ]
        query = {name: needed[name] for name in required}
        response = client.get(path.format(dataset="league"), params=query | more.get(path.split("/")[-1], {}))
        assert response.json().get("rows"), (path, response.text)
        assert path in client.get("/docs").text


def test_a_shortlist_through_the_api(client, him):
    saved = client.post("/api/shortlists/mine?dataset=league", json={"player": [him["player_id"]], "top": 3})
    first = saved.json()["rows"][0]["player_id"]
    client.put(f"/api/shortlists/mine/note?player={first}", json={"text": "</textarea><b>"})
    assert [row["note"] for row in client.get("/api/shortlists/mine").json()["rows"]] == [
        "</textarea><b>",
        None,
        None,
    ]
    assert "&lt;/textarea&gt;&lt;b&gt;" in client.get("/shortlists/mine").text
    assert "Came in: nobody" in client.post("/api/shortlist/refresh", json={"name": "mine"}).text
    assert client.delete("/api/shortlists/mine").json()["rows"] == []


@pytest.mark.parametrize(
    ("query", "status", "words"),
    [
        ("player=zzzzqq", 404, "No player is called"),
        ("player=simulated:9&weight=passing", 400, "is written GROUP=N"),
        ("player=simulated:9&where=flair>3", 400, "no metric"),
        ("player=simulated:9&season=1901", 404, "no season"),
    ],
)
def test_a_mistake_is_named_on_the_page_and_in_the_api(client, query, status, words):
    shown, told = (
        client.page(f"/d/league/replace?{query}"),
        client.get(f"/api/datasets/league/replace?{query}"),
    )
    assert (shown.status_code, told.status_code) == (status, status)
    assert words in shown.text
    assert words in told.json()["error"]


@pytest.mark.parametrize(
    ("query", "on_the_page", "in_the_api"),
    [
        ("player=simulated:9&max_age=23.5", "“Age up to” needs a whole number", "max_age"),
        ("player=simulated:9&max_age=230", "“Age up to” can be 100 at most", "max_age"),
        ("player=simulated:9&min_minutes=nan", "“Minutes”", "min_minutes"),
        ("player=simulated:9&level_weight=500", "“Level, against style”", "level_weight"),
        ("", "“Player” is missing", "player"),
    ],
)
def test_a_page_names_its_control_where_the_api_names_the_option(client, query, on_the_page, in_the_api):
    assert on_the_page in client.page(f"/d/league/replace?{query}").text
    told = client.get(f"/api/datasets/league/replace?{query}")
    assert told.status_code == 400
    assert in_the_api in told.json()["error"]


def test_the_api_refuses_a_misspelt_filter(client):
    told = client.get("/api/datasets/league/replace?player=simulated:9&maxage=20")
    assert told.status_code == 400
    assert re.match("maxage: no such option.*max_age", told.json()["error"])


def test_advice_points_to_the_page(client, simulated, him):
    assert "“Matches and xG” lists them" in client.page("/d/league/match?match=none").text
    mates = simulated.profiles.filter(season=him["season"], team=him["team"], position="CB")
    asked = {"player": him["player_id"], "season": him["season"], "other": mates["player_id"][0]}
    assert (
        "To list him, use “Include the club&#39;s own players”."
        in client.page("/d/league/replace", params=asked).text
    )


def test_a_namesake_is_chosen_among_several_players(connect, tmp_path, squad_file):
    workspace = Workspace(tmp_path / "workspace")
    workspace.import_files(squad_file, "squads", season="2023/24")
    workspace.import_files(squad_file, "no season")
    client = connect(workspace)
    asked = client.page("/d/squads/compare?player=nandu&player=sam twin").text
    choices = re.findall(r'<li><a href="(\?[^"]+)"', asked)
    assert len(set(choices)) == 2
    assert "Sam Twin against Zoë Ñandú" in client.page(f"/d/squads/compare{html.unescape(choices[0])}").text
    assert "in undated" not in client.page("/d/no season").text


def test_the_units_of_shots_are_chosen_on_the_page(connect, tmp_path):
    workspace, chance = Workspace(tmp_path / "workspace"), random.Random(0)
    client = connect(workspace)
    # All from the halfway line, which fits no units.
    lines = [f"{chance.uniform(50, 55)},{chance.uniform(62, 66)},{int(n % 9 == 0)}" for n in range(60)]
    page, upload = imported(client, {"shots.csv": "\n".join(["x,y,goal", *lines]).encode()}, dataset="shots")
    assert "are not clear." in page
    assert 'name="pitch"' in page
    again = {"upload": upload, "dataset": "shots", "pitch": "metres"}
    assert (
        "shots is ready" in client.page(client.post("/import", data=again, headers=SCRIPT).json()["go"]).text
    )


def test_an_empty_workspace_offers_ways_in(connect, tmp_path):
    client = connect(Workspace(tmp_path / "new"))
    assert "Import files" in client.get("/").text
    assert "No shortlist yet" in client.get("/shortlists").text
    assert client.get("/docs").status_code == 200
    assert client.get("/d/none").status_code == 404


def test_tables_say_what_would_unlock_the_rest_and_changes_show_at_once(connect, tmp_path, squad_file):
    workspace = Workspace(tmp_path / "workspace")
    workspace.import_files(squad_file, "my squads", season="2023/24")
    client = connect(workspace)
    assert "Potential" in client.page("/d/my squads/rankings").text
    assert (
        "Import Wyscout, StatsBomb or Opta events"
        in client.page("/d/my squads/rankings?method=playerank").text
    )
    assert "Import match events" in client.page("/d/my squads/matches").text
    assert "Contract ends by" not in client.page("/d/my squads/replace?player=nandu").text
    assert client.page("/d/my squads/player?player=sam twin").text.count("<b>Sam Twin</b>") == 2
    for view in ("", "/explore", "/scatter", "/player?player=tagg", "/compare?player=tagg&player=nandu"):
        page = client.page(f"/d/my squads{view}")
        assert (page.status_code, "<b>x</b>" in page.text) == (200, False)

    client.post("/api/shortlists/kept?dataset=my squads", json={"player": ["nandu"]})
    squad_file.write_text(squad_file.read_text("utf-8").replace("Zoë Ñandú", "New Comer"), "utf-8")
    workspace.import_files(squad_file, "my squads", season="2024/25")
    assert client.page("/d/my squads/player?player=comer").status_code == 200
    client.post("/d/my squads/remove")
    assert client.get("/d/my squads").status_code == 404
    assert "is gone" in client.get("/shortlists/kept").text


def test_a_refused_table_can_be_put_right_on_the_page(client, workspace, squad_file):
    content = squad_file.read_bytes().replace(b"Player,", b"Chap,", 1).replace(b"Team,", b"Side,", 1)
    table = pl.read_csv(io.BytesIO(content)).with_columns(Chap=pl.int_range(100, 160).cast(pl.String))
    page, upload = imported(client, {"odd.csv": table.write_csv().encode()}, dataset="odd")
    assert "odd.csv: there is no player column" in page
    assert "What Chap holds" in page
    assert str(workspace.folder) not in page
    assert "odd" not in workspace.store.names()

    # As many fields as a table of 500 columns sends.
    mapping = {
        "column": ["Chap", *map(str, range(499))],
        "role": ["player"] + [""] * 499,
        "metric": [""] * 500,
    }
    correction = {"upload": upload, "dataset": "odd", **mapping}
    assert (
        "odd is ready"
        in client.page(client.post("/import", data=correction, headers=SCRIPT).json()["go"]).text
    )
    assert workspace.dataset("odd").find("104")["age"] == 22


def test_an_accuracy_test_runs_on_request_and_is_kept(client, connect, workspace):
    assert "Run the test" in client.page("/d/league/accuracy/xg").text
    client.post("/d/league/accuracy/xg")
    shown = client.page("/d/league/accuracy/xg").text
    assert "Reliability diagram" in shown
    assert "rates a goal above a miss" in shown
    assert connect(workspace).page("/d/league/accuracy/xg").text == shown


def test_long_work_starts_once_reports_progress_and_is_tried_again_after_failing():
    jobs, release, runs = Jobs(), threading.Event(), []

    def work():
        runs.append(1)
        progress.report("Half way", 1, 2)
        release.wait()
        return 1 / (len(runs) - 1)

    for _ in range(2):
        with pytest.raises(PendingError) as pending:
            jobs.result("key", "Working", work)
    assert pending.value.job.state() == {"title": "Working", "label": "Half way", "done": 1, "total": 2}
    release.set()
    with pytest.raises(ZeroDivisionError):
        jobs.result("key", "Working", work, wait=True)
    assert jobs.result("key", "Working", work, wait=True) == 1
    assert len(runs) == 2


def test_a_typed_metric_is_kept_and_rival_columns_are_questioned(connect, tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    client = connect(workspace)
    rows = [f"Player {n}x,Club {n % 4},CM,{300 + 90 * n},{n // 3 + n % 2},{n // 5}" for n in range(30)]
    table = "\n".join(["Player,Team,Position,Minutes,Netted,Set up", *rows]).encode()
    _, upload = imported(client, {"ours.csv": table}, dataset="ours", season="2023/24")

    def again(roles, metrics):
        form = {"upload": upload, "dataset": "ours", "season": "2023/24", "column": ["Netted", "Set up"]}
        started = client.post("/import", data=form | {"role": roles, "metric": metrics}, headers=SCRIPT)
        return html.unescape(client.page(started.json()["go"]).text)

    page = again(["total", "total"], ["Goals", "Goals"])
    assert "'Netted' and 'Set up' are both taken as Goals" in page
    assert 'aria-label="Metric of Set up"' in page
    assert "ours is ready" in again(["", "total"], ["Goals", "Assists"])
    him = workspace.dataset("ours").find("Player 29x")
    assert (him["goals"], him["assists"]) == (10, 5)


def test_the_currency_is_set_on_the_import_page(connect, tmp_path):
    client = connect(Workspace(tmp_path / "workspace"))
    refused = client.post("/do/currency?then=/import", data={"code": "GBP", "rate": ""}, headers=SCRIPT)
    assert "“Euros for one”" in refused.json()["problem"]
    assert (
        "shown in GBP" in client.post("/do/currency?then=/import", data={"code": "GBP", "rate": "1.2"}).text
    )
    assert "shown in EUR" in client.post("/do/currency?then=/import", data={"code": "EUR", "rate": ""}).text
