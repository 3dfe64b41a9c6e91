"""Saved scenarios, and our club's limits on who can be registered."""

from scoutline.scouting.action import Action, Change, OnDataset
from scoutline.scouting.options import Options, Texts, argument, option
from scoutline.scouting.squads.questions import Registration, Window


class _Named(Options):
    name: str = argument("Its name.", label="Name", metavar="NAME")


class SaveScenario(Change, OnDataset, Window, _Named):
    """Keep a plan's options under a name. `plan` and `squad` open it with --scenario."""

    call, done_by, route = "scenario.save", "keeping.save", "POST /datasets/{dataset}/scenario/save"
    example = 'scenario save "Plan A" Liverpool --budget 40m'

    like: str | None = option(None, "Start from this saved scenario.", label="Start from", metavar="NAME")
    replace: bool = option(False, "Change the saved scenario of that name.")


class ListScenarios(Action, OnDataset):
    """List the saved scenarios."""

    call, done_by, route = "scenario.list", "keeping.listing", "GET /datasets/{dataset}/scenario/list"
    example = "scenario list"


class DeleteScenario(Change, OnDataset, _Named):
    """Delete a saved scenario."""

    call, done_by, route = "scenario.delete", "keeping.delete", "POST /datasets/{dataset}/scenario/delete"
    example = 'scenario delete "Plan A"'


class SetRegistration(Change, OnDataset, Registration):
    """Keep limits for every plan of our club, and mark who is home-grown. An empty value removes a limit."""

    call, done_by = "registration.set", "keeping.set_registration"
    route = "POST /datasets/{dataset}/registration/set"
    example = "registration set --max-squad 25 --exempt-age 21"
    least_role, prints_table = "admin", True

    not_home_grown: Texts = option((), "Take that mark from him.", label="Not home-grown", metavar="PLAYER")


class ShowRegistration(Action, OnDataset):
    """Show our club's limits on its squad, and who is marked as home-grown."""

    call, done_by = "registration.show", "keeping.show_registration"
    route = "GET /datasets/{dataset}/registration/show"
    example = "registration show"
