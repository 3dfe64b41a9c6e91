"""A club's whole library: importing it, and each question through the library, the terminal and the pages."""

import resource
import statistics
import time
from functools import partial
from itertools import count

import polars as pl
from fastapi.testclient import TestClient

from scoutline.web.app import create_app

SUBJECTS = {
    "world": ("F. Wirtz", "Bayer Leverkusen"),
    "later": ("F. Wirtz", "Bayer Leverkusen"),
    "fbref": ("Florian Wirtz", "Leverkusen"),
}
QUERIES = 1000
WINDOWS = {
    "Werder Bremen": {"budget": "12m"},
    "Nordsjælland": {"budget": 0, "must_raise": "10m", "point_worth": "500k"},
    "Dynamo Dresden": {
        "budget": 0,
        "usual_wage": "3k",
        "top_wage": "6k",
        "wage_bill": "70k",
        "max_signings": 8,
    },
}


def run(bench):
    _importing(bench)
    bench.dataset("fbref")
    bench.dataset("fifa").replace("R. Lewandowski")
    fifa = bench.command("replace", "R. Lewandowski", "--dataset", "fifa", repeat=5)
    bench.record("fifa: replace, whole command", fifa.seconds, "s")
    for name in SUBJECTS:
        _questions(bench, name)
    _windows(bench)
    _changes_on_a_page(bench)


def _importing(bench):
    player, club = SUBJECTS["world"]
    steps = [bench.command("import", bench.world_files()[0].parent, "--dataset", "world")]
    for question in (("replace", player), ("project", player), ("squad", club), ("values",)):
        steps.append(bench.command(*question, "--dataset", "world"))
    bench.record("From the files to every model ready", sum(step.seconds for step in steps), "s", "19 s")
    bench.record("The same, peak memory", max(step.peak_mb for step in steps), "MB", "3 GB")


def _questions(bench, name):
    dataset, (player, club) = bench.dataset(name), SUBJECTS[name]
    client, who = _client(bench), dataset.find(player)["player_id"]
    ways = {
        "replace": (lambda: dataset.replace(who), [who], f"replace?player={who}"),
        "project": (lambda: dataset.project(who), [who], f"project?player={who}"),
        "squad": (lambda: dataset.squad(club), [club], f"squad?team={club}"),
        "plan": (
            lambda: dataset.plan(club, budget="40m"),
            [club, "--budget", "40m"],
            f"plan?team={club}&budget=40m",
        ),
        "deal": (lambda: dataset.deal(who), [who], f"deal?player={who}"),
        "values": (dataset.values, [], "values"),
        "teams": (dataset.teams, [], "teams"),
    }
    for question, (call, arguments, address) in ways.items():
        call()
        _page(client, f"/d/{name}/{address}")
        bench.record(f"{name}: {question}, library", 1000 * bench.seconds(call, 3), "ms")
        command = bench.command(question, *arguments, "--dataset", name, repeat=3)
        bench.record(f"{name}: {question}, whole command", command.seconds, "s")
        page = bench.seconds(lambda address=address: _page(client, f"/d/{name}/{address}"), 3)
        bench.record(f"{name}: {question}, page", 1000 * page, "ms")


def _windows(bench):
    dataset = bench.dataset("world")
    for club, limits in WINDOWS.items():
        dataset.plan(club, **limits)
        seconds = bench.seconds(partial(dataset.plan, club, **limits), 3)
        bench.record(f"The whole window of {club}, library", seconds, "s", "2 s")
    with_pack = partial(dataset.plan, "Werder Bremen", budget="12m", report=bench.scratch / "plan.pdf")
    bench.record("A window with its pack as a PDF, library", bench.seconds(with_pack, 3), "s")


def _changes_on_a_page(bench):
    """No two queries are the same, so that a cache which only grows would show."""
    client, people = (
        _client(bench),
        bench.dataset("world").profiles.filter(
            pl.col("minutes") > 2000, pl.col("position") != "GK", season="2023/24"
        ),
    )
    changes = (
        "max_age={:.0f}",
        "max_value={}m",
        "min_minutes={}",
        "weight=passing:{}",
        "min_league_level={}",
    )
    times, memory, turns = [], [], count()
    for who in people["player_id"].sample(QUERIES // 20, seed=0):
        _page(client, address := f"/d/world/replace?player={who}")
        for change in changes * 4:
            number = 20 + next(turns) % 997 / 50
            query = change.format(number / 10 if change.startswith("weight") else number)
            start = time.perf_counter()
            _page(client, f"{address}&{query}")
            times.append(time.perf_counter() - start)
        memory.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    bench.record("A change of filter or weight, median", 1000 * statistics.median(times), "ms")
    bench.record("The same, 95%", 1000 * statistics.quantiles(times, n=20)[-1], "ms", "60 ms")
    for share in (0.25, 0.5, 1):
        bench.record(
            f"Peak memory after {share * QUERIES:.0f} queries", memory[int(share * len(memory)) - 1], "MB"
        )


def _client(bench):
    return TestClient(create_app(bench.workspace), base_url="http://localhost")


def _page(client, address):
    while (reply := client.get(address)).status_code == 202:
        time.sleep(0.2)
    reply.raise_for_status()
