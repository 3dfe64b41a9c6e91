"""One state of a dataset: its stored tables and attachments, and where its results are kept."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from functools import cached_property
from typing import Any, Self, TypeVar

import polars as pl

from scoutline.data.credits import credit_for
from scoutline.domain import seasons
from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.notices import Notice
from scoutline.store.datasets import DatasetStore, Draft, Snapshot
from scoutline.store.files import digest

T = TypeVar("T")

# Results that depend on a user's options, such as a model for each seed, must not pile up in a server.
_MOST_VARIANTS = 32
_declared: ContextVar[tuple[str, ...]] = ContextVar("declared", default=("",))


class State:
    """It never changes. After `change`, `reopened` gives the new state."""

    def __init__(self, store: DatasetStore, snapshot: Snapshot, until: date | None = None) -> None:
        self.store, self.snapshot, self.name = store, snapshot, snapshot.name
        self.until = until  # Nothing after this day is seen.
        self.kind, self.source = snapshot.manifest.kind, snapshot.manifest.source
        self.made_up = self.source == "simulated"
        self.cache = snapshot.storage.cache(snapshot.manifest.revision())
        self._remembered: dict[Hashable, dict[Hashable, Any]] = {}

    def whole(self) -> Self:
        """The same state of the dataset, with nothing hidden."""
        return self.remember("whole", None, lambda: self)

    def reopened(self) -> Self:
        """The dataset as it is now, with nothing hidden."""
        return type(self)(self.store, self.store.open(self.name))

    def require_present(self) -> None:
        if self.until:
            raise InputError(Notice("in_the_past", "The past cannot be changed. Leave out {option:as_of}."))

    @contextmanager
    def change(self, what: str = "a change") -> Iterator[Draft]:
        """`what` names it for `undo`."""
        self.require_present()
        with self.store.change(self.name, what) as draft:
            if not draft.manifest.source:
                raise NotFoundError(f"Dataset '{self.name}' has been removed since it was opened.")
            yield draft

    def table(self, name: str) -> pl.DataFrame | None:
        """A stored table, without the seasons that this view hides."""
        table = self.snapshot.table(name)
        if table is not None and self.corrections and self.kind in ("events", "shots"):
            from scoutline.profiles.competitions import corrected

            table = corrected(table, self.corrections)
        if table is None or self.until is None or "season" not in table.columns:
            return table
        return table.filter(seasons.ended_by(table["season"], self.until))

    def attachment(self, name: str) -> bytes | None:
        """Something that the user added to the imported data, such as prices or a trained model."""
        self.check_declared([name])
        return self.snapshot.attachment(name)

    def key(self, name: str, arguments: Hashable = (), reads: Sequence[str] = ()) -> str:
        """The name in the cache of a result. The cache's folder stands for the imports and the code."""
        attachments = self.snapshot.manifest.attachments
        files = sorted(file for held, file in attachments.items() if held.startswith(tuple(reads)))
        return f"{name}-{digest(repr((self.until, arguments, files)).encode())}"

    def remember(
        self, what: Hashable, arguments: Hashable, build: Callable[[], T], most: int = _MOST_VARIANTS
    ) -> T:
        variants = self._remembered.setdefault(what, {})
        try:
            value: T = variants[arguments]
        except KeyError:
            value = variants[arguments] = build()
            for oldest in list(variants)[:-most]:
                variants.pop(oldest, None)
        return value

    @staticmethod
    @contextmanager
    def reading_only(attachments: Sequence[str]) -> Iterator[None]:
        token = _declared.set(tuple(attachments))
        try:
            yield
        finally:
            _declared.reset(token)

    @staticmethod
    def check_declared(attachments: Sequence[str]) -> None:
        for name in attachments:
            assert name.startswith(_declared.get()), f"A derived result reads '{name}' without declaring it."

    @cached_property
    def credit(self) -> str:
        return credit_for(self.source)

    @cached_property
    def aliases(self) -> dict[str, str]:
        """The ids of people who were merged into others, and the ids that they have now."""
        aliases = self.table("aliases")
        return {} if aliases is None else dict(aliases.select("alias", "player_id").iter_rows())

    @property
    def corrections(self) -> dict[str, dict[str, Any]]:
        """What the user has said of competitions."""
        return self.snapshot.manifest.facts.get("competitions", {})  # type: ignore[no-any-return]
