"""The user's corrections to what was worked out about a competition."""

import re
from typing import Any

from scoutline.data.ability import rename_strength
from scoutline.data.names import spelt_as_in
from scoutline.data.stored import Stored
from scoutline.domain.competitions import SENIOR, describe
from scoutline.domain.errors import InputError
from scoutline.domain.nations import is_nation, nation_code
from scoutline.domain.notices import Notice
from scoutline.domain.text import fold
from scoutline.importing.summary import ImportSummary
from scoutline.importing.tables_build import rebuild


def named(data: Stored, typed: str) -> dict[str, Any]:
    """The facts of the one competition that the user means."""
    name = spelt_as_in(data.competitions["competition"], "competition", [typed])[0]
    return data.competitions.filter(competition=name).row(0, named=True)


def correct(data: Stored, typed: str, said: dict[str, Any], *, forget: bool = False) -> None:
    """`said` has any of `name`, `country`, `tier`, `gender` and `age_group`. `forget` drops earlier words."""
    now = named(data, typed)
    said = {fact: _checked(fact, value) for fact, value in said.items() if value is not None}
    if "name" in said:
        held = {fold(name): name for name in data.competitions["competition"] if name != now["competition"]}
        if fold(said["name"]) in held:
            said["name"] = held[fold(said["name"])]
        elif not describe(said["name"]).country:
            # What the old name told must not be lost with it.
            said = {fact: now[fact] for fact in ("country", "tier", "age_group") if now[fact]} | said
    with data.change(f"correcting {now['competition']}") as draft:
        if "name" in said:
            rename_strength(draft, now["competition"], said["name"])
        corrections = draft.manifest.facts.setdefault("competitions", {})
        shown = fold(now["competition"])
        renamed = [key for key, facts in corrections.items() if fold(facts.get("name", key)) == shown]
        for key in {*renamed, *[shown] * (shown not in corrections)}:
            corrections[key] = ({} if forget else corrections.get(key, {})) | said
            if not corrections[key]:
                del corrections[key]
        if data.kind in ("tables", "attributes"):
            rebuild(draft, ImportSummary(draft.name), set())


def _checked(fact: str, value: Any) -> Any:
    if fact == "country":
        if not is_nation(value):
            words = "{option:country}: '{given}' is not a country. Write it as Denmark, or as DEN."
            raise InputError(Notice("option", words, given=value))
        return nation_code(value)
    if fact == "age_group":
        if not re.fullmatch(rf"(?i){SENIOR}|reserve|u(1[4-9]|2[0-3])", value):
            words = "{option:age_group} is senior, reserve, or from U14 to U23, not '{given}'."
            raise InputError(Notice("option", words, given=value))
        return value.upper() if len(value) == 3 else value.lower()
    if fact == "name" and not fold(value):
        raise InputError(Notice("option", "{option:rename} needs a name."))
    return value.strip() if fact == "name" else value
