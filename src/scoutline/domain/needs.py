"""The kinds of data that a question can need."""

from typing import Literal

# Performances are anything that says how well a man played: all kinds of dataset but bare shots.
Need = Literal["players", "performances", "events", "shots", "matches"]
