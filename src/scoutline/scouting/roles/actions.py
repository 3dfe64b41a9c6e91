"""Saving and deleting role profiles."""

from scoutline.scouting.action import Change, OnDataset
from scoutline.scouting.options import Numbers, Texts, argument, option


class SaveRole(Change, OnDataset):
    """Keep positions, weights and thresholds under a name, such as "our 6", for any search."""

    call, done_by, route = "role.save", "keeping.save", "POST /datasets/{dataset}/role/save"
    example = 'role save "our 6" --position DM --weight defending=2'
    prints_table = True

    role: str = argument("Its name.", label="Name", metavar="NAME")
    replace: bool = option(False, "Change the saved profile of that name. It must be your own.")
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
    min_age: int | None = option(None, "This age or older.", label="Age from", least=0, most=100)
    max_age: int | None = option(None, "This age or younger.", label="Age up to", least=0, most=100)
    foot: str | None = option(None, "Two-footed players pass for either.", choices=("left", "right", "both"))


class DeleteRole(Change, OnDataset):
    """Delete a role profile that you saved, if no shortlist uses it."""

    call, done_by, route = "role.delete", "keeping.delete", "POST /datasets/{dataset}/role/delete"
    example = 'role delete "our 6"'
    prints_table = True

    role: str = argument("Its name.", label="Name", metavar="NAME")
