"""The kinds of data that a question can need, and what to tell a user who lacks one."""

from typing import Literal

from scoutline.domain.notices import Notice

# Performances are anything that says how well a man played: all kinds of dataset but bare shots.
Need = Literal["players", "performances", "events", "shots", "matches"]

_KIND_NAMES = {"events": "match events", "tables": "season tables"}
_KIND_NAMES |= {"attributes": "game ratings", "shots": "shots only"}
_ADVICE: dict[Need, str] = {
    "players": "Dataset '{dataset}' names no players. It serves only questions about xG.",
    "performances": "This needs match events, season tables or game ratings. '{dataset}' holds {holds}.",
    "events": "This needs match events, and dataset '{dataset}' holds {holds}. "
    "Import Wyscout, StatsBomb or Opta events to unlock it.",
    "shots": "Expected goals need single shots, and dataset '{dataset}' has only season figures. Import "
    "match events, Understat shot files, or any table of shots with a location and an outcome.",
    "matches": "Dataset '{dataset}' has no matches. Import match events or Understat shots.",
}


def what_to_import(need: Need, dataset: str, kind: str) -> Notice:
    return Notice("needs", _ADVICE[need], dataset=dataset, holds=_KIND_NAMES[kind])
