"""A made-up league with known truth, for the offline demo, tests and scale runs."""

from scoutline.simulation.league import League
from scoutline.simulation.wyscout import write_wyscout

__all__ = ["League", "write_wyscout"]
