"""The web app, over real HTTP on this machine: searches, list updates, first pages, and a crowd."""

import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx

from benchmarks.harness import Bench

DATASETS = ("wyscout", "fifa")
REQUESTS = 200
USERS = 20
THINKING_SECONDS = 0.5
LONGEST_CROWD_SECONDS = 180
_SCRIPT = {"X-Scoutline": "1"}


@contextmanager
def _served(bench: Bench) -> Iterator[httpx.Client]:
    command = [
        sys.executable,
        "-m",
        "scoutline",
        "serve",
        "--port",
        "0",
        "--workspace",
        bench.workspace.folder,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[3]
            with httpx.Client(base_url=address, timeout=300, trust_env=False) as client:
                yield client
        finally:
            server.terminate()


def _questions(bench: Bench, name: str) -> dict[str, list[httpx.URL]]:
    """What scouts would ask of the best known players."""
    data, chance = bench.dataset(name), random.Random(0)
    people = chance.sample(data.players(season=data.main_season).head(1500).to_dicts(), REQUESTS)

    def typed(him: dict) -> str:
        surname = him["player"].split()[-1]
        # One in five has a slip in it.
        return surname[:2] + "x" + surname[3:] if chance.random() < 0.2 else surname[: chance.randint(2, 8)]

    def filtered(him: dict) -> dict:
        choices = [{"max_age": chance.randint(21, 30)}, {"position": "any"}, {"foot": "left"}]
        return {"player": him["player_id"], **chance.choice(choices)}

    def weighted(him: dict) -> dict:
        # A weight that was not asked for before, which makes the search rebuild its space.
        return {"player": him["player_id"], "weight": f"passing:{chance.uniform(0, 3):.3f}"}

    def lists(briefs: Iterable[dict]) -> list[httpx.URL]:
        return [httpx.URL(f"/d/{name}/{chance.choice(['replace', 'similar'])}", params=one) for one in briefs]

    return {
        "search": [httpx.URL(f"/api/datasets/{name}/search", params={"q": typed(him)}) for him in people],
        "list update by a filter": lists(map(filtered, people)),
        "list update by a new weight": lists(weighted(him) for him in people[::2] if him["position"] != "GK"),
    }


def _timed(client: httpx.Client, address: httpx.URL) -> tuple[float, bool]:
    start = time.perf_counter()
    try:
        answered = client.get(address).status_code == 200
    except httpx.HTTPError:
        answered = False
    return 1000 * (time.perf_counter() - start), answered


def _percentile_95(timings: list[tuple[float, bool]]) -> float:
    return statistics.quantiles([milliseconds for milliseconds, _ in timings], n=20)[-1]


def _first_page_seconds(address: httpx.URL) -> float:
    """From asking until the list is drawn and its scripts have run, with nothing in the browser's cache."""
    from playwright.sync_api import sync_playwright

    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(5):
            tab = browser.new_page()
            tab.goto(str(address))
            assert tab.locator(".candidate").count()
            loaded = "performance.getEntriesByType('navigation')[0].loadEventEnd"
            first_paint = (
                "performance.getEntriesByName('first-contentful-paint')[0]?.startTime ?? performance.now()"
            )
            times.append(tab.evaluate(f"Math.max({loaded}, {first_paint})") / 1000)
            tab.close()
    return statistics.median(times)


def _crowd(bench: Bench, client: httpx.Client, questions: list[httpx.URL]) -> None:
    upload = client.post("/uploads").json()["upload"]
    for path in (bench.data / "wyscout").iterdir():
        client.put(f"/uploads/{upload}", params={"name": path.name}, content=path.read_bytes())
    start, importing = time.perf_counter(), True
    outcome = client.post("/import", data={"upload": upload, "dataset": "crowd"}, headers=_SCRIPT).json()[
        "go"
    ]

    def user(seed: int) -> list[tuple[float, bool]]:
        chance, timings = random.Random(seed), []
        while importing:
            time.sleep(chance.uniform(0, 2 * THINKING_SECONDS))
            timings.append(_timed(client, chance.choice(questions)))
        return timings

    with ThreadPoolExecutor(USERS) as pool:
        users = [pool.submit(user, seed) for seed in range(USERS)]
        try:
            while (page := client.get(outcome)).status_code == 202:
                if time.perf_counter() - start > LONGEST_CROWD_SECONDS:
                    raise TimeoutError("The import did not end.")
        finally:
            importing = False
    seconds, timings = time.perf_counter() - start, [timing for one in users for timing in one.result()]
    assert "crowd is ready" in page.text
    client.post("/d/crowd/remove")
    during = f"{USERS} users during a Wyscout import"
    bench.record(
        f"Web: {during}, errors in {len(timings):,} requests", sum(not ok for _, ok in timings), "", "0"
    )
    bench.record(f"Web: {during}, 95% of requests within", _percentile_95(timings), "ms")
    bench.record("Web: that import, with its models", seconds, "s")


def run(bench: Bench) -> None:
    questions = {name: _questions(bench, name) for name in DATASETS}
    with _served(bench) as client:
        # Every dataset's models are fitted and loaded first, so that none of that runs beside the timings.
        for name in bench.workspace.store.names():
            client.get(f"/api/datasets/{name}/players?limit=1").raise_for_status()
        for name, kinds in questions.items():
            for kind, addresses in kinds.items():
                timings = [_timed(client, address) for address in addresses]
                assert all(answered for _, answered in timings)
                bench.record(f"Web: {kind} on {name}, 95% within", _percentile_95(timings), "ms", "50 ms")
            if shutil.which("chromium"):
                seconds = _first_page_seconds(client.base_url.join(f"/d/{name}/replace?player=modric"))
                bench.record(f"Web: first page usable in Chromium on {name}", seconds, "s", "0.5 s")
        _crowd(
            bench,
            client,
            [address for kinds in questions.values() for some in kinds.values() for address in some],
        )
