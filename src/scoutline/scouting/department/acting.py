"""One user at work on the department's records. Every action's function takes a `Department`."""

import getpass
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import polars as pl

from scoutline.data.currency import use_currency_of
from scoutline.data.view import View
from scoutline.domain.errors import ForbiddenError, NotFoundError, WorkspaceError
from scoutline.domain.text import one_line
from scoutline.scouting.action import Action, Change, OnDataset
from scoutline.scouting.answer import Rows
from scoutline.scouting.video import with_video
from scoutline.store.accounts import OWNER, User
from scoutline.store.datasets import DatasetStore
from scoutline.store.department import Report, Role
from scoutline.store.records import Records
from scoutline.store.shortlists import Note
from scoutline.store.versions import Transaction

Signed = TypeVar("Signed", Report, Note, Role)


@dataclass
class Department:
    folder: Path
    view: Callable[[str | None], View]
    user: User = OWNER
    import_files: Callable[..., Any] | None = None  # The workspace's.
    last_change: int | None = None  # Its number in the log, if it can be undone.

    def run(self, asked: Action) -> Any:
        self.user.require(asked.role_needed)
        use_currency_of(self.folder)
        result = asked.function()(self, asked)
        return Rows(result) if isinstance(result, pl.DataFrame) else with_video(result, self.folder)

    def author(self, given: str | None = None) -> str | None:
        with suppress(OSError, KeyError):  # The system may have no name for this user.
            return self.user.name or one_line(given or "")[:80] or getpass.getuser()
        return None

    def version(self) -> str:
        """For a form to send back. Take it before reading what the form shows."""
        with self.reading() as records:
            return records.version

    def reading(self) -> AbstractContextManager[Transaction]:
        return Records(self.folder).reading()

    @contextmanager
    def change(self, asked: Change, dry_run: bool = False) -> Iterator[Transaction]:
        """All that the block writes is one change: merged, logged, and undone in one step."""
        writer = {
            "author": self.author(asked.author),
            "account": self.user.uid,
            "least_role": asked.least_role,
        }
        base = {"based_on": asked.version, "overwrite": asked.overwrite}
        with Records(self.folder).writing(dry_run, **writer, **base) as records:
            yield records
        self.last_change = records.number if records.written and not dry_run else None

    def own(self, record: Signed, what: str) -> Signed:
        if not self.user.may_change(record.account):
            raise ForbiddenError(f"Only its author or an admin can change a {what}.")
        return record

    def data(self, asked: OnDataset) -> View:
        data = self.view(asked.dataset)
        data.require("players")
        return data.as_of(asked.as_of) if asked.as_of else data

    def views(self) -> dict[str, View]:
        """Every dataset that has players."""
        views = {}
        for name in DatasetStore(self.folder).names():
            with suppress(NotFoundError, WorkspaceError):  # The records must open whatever the data's state.
                views[name] = self.view(name)
        return {name: data for name, data in views.items() if not data.lacks("players")}
