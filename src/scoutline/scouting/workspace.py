"""A workspace: a folder of datasets and shortlists."""

import os
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from scoutline.data.clubs import usual_dataset
from scoutline.data.currency import currency_of, use_currency_of
from scoutline.data.view import View
from scoutline.domain import progress
from scoutline.domain.errors import InputError, NotFoundError, UnreachableError, WorkspaceError
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import parse_season
from scoutline.domain.text import listed, plural
from scoutline.scouting.action import OnDataset, all_actions
from scoutline.scouting.dataset import Dataset
from scoutline.scouting.demo import LAST_ROUND, MADE_UP, REAL, has_a_week_to_come, made_up_world
from scoutline.scouting.methods import Method
from scoutline.store import files
from scoutline.store.accounts import OWNER, User
from scoutline.store.datasets import DatasetStore, Draft, check_name
from scoutline.store.records import Records

if TYPE_CHECKING:
    from scoutline.importing.summary import ImportSummary
    from scoutline.readers.plan import EventPlan
    from scoutline.scouting.answer import Answer
    from scoutline.scouting.department.acting import Department
    from scoutline.simulation import League


class Workspace:
    def __init__(self, folder: str | Path | None = None) -> None:
        """Without a folder: `SCOUTLINE_WORKSPACE`, else the platform's data folder."""
        folder = folder or os.environ.get("SCOUTLINE_WORKSPACE")
        if not folder:
            from platformdirs import user_data_path

            folder = user_data_path("scoutline")
        self.folder = Path(folder).expanduser().resolve()
        self.store = DatasetStore(self.folder)
        use_currency_of(self.folder)

    def dataset(self, name: str | None = None) -> Dataset:
        """The name may be left out when there is only one, or when our club is set."""
        return Dataset(self.view(name))

    def view(self, name: str | None = None) -> View:
        use_currency_of(self.folder)
        if name is not None:
            return View(self.store, self.store.open(name))
        names = self.store.names()
        if not names:
            raise NotFoundError(
                Notice(
                    "no_data", "The workspace has no data yet. Start with {command:import} or {command:demo}."
                )
            )
        if len(names) > 1:
            if (usual := usual_dataset(self.folder)) in names:
                return self.view(usual)
            words = "There are several datasets: {names}. Choose one with {option:dataset}."
            raise InputError(Notice("option", words, names=listed(names, 20)))
        return self.view(names[0])

    def datasets(self) -> pl.DataFrame:
        rows: list[tuple[object, ...]] = []
        for name in self.store.names():
            try:
                d = self.view(name)
                players = d.imported_profiles["player_id"].n_unique()
                rows.append((name, d.source, d.kind, ", ".join(d.seasons), players, d.match_table.height))
            except WorkspaceError as error:  # One bad dataset must not hide the others.
                progress.report(str(error))
                rows.append((name, None, "unreadable", None, None, None))
        texts = dict.fromkeys(["dataset", "source", "kind", "seasons"], pl.String)
        return pl.DataFrame(rows, {**texts, "players": pl.Int64, "matches": pl.Int64}, orient="row")

    def __getattr__(self, name: str) -> Any:
        """Every action is a method, such as `workspace.board.add(...)`, with its options as keywords."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.acting_as(), name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *dir(self.acting_as())})

    def acting_as(self, user: User = OWNER) -> Method:
        """The actions, with that user's name and role."""
        actions = {name: each for name, each in all_actions().items() if not issubclass(each, OnDataset)}
        return Method(actions, lambda asked: self.department(user).run(asked))

    @property
    def records(self) -> Records:
        return Records(self.folder)

    def department(self, user: User = OWNER) -> "Department":
        from scoutline.scouting.department.acting import Department

        return Department(self.folder, self.view, user, self.import_files)

    def restore(self, path: str | Path, *, replace: bool = False) -> Path | None:
        """With `replace`, what the workspace held is set aside, in the folder that is returned."""
        answer = self.acting_as().restore(path, replace=replace)
        for note in answer.notes:
            progress.report(note)
        return next((self.folder / name for name in answer.rows["set_aside"]), None)

    def remove(self, dataset: str) -> list[str]:
        """Delete a dataset. The shortlists that were made from it stay, and their names are returned."""
        from scoutline.scouting.shortlists.lists import remember_players

        lists = remember_players(self.department(), dataset)
        self.store.remove(dataset)
        return lists

    def rename(self, dataset: str, new_name: str) -> None:
        """Its shortlists follow it."""
        self.store.rename(dataset, new_name)

    def imports(self, dataset: str | None = None, **change: Any) -> "Answer":
        """The same as `dataset.imports()`."""
        answer: Answer = self.dataset(dataset).imports(**change)
        return answer

    def undo(self, dataset: str | None = None) -> "Answer":
        """Take back a dataset's last change, even the one that emptied it."""
        from scoutline.scouting.imports.changes import undone

        on_disk = [path.parent.name for path in self.folder.glob("datasets/*/manifest.json")]
        if dataset is None and len(on_disk) > max(len(self.store.names()), 1):
            words = "Choose one of {names} with {option:dataset}."
            raise InputError(Notice("option", words, names=listed(sorted(on_disk), 20)))
        return undone(self.store, dataset or (on_disk[0] if len(on_disk) == 1 else self.view().name))

    def import_files(
        self,
        paths: str | Path | Iterable[str | Path],
        dataset: str,
        *,
        season: str | None = None,
        competition: str | None = None,
        mapping: str | Path | None = None,
        gender: str | None = None,
        encoding: str | None = None,
        scheduler: str | None = None,
        overlap: str | None = None,
        instead_of: int | None = None,
        overrule: bool = True,
        only_changed: bool = False,
    ) -> "ImportSummary":
        """
        Read files, folders or archives of any known format into a dataset: all of them or nothing.
        `overlap` is `replace` or `add`, for rows that do not show whether they update earlier ones.
        `instead_of` is the number of an import that this one takes out.
        Without `overrule`, `season` and `competition` only fill in where the files do not say.
        With `only_changed`, a table that the dataset has had before is passed over.
        """
        from scoutline import importing
        from scoutline.importing import history
        from scoutline.readers.plan import ImportOptions
        from scoutline.readers.sources import gathered

        if gender not in (None, "men", "women"):
            raise InputError(
                Notice("option", "{option:gender} is men or women, not '{given}'.", given=gender)
            )
        options = ImportOptions(
            season and parse_season(season),
            competition,
            Path(mapping) if mapping else None,
            gender,
            currency=currency_of(self.folder),
            overrules=overrule,
        )
        if overlap not in (None, "replace", "add"):
            raise InputError(Notice("option", "{option:overlap} is replace or add."))
        paths = [paths] if isinstance(paths, str | Path) else list(paths)
        summary, what = (
            importing.ImportSummary(dataset),
            f"importing {listed([Path(p).name for p in paths], 3)}",
        )
        amends = instead_of is not None and history.is_the_last_change(
            self.store.snapshot(dataset), instead_of
        )
        try:
            with (
                self.store.change(dataset, what, amends=amends) as draft,
                files.explaining_write_failure(self.folder),
            ):
                if instead_of is not None:
                    history.remove(draft, instead_of, importing.ImportSummary(dataset))
                # Archives are unpacked beside the dataset, where a cluster's workers can see them.
                with gathered(paths, draft.storage.scratch(), encoding) as sources:
                    run = importing.run_on_changed if only_changed else importing.run
                    run(draft, sources, options, summary, scheduler, overlap)
                self._finish(draft, summary)
        except importing.PricesError as prices:
            if dataset not in self.store.names():
                raise
            what = prices.notice.values["what"]
            summary.read += [
                f"These are {what}.",
                *self.dataset(dataset).link(paths, encoding=encoding).notes,
            ]
        return summary

    def fetch(self, provider: str, dataset: str | None = None, **choice: Any) -> "ImportSummary":
        """Download the `wyscout` or `statsbomb` open data and import it. See `readers.downloads`."""
        from scoutline.readers import downloads

        check_name(dataset or provider, "dataset")
        with files.explaining_write_failure(self.folder):
            paths = downloads.download(provider, self.folder / "downloads", **choice)
        return self.import_files(paths, dataset or provider)

    def demo(self, *, offline: bool = False, next_week: bool = False) -> Dataset:
        """
        A dataset to try things on: the Wyscout open data or, failing that, a made-up world. With `next_week`,
        the made-up world plays the last round of its season.
        """
        held = self.store.names()
        if not (offline or next_week):
            try:
                if REAL not in held:
                    progress.report(str(self.fetch("wyscout", REAL)))
                return self.dataset(REAL)
            except UnreachableError as error:
                progress.report(error.notice)
        if not next_week:
            progress.report("Working offline, so the demo uses a made-up world.")
        if MADE_UP not in held:
            self.import_league(made_up_world(), MADE_UP, before=LAST_ROUND)
        if next_week and has_a_week_to_come(self.view(MADE_UP)):
            self.import_plan(made_up_world().plan(since=LAST_ROUND), MADE_UP)
        return self.dataset(MADE_UP)

    def import_league(self, league: "League", dataset: str, *, before: date = date.max) -> None:
        """Store a made-up league's matches, with its valuations, transfers and wages."""
        from tempfile import TemporaryDirectory

        from scoutline.simulation.market import write_market

        self.import_plan(league.plan(before=before), dataset)
        with TemporaryDirectory() as folder:
            self.dataset(dataset).link(write_market(league, Path(folder)))

    def import_plan(self, plan: "EventPlan", dataset: str) -> "ImportSummary":
        """Store matches that come from a program, such as the simulator, and not from files."""
        from scoutline.importing import ImportSummary, events, history

        summary = ImportSummary(dataset)
        with self.store.change(dataset, f"importing {plan.provider} matches") as draft:
            history.add(draft, *events.run(draft, plan, summary), summary)
            self._finish(draft, summary)
        return summary

    def _finish(self, draft: Draft, summary: "ImportSummary") -> None:
        # Built before the commit: data that gives no profiles must not replace data that does.
        dataset = View(self.store, draft)
        profiles = dataset.imported_profiles
        dataset.names.search("")
        players = plural(profiles["player_id"].n_unique(), "player")
        metrics = plural(sum(metric.shown for metric in dataset.metrics), "metric")
        summary.read.append(
            f"Dataset '{draft.name}' holds {players} in {plural(profiles.height, 'profile')}, with {metrics}."
        )
