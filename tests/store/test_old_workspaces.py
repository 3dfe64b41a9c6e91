"""
Every later version must open `format-1.tar.xz`, so never make it again: add another beside it.
It holds a simulated league of two clubs over two seasons, and a shortlist with a note.
"""

import tarfile
from pathlib import Path

from scoutline import Workspace


def test_format_1(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    workspace = Workspace(tmp_path)
    dataset = workspace.dataset("made-up")
    assert dataset.made_up
    assert dataset.match_table.height == 4
    scored = dataset.imported_profiles["goals", "own_goals"].sum().sum_horizontal().item()
    assert scored == dataset.match_table["home_goals", "away_goals"].sum().sum_horizontal().item() > 0
    assert "Watch him again." in workspace.shortlists.show("successors").rows["note"]
    workspace.shortlists.refresh("successors")
    assert "Watch him again." in workspace.shortlists.show("successors").rows["note"]
