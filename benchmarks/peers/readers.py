"""Other readers of the same files. Run as a program, it times one of them: `readers.py NAME FOLDER COUNT`."""

import io
import json
import os
import sys
import tempfile
import time
import zipfile
from collections import defaultdict
from pathlib import Path


def wyscout_as_kloppy_wants_it(folder, competition):
    """kloppy does not read the public layout, only one file a match with the teams and players in it."""
    with zipfile.ZipFile(folder / "events.zip") as archive:
        events = json.loads(archive.read(f"events_{competition}.json"))
    teams = {team["wyId"]: team for team in json.loads((folder / "teams.json").read_bytes())}
    players = {man["wyId"]: man for man in json.loads((folder / "players.json").read_bytes())}
    matches = defaultdict(list)
    for event in events:
        matches[str(event["matchId"])].append(event)
    files = {}
    for match_id, own in matches.items():
        squads = defaultdict(set)
        for event in own:
            squads[event["teamId"]] |= {event["playerId"]} & players.keys()
        content = {
            "events": own,
            "teams": {team: {"team": teams[team]} for team in squads},
            "players": {team: [{"player": players[man]} for man in squad] for team, squad in squads.items()},
        }
        files[match_id] = json.dumps(content).encode()
    return files


def load_wyscout(content):
    from kloppy import wyscout

    return wyscout.load(io.BytesIO(content), data_version="V2")


def kloppy_on_wyscout(folder, count):
    files = list(wyscout_as_kloppy_wants_it(folder, "World_Cup").values())[:count]
    return lambda: [load_wyscout(content).to_df(engine="polars") for content in files]


def kloppy_on_statsbomb(folder, count):
    from kloppy import statsbomb

    files = [(path, folder / "lineups" / path.name) for path in sorted(folder.glob("events/*"))[:count]]
    return lambda: [statsbomb.load(*pair).to_df(engine="polars") for pair in files]


def duckstatsbomb(folder, count):
    from duckstatsbomb import Sbfiles

    files = [str(path) for path in sorted(folder.glob("events/*"))[:count]]
    return lambda: Sbfiles(output_format="pandas").match_data(files, kind="events")


def scoutline(folder, count):
    """The library's whole import, on the peers' terms. Starting its worker processes is still charged."""
    from scoutline import Workspace

    def work():
        with tempfile.TemporaryDirectory() as scratch:
            Workspace(scratch).import_files(folder, "timed")

    return work


def cpu_seconds():
    return time.process_time() + os.times().children_user + os.times().children_system


if __name__ == "__main__":
    name, folder, count = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    globals()[name](folder, 1)()  # A peer is not charged for starting up, or for its imports.
    work = globals()[name](folder, count)
    start = cpu_seconds()
    work()
    print(count / (cpu_seconds() - start))
