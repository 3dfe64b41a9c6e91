"""The role profiles that a club has saved. Each is one setting, so two people can save at once."""

import json
from dataclasses import asdict, dataclass, field

from scoutline.domain.text import fold
from scoutline.store.records import Records

_KEY = "role:"


@dataclass(frozen=True)
class Role:
    name: str
    position: list[str] = field(default_factory=list)
    weights: dict[str, float] = field(default_factory=dict)
    where: list[str] = field(default_factory=list)
    min_age: int | None = None
    max_age: int | None = None
    foot: str | None = None


def saved_roles(records: Records) -> list[Role]:
    with records.reading() as database:
        found = database.execute("SELECT value FROM settings WHERE key GLOB ? ORDER BY key", [f"{_KEY}*"])
        return [Role(**json.loads(value)) for (value,) in found]


def save_role(records: Records, role: Role) -> None:
    records.set(_KEY + fold(role.name), asdict(role))


def delete_role(records: Records, name: str) -> None:
    records.set(_KEY + fold(name), None)
