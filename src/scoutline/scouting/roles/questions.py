"""The question about role profiles."""

from scoutline.scouting.question import Question


class Roles(Question):
    """List the role profiles that a search can ask for: the club's own, and the usual ones."""

    name, command = "role.list", "role list"
    example = "role list"
    answered_by = "keeping.roles"
    needs = ("players",)
