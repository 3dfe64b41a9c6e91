"""The demo: real data if it can be had, and a real question either way."""

from typing import TYPE_CHECKING

import polars as pl

from scoutline.domain import progress
from scoutline.domain.errors import UnreachableError

if TYPE_CHECKING:
    from scoutline.scouting.dataset import Dataset
    from scoutline.scouting.workspace import Workspace

REAL, MADE_UP = "demo", "demo-made-up"
_MODRIC = "wyscout:8287"


def demo_dataset(workspace: "Workspace", offline: bool) -> "Dataset":
    held = workspace.store.names()
    if not offline:
        try:
            if REAL not in held:
                progress.report(str(workspace.fetch("wyscout", REAL)))
            return workspace.dataset(REAL)
        except UnreachableError as error:
            progress.report(str(error))
    progress.report("Working offline, so the demo uses a made-up league.")
    if MADE_UP not in held:
        from scoutline.simulation import League

        workspace.import_plan(League(teams=18, seasons=2).plan(), MADE_UP)
    return workspace.dataset(MADE_UP)


def demo_player(dataset: "Dataset") -> str:
    """Modrić, or failing him the best central midfielder of thirty or so."""
    if _MODRIC in dataset.profiles["player_id"]:
        return _MODRIC
    latest = dataset.full_profiles.filter(season=dataset.main_season)
    merits = [pl.col("position") == "CM", pl.col("minutes") >= 1500, pl.col("age") >= 29, pl.col("level")]
    return str(latest.sort([*merits, pl.col("player_id")], descending=True, nulls_last=True)["player_id"][0])
