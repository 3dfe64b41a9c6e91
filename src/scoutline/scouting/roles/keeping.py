"""Listing, saving and deleting role profiles."""

from typing import Any

import polars as pl
from msgspec.structs import asdict

from scoutline.data.players import Players
from scoutline.data.view import View
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.positions import parse_position
from scoutline.domain.text import fold, listed
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.acting import Department
from scoutline.scouting.roles.actions import DeleteRole, SaveRole
from scoutline.scouting.roles.finding import all_roles, find_role
from scoutline.scouting.roles.questions import Roles
from scoutline.scouting.thresholds import parse_threshold
from scoutline.scouting.weights import group_weights
from scoutline.store.department import Role, signed
from scoutline.store.shortlists import Shortlist

_LONGEST_NAME = 64
_TEXTS = pl.List(pl.String)
_COLUMNS = {"role": pl.String, "ours": pl.Boolean, "position": _TEXTS, "weights": _TEXTS, "where": _TEXTS}
_COLUMNS |= {"min_age": pl.Int32, "max_age": pl.Int32, "foot": pl.String}


def roles(data: View, _: Roles | None = None) -> Answer:
    rows = [
        asdict(role)
        | {"position": list(role.position), "where": list(role.where)}
        | {
            "role": role.name,
            "ours": bool(role.id),
            "weights": [f"{g}={n:g}" for g, n in role.weights.items()],
        }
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


def save(department: Department, asked: SaveRole) -> Answer:
    data = department.data(asked)
    name, start = " ".join(asked.role.split()), find_role(data, asked.like)
    if not fold(name) or len(name) > _LONGEST_NAME or not name.isprintable():
        raise InputError(
            f"A role profile's name needs a letter or a digit, and at most {_LONGEST_NAME} characters."
        )
    positions = [parse_position(part) for text in asked.position for part in text.split(",") if part != "any"]
    # A new threshold stands in place of the one on the same metric that the profile started with.
    metrics = {parse_threshold(Players(data), text).name for text in asked.where}
    kept = [text for text in start.where if parse_threshold(Players(data), text).name not in metrics]
    limits = {fact: getattr(asked, fact) or getattr(start, fact) for fact in ("min_age", "max_age", "foot")}
    fields: dict[str, Any] = limits | {
        "position": tuple(positions) or start.position,
        "weights": {
            group: n for group, n in (start.weights | group_weights(asked.weights)).items() if n != 1
        },
        "where": (*kept, *asked.where),
    }
    if not any(fields.values()):
        words = "A role profile needs {option:position}, {option:weights} or {option:where}."
        raise InputError(Notice("option", words))
    if (limits["min_age"] or 0) > (limits["max_age"] or 100):
        raise InputError(Notice("option", "{option:min_age} is above {option:max_age}."))
    with department.change(asked) as records:
        if not (held := records.find(Role, key=fold(name))):
            records.add(Role(name, **fields, **signed(records, records.author)))
        elif asked.replace:
            records.update(department.own(held, "role profile"), name=name, **fields)
        else:
            words = "There is already a role profile '{name}'. Choose another name, or use {option:replace}."
            raise InputError(Notice("option", words, name=held.name))
    return roles(data)


def delete(department: Department, asked: DeleteRole) -> Answer:
    if not (role := find_role(data := department.data(asked), asked.role)).id:
        raise InputError(f"'{role.name}' comes with Scoutline. Save your own under that name to change it.")
    with department.change(asked) as records:
        if users := [saved.name for saved in records.all(Shortlist) if saved.role == role.id]:
            raise InputError(f"'{role.name}' cannot be deleted while these lists use it: {listed(users)}.")
        records.delete(department.own(records.get(Role, role.id), "role profile"))
    return roles(data)
