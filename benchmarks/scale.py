"""
Simulated leagues of 2,100 and 21,000 matches, written as Wyscout files and taken through every stage.
The larger needs about 8 GB of disk and ten minutes. SCALE_LEAGUES=5 runs only the smaller.
"""

import os
import shutil

import msgspec

from benchmarks.imports import measured
from scoutline import Workspace
from scoutline.simulation import League, write_wyscout


def stages(folder, leagues):
    """Each stage's name and usage."""
    seasons = 5 if leagues >= 25 else 1
    league = League(teams=21, leagues=leagues // seasons, seasons=seasons)
    write_wyscout(league, folder / "files")
    workspace = folder / "workspace"
    yield "import", measured(workspace, "import", folder / "files", "--dataset", "scale")
    dataset = Workspace(workspace).dataset()
    player = dataset.imported_profiles.filter(position="CM").sort("minutes", "player_id")["player_id"][-1]
    yield "xG", measured(workspace, "xg", "table")
    yield "ratings", measured(workspace, "ratings")
    yield "first `similar`", measured(workspace, "similar", player)
    yield "next `similar`", measured(workspace, "similar", player)
    yield (
        "add one match",
        measured(workspace, "import", one_more_match(folder / "files"), "--dataset", "scale"),
    )


def one_more_match(files):
    """The last match again, under a new number."""
    events, fixtures = (
        msgspec.json.decode(max(files.glob(f"{kind}_*")).read_bytes()) for kind in ("events", "matches")
    )
    last, number = fixtures[-1], fixtures[-1]["wyId"] + 1
    (folder := files.with_name("next")).mkdir()
    played = [event | {"matchId": number} for event in events if event["matchId"] == last["wyId"]]
    (folder / "events_next.json").write_bytes(msgspec.json.encode(played))
    (folder / "matches_next.json").write_bytes(msgspec.json.encode([last | {"wyId": number}]))
    for name in ("teams.json", "competitions.json"):
        shutil.copy(files / name, folder)
    return folder


def run(bench):
    first = {}
    for leagues in map(int, os.environ.get("SCALE_LEAGUES", "5,50").split(",")):
        for stage, usage in stages(bench.scratch / "scale", leagues):
            what = f"{leagues * 420:,} matches, {stage}"
            bench.record(what, usage.seconds, "s")
            bench.record(f"{what}: CPU", usage.cpu_seconds, "s")
            bench.record(f"{what}: peak memory", usage.peak_mb, "MB", "under 4,000 MB")
            size, cpu = first.setdefault(stage, (leagues, usage.cpu_seconds))
            if leagues != size:
                bench.record(
                    f"{what}: growth in CPU",
                    usage.cpu_seconds / cpu,
                    "times",
                    f"{leagues / size:g} times at most",
                )
        shutil.rmtree(bench.scratch / "scale")
