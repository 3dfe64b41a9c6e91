"""The workspace as a server holds it: datasets stay open, with their models, until they change."""

import sys
import threading
from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import suppress
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeVar

import polars as pl
from fastapi import Depends, Request

from scoutline.data.clubs import latest_clubs
from scoutline.data.credits import providers_names
from scoutline.data.money import estimates
from scoutline.data.projection import prospects_of
from scoutline.data.similarity import Method, pool_of
from scoutline.data.view import View
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.nations import nation_name
from scoutline.domain.positions import NAMES
from scoutline.domain.seasons import season_order
from scoutline.models.similarity.style import StyleSpace
from scoutline.scouting.dataset import Dataset
from scoutline.scouting.question import Question
from scoutline.scouting.ratings.questions import RatingTable
from scoutline.scouting.reports.dossiers import unavailable
from scoutline.scouting.roles.finding import all_roles
from scoutline.scouting.workspace import Workspace
from scoutline.store.datasets import DatasetStore, Snapshot
from scoutline.store.department import Availability
from scoutline.web.jobs import Job, Jobs

T = TypeVar("T")


class OpenDataset(View):
    """A dataset, with its background jobs and the choices that its forms can offer."""

    def __init__(self, store: DatasetStore, snapshot: Snapshot, until: date | None = None) -> None:
        super().__init__(store, snapshot, until)
        self.jobs = Jobs()

    def ask(self, question: Question) -> Any:
        return Dataset(self).ask(question)

    def prepare(self) -> None:
        """Load or fit all that the main pages need."""
        self.names.search("a")
        if self.full_profiles.is_empty():
            return
        for keepers in (False, True):
            with suppress(UnsupportedError):
                space = pool_of(self, Method(), keepers).space
                assert isinstance(space, StyleSpace)
                space.units  # noqa: B018  A server answers many searches, so it places everyone once.
            if self.kind != "shots":
                prospects_of(self, keepers)
        if self.kind == "events":
            with suppress(UnsupportedError):
                self.ask(RatingTable())

    def prepared(self, *, wait: bool) -> "OpenDataset":
        self.once("prepare", f"Getting {self.name} ready", self.prepare, wait=wait)
        return self

    def once(self, key: Hashable, title: str, work: Callable[[], T], *, wait: bool = False) -> T:
        """The result of slow work, which is kept. Until it is there, the page shows its progress."""
        return self.jobs.result(key, title, work, wait=wait)

    def with_values(self) -> None:
        self.once("values", "Learning what players cost", lambda: estimates(self))

    def not_available(self) -> dict[str, Availability]:
        return unavailable(self)

    def role_names(self) -> list[str]:
        return [role.name for role in all_roles(self)]

    @property
    def has_shots(self) -> bool:
        return not self.lacks("shots")

    @cached_property
    def known(self) -> set[str]:
        """The profile columns that somebody has a value in."""
        return {column.name for column in self.full_profiles if column.null_count() < len(column)}

    @cached_property
    def mixed(self) -> bool:
        """Whether it holds both men and women."""
        return self.profiles["gender"].drop_nulls().n_unique() > 1

    def competition_names(self, season: str) -> list[str]:
        played = self.competitions["competition", "seasons"].iter_rows()
        return [name for name, seasons in played if self.season(season) in seasons]

    def leagues_for(self, gender: str | None) -> list[str]:
        """Those that a club could play in."""
        is_open = (pl.col("gender") == gender).fill_null(True) if gender else pl.lit(True)
        return self.competitions.filter(is_open, pl.col("tournament").ne_missing(True))[
            "competition"
        ].to_list()

    def league_of(self, player_id: str | None, team: str | None) -> str | None:
        """Where he last played for that club. For records that keep no league."""
        rows = self.profiles.filter(
            pl.col("player_id").eq_missing(player_id), pl.col("team").eq_missing(team)
        )
        leagues = dict(rows["season", "competition"].rows())
        return leagues.get(max(leagues, key=season_order, default=None))

    @cached_property
    def countries(self) -> dict[str, str]:
        """Their names by their codes, in the order of the names."""
        codes = sorted(self.competitions["country"].drop_nulls().unique(), key=nation_name)
        return {code: nation_name(code) for code in codes}

    @cached_property
    def league_choices(self) -> list[tuple[str, str, str]]:
        """Each competition as a value, a label and its country: by country, and from the top tier down."""
        leagues = self.competitions.sort("tier", "competition", nulls_last=True)["competition", "country"]
        choices = [(name, name, self.countries.get(code, "")) for name, code in leagues.rows()]
        return sorted(choices, key=lambda choice: (not choice[2], choice[2]))

    @cached_property
    def club_names(self) -> dict[str, str]:
        return dict(latest_clubs(self)["club_id", "team"].rows())

    @cached_property
    def position_list(self) -> list[str]:
        return [position for position in NAMES if position in self.positions]

    @cached_property
    def provider_names(self) -> dict[str, str]:
        """Such as `Wyscout: Shot assists` for our key passes."""
        return providers_names(
            self.snapshot.manifest.source, self.catalogue.known_in(self.full_profiles.columns)
        )

    @cached_property
    def name_clashes(self) -> list[str]:
        """The provider's names that mean something else here."""
        keys, names = {metric.label: metric.key for metric in self.catalogue}, self.provider_names
        return [
            f"Our “{name}” are {provider}'s “{names[keys[name]].partition(': ')[2]}”. "
            f"{provider}'s “{name}” are our “{self.catalogue[key].label}”."
            for key, (provider, _, name) in ((key, text.partition(": ")) for key, text in names.items())
            if keys.get(name) in names
        ]

    def meaning_of(self, metric: str) -> str:
        return "\n".join(filter(None, [self.catalogue[metric].description, self.provider_names.get(metric)]))

    @cached_property
    def metric_groups(self) -> dict[str, list[Any]]:
        groups: dict[str, list[Any]] = {}
        for metric in self.catalogue.known_in(self.full_profiles.columns):
            if metric.shown:
                groups.setdefault(metric.group, []).append(metric)
        return groups


class ServedWorkspace(Workspace):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.import_jobs = Jobs()
        self.digests: dict[Hashable, Jobs] = {}  # Each person's, for the workspace's latest state alone.
        self.uploaded_bytes: Counter[str] = Counter()
        self._open: dict[str, OpenDataset] = {}
        self._lock = threading.Lock()

    def view(self, name: str | None = None) -> OpenDataset:
        name = name or super().view().name
        with self._lock:
            held, now = self._open.pop(name, None), self.store.open(name)
            if held is None or held.snapshot.manifest != now.manifest:
                held = OpenDataset(self.store, now)
            self._open[name] = held
            return held

    def prepare_all(self) -> None:
        """Start on every dataset, one after another, so that the first visitor need not wait."""

        def in_turn() -> None:
            for name in self.store.names():
                try:
                    self.view(name).prepared(wait=True)
                except InputError as error:
                    print(error, file=sys.stderr)

        Job("Getting ready", in_turn)


async def _served(request: Request) -> ServedWorkspace:
    workspace: ServedWorkspace = request.app.state.workspace
    return workspace


def _prepared(request: Request, dataset: str) -> OpenDataset:
    opened: OpenDataset = request.app.state.workspace.view(dataset)
    if season := request.query_params.get("as_of"):
        opened = opened.as_of(season)
    # A program would sooner wait than poll.
    return opened.prepared(wait=request.url.path.startswith("/api/"))


Served = Annotated[ServedWorkspace, Depends(_served)]
Data = Annotated[OpenDataset, Depends(_prepared)]
