"""A made-up league with known truth, for the offline demo, tests and scale runs."""

from scoutline.simulation.league import League

__all__ = ["League"]
