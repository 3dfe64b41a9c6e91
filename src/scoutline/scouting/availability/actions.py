"""Actions on players' availability."""

from scoutline.scouting.action import Action, Change
from scoutline.scouting.options import Options, argument, option
from scoutline.scouting.reports.actions import ImportSheet, Subject


class ListAvailability(Action):
    """List the players who cannot be signed today."""

    call, command, done_by, route = (
        "availability",
        "availability list",
        "marking.listing",
        "GET /availability",
    )
    example = "availability list"


class _Status(Options):
    state: str = argument("not for sale, sold, injured or available.", metavar="STATE")
    until: str | None = option(None, "The last day on which it holds. An injury needs it.", metavar="DATE")
    source: str | None = option(None, "Who says so. Default: you.")
    date: str | None = option(None, "When you heard it. Default: today.", metavar="DATE")


class SetAvailability(Change, _Status, Subject):
    """Mark PLAYER as "not for sale", sold or injured, or as available again.

    Every list and plan then leaves him out, and says so.
    """

    call, done_by, route = "availability.set", "marking.set_one", "PUT /availability"
    example = "availability set modric injured --until 2027-03-01"


class ImportAvailability(ImportSheet):
    """Take in a sheet with the columns Player, Club, Availability, Until, Source and Date."""

    call, command, done_by = "availability.import_sheet", "availability import", "marking.take_in"
    example = "availability import availability.xlsx --dry-run"
    route, by_place, least_role = "PUT /files/availability", ("dataset",), "scout"
