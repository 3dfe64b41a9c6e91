"""A role profile by its name, as one dataset can use it."""

from msgspec.structs import replace

from scoutline.data.view import View
from scoutline.domain.errors import NotFoundError
from scoutline.domain.notices import Notice
from scoutline.domain.text import fold, listed
from scoutline.scouting.roles.usual import USUAL_ROLES
from scoutline.store.department import Role
from scoutline.store.records import Records

NO_ROLE = Role("")


def all_roles(data: View) -> list[Role]:
    """The club's own come first, and stand in place of a usual one of the same name."""
    own = sorted(Records(data.store.workspace).all(Role), key=lambda role: role.key)
    names = {fold(role.name) for role in own}
    return own + [_for(data, role) for role in USUAL_ROLES if fold(role.name) not in names]


def find_role(data: View, name: str | None) -> Role:
    if name is None:
        return NO_ROLE
    roles = {fold(role.name): role for role in all_roles(data)}
    if fold(name) not in roles:
        words = "{option:role}: no role profile is called '{given}'. There are: {names}."
        names = listed([role.name for role in roles.values()], 30)
        raise NotFoundError(Notice("no_role", words, given=name, names=names))
    return roles[fold(name)]


def _for(data: View, role: Role) -> Role:
    held = data.catalogue.known_in(data.full_profiles.columns)
    where = []
    for metrics, _, least in (text.partition(">=") for text in role.where):
        where += [f"{key}>={least}" for key in metrics.split("|") if key in held][:1]
    return replace(role, where=tuple(where))
