"""Where one person reads and writes the department's records."""

import getpass
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from scoutline.data.view import View
from scoutline.domain.errors import InputError, NotFoundError, WorkspaceError
from scoutline.domain.notices import Notice
from scoutline.domain.text import fold, listed, one_line
from scoutline.scouting.department.register import Register, Who, handle, surely
from scoutline.store.datasets import DatasetStore
from scoutline.store.department import Book
from scoutline.store.records import Records

_PART_OF_A_WORD = 3  # The worst fit of a name search that is trusted when something is to be written.


def usual_author() -> str | None:
    with suppress(OSError, KeyError):  # An account may have no name.
        return getpass.getuser()
    return None


@dataclass(frozen=True)
class Desk:
    folder: Path
    view_of: Callable[[str | None], View]
    account: str | None = None  # Signs all that is written here, whatever author is given.
    is_admin: bool = True  # Anyone else may change only his own reports.

    def author(self, given: str | None = None) -> str | None:
        return self.account or one_line(given or "")[:80] or usual_author()

    @contextmanager
    def reading(self) -> Iterator[Book]:
        with Records(self.folder).reading() as database:
            yield Book(database)

    @contextmanager
    def writing(self, author: str | None = None) -> Iterator[Book]:
        with Records(self.folder).writing() as database:
            yield Book(database, self.author(author))

    def register(self) -> Register:
        with self.reading() as book:
            return Register(book)

    def views(self) -> dict[str, View]:
        views = {}
        for name in DatasetStore(self.folder).names():
            with suppress(NotFoundError, WorkspaceError):  # The records must open whatever the data's state.
                views[name] = self.view_of(name)
        return views

    def who(self, player: str, dataset: str | None = None, new: bool = False, team: str | None = None) -> Who:
        """An id or a name. With `new`, he is a man whom the data lacks."""
        register, name, team = self.register(), _name(player), one_line(team or "") or None
        if record := next((number for number in register.players if handle(number) == name), None):
            return register.located([record], self.views())[record]
        known = register.strangers(name, team)
        try:
            if not new and (dataset or self.views()):
                data = self.view_of(dataset)
                best = min(data.names.search(name)["fit"], default=None)
                if best is not None and best <= (0 if known else _PART_OF_A_WORD):
                    known += register.in_dataset(data, [surely(data, name, team) or data.find(name)])
        except InputError:
            if not known:
                raise
        if len(known) > 1:
            ids = [f"{who.columns['player_id']} ({who.team or 'no club'})" for who in known]
            raise InputError(f"Several players are called '{name}'. Give one of these ids: {listed(ids)}.")
        if not (known or new):
            words = (
                "No player is called '{name}'. Check the spelling. If the data lacks him, use {option:new}."
            )
            raise NotFoundError(Notice("unknown_player", words, name=name))
        return known[0] if known else Who(name, team)


def best_guess(register: Register, data: View | None, name: str, team: str | None) -> Who:
    """For a sheet or a phone with no connection: a man who is not surely found is kept under his name."""
    name, team = _name(name), one_line(team or "") or None
    if len(known := register.strangers(name, team)) == 1:
        return known[0]
    if data and not data.lacks("players") and (profile := surely(data, name, team)):
        return register.in_dataset(data, [profile])[0]
    return Who(name, team)


def _name(typed: str) -> str:
    if not fold(name := one_line(typed)) or len(name) > 200:
        raise InputError("Give the player's name, in up to 200 characters.")
    return name
