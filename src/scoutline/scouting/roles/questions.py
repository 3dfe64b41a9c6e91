"""Questions about role profiles."""

from scoutline.scouting.options import Numbers, Texts, argument, option
from scoutline.scouting.question import Question


class Roles(Question):
    """List the role profiles that a search can ask for: the club's own, and the usual ones."""

    name, command = "role.list", "role list"
    answered_by = "keeping.roles"
    needs = ("players",)


class SaveRole(Question):
    """Keep positions, weights and thresholds under a name, such as "our 6", for any search."""

    name, command, changes = "role.save", "role save", True
    answered_by = "keeping.save"
    least_role = "scout"
    needs = ("players",)

    role: str = argument("Its name. A profile of that name is replaced.", label="Name", metavar="NAME")
    like: str | None = option(None, "Start from this role profile.", label="Start from", metavar="NAME")
    position: Texts = option((), "Such as DM.")
    weights: Numbers = option(
        {},
        "Stress or mute a group of metrics: passing=2.",
        flag="weight",
        metavar="GROUP=N",
        least=0,
        most=100,
    )
    where: Texts = option((), "A threshold: 'crosses>=3', or 'crosses>=p70' for a percentile.")
    min_age: int | None = option(None, "Inclusive.", label="Age from", least=0, most=100)
    max_age: int | None = option(None, "Inclusive.", label="Age up to", least=0, most=100)
    foot: str | None = option(None, "Two-footed players pass for either.", choices=("left", "right", "both"))


class DeleteRole(Question):
    """Delete one of the club's role profiles."""

    name, command, changes = "role.delete", "role delete", True
    answered_by = "keeping.delete"
    least_role = "scout"
    needs = ("players",)

    role: str = argument("Its name.", label="Name", metavar="NAME")
