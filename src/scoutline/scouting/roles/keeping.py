"""Listing, saving and deleting role profiles."""

import polars as pl

from scoutline.data.players import Players
from scoutline.data.view import View
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.positions import parse_position
from scoutline.domain.text import fold
from scoutline.scouting.answer import Answer
from scoutline.scouting.roles.finding import all_roles, find_role
from scoutline.scouting.roles.questions import DeleteRole, Roles, SaveRole
from scoutline.scouting.thresholds import parse_threshold
from scoutline.scouting.weights import group_weights
from scoutline.store.records import Records
from scoutline.store.roles import Role, delete_role, save_role, saved_roles

_LONGEST_NAME = 64
_TEXTS = pl.List(pl.String)
_COLUMNS = {"role": pl.String, "ours": pl.Boolean, "position": _TEXTS, "weights": _TEXTS, "where": _TEXTS}
_COLUMNS |= {"min_age": pl.Int32, "max_age": pl.Int32, "foot": pl.String}


def roles(data: View, _: Roles | None = None) -> Answer:
    own = saved_roles(Records(data.store.workspace))
    rows = [
        vars(role)
        | {"role": role.name, "ours": role in own, "weights": [f"{g}={n:g}" for g, n in role.weights.items()]}
        for role in all_roles(data)
    ]
    table = pl.DataFrame(rows, _COLUMNS)  # type: ignore[arg-type]
    words = (
        "Use one in any search with {option:role}. p60 means that he beats 60% of the regulars of his "
        "position, league and season."
    )
    return Answer(
        "Role profiles", table, (Notice("meaning", words),), tuple(c.name for c in table if c.count())
    )


def save(data: View, asked: SaveRole) -> Answer:
    name, start = " ".join(asked.role.split()), find_role(data, asked.like)
    if not fold(name) or len(name) > _LONGEST_NAME or not name.isprintable():
        raise InputError(
            f"A role profile's name needs a letter or a digit, and at most {_LONGEST_NAME} characters."
        )
    positions = [parse_position(part) for text in asked.position for part in text.split(",") if part != "any"]
    # A new threshold stands in place of the one on the same metric that the profile started with.
    metrics = {parse_threshold(Players(data), text).name for text in asked.where}
    kept = [text for text in start.where if parse_threshold(Players(data), text).name not in metrics]
    role = Role(
        name,
        positions or start.position,
        {group: n for group, n in (start.weights | group_weights(asked.weights)).items() if n != 1},
        [*kept, *asked.where],
        **{fact: vars(asked)[fact] or vars(start)[fact] for fact in ("min_age", "max_age", "foot")},
    )
    if role == Role(name):
        words = "A role profile needs {option:position}, {option:weights} or {option:where}."
        raise InputError(Notice("option", words))
    if role.min_age and role.max_age and role.min_age > role.max_age:
        raise InputError(Notice("option", "{option:min_age} is above {option:max_age}."))
    save_role(Records(data.store.workspace), role)
    return roles(data)


def delete(data: View, asked: DeleteRole) -> Answer:
    records, role = Records(data.store.workspace), find_role(data, asked.role)
    if role not in saved_roles(records):
        raise InputError(f"'{role.name}' comes with Scoutline. Save your own under that name to change it.")
    delete_role(records, role.name)
    return roles(data)
