"""What the worker process does."""

import tomllib
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from scoutline.domain import progress
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.notices import Notice
from scoutline.importing import PricesError
from scoutline.readers.grids import read_grids
from scoutline.readers.grids.stacks import alike
from scoutline.readers.sources import gathered
from scoutline.readers.tables.fields import HEADER_WORDS
from scoutline.readers.tables.layout import named_columns
from scoutline.scouting import export
from scoutline.scouting.demo import demo_player
from scoutline.scouting.squads.packing import pack_of
from scoutline.scouting.squads.questions import Plan
from scoutline.scouting.squads.scenarios import planner_of
from scoutline.web.served import ServedWorkspace
from scoutline.web.wording import ON_A_PAGE

_PARTS = ("read", "skipped", "warnings")


def import_files(workspace: ServedWorkspace, folder: Path, dataset: str, **options: Any) -> dict[str, Any]:
    """The summary or the problem, with the `columns` of any table whose mapping may need correcting."""
    progress.report("Reading the files")
    try:
        result = asdict(workspace.import_files(sorted(folder.iterdir()), dataset, **options))
    except InputError as error:
        if isinstance(error, PricesError) and len(held := workspace.store.names()) == 1:
            return import_files(workspace, folder, held[0], encoding=options.get("encoding"))
        result = _problem(error)
    return _with_columns(result, folder, options)


def _problem(error: InputError) -> dict[str, Any]:
    if error.kind == "unclear_columns":
        # The page has a form for the guesses, so the advice about a file is left out.
        asked = error.values["part0"]
        return {"problem": asked, "mapping": asked.values["mapping"]}
    if error.kind == "unclear_pitch":
        text = "{file}: the units of {columns} are not clear. Say below what the shot locations are in."
        return {
            "problem": Notice(error.kind, text, file=error.values["file"], columns=error.values["columns"])
        }
    return {"problem": error.notice}


def _with_columns(result: dict[str, Any], folder: Path, options: dict[str, Any]) -> dict[str, Any]:
    """With a form for the columns, if a mapping was used or anything speaks of one."""
    said = [result.get("problem"), *(line for part in _PARTS for line in result.get(part, []))]
    if (
        result.get("mapping")
        or options.get("mapping")
        or any(getattr(s, "field", "") == "mapping" for s in said)
    ):
        meanings = tomllib.loads(result.get("mapping") or "").get("columns", {})
        columns = _columns(folder, options.get("encoding"))
        result["columns"] = [(label, meanings.get(label, ""), samples) for label, samples in columns.items()]
    return result


def _columns(folder: Path, encoding: str | None) -> dict[str, list[str]]:
    """Each column of the tables, with a few of its values."""
    found: dict[str, list[str]] = {}
    with suppress(InputError), gathered([folder], folder.parent, encoding) as sources:
        for grid in (grid for source, *_ in alike(sources) for grid in read_grids(source, HEADER_WORDS)):
            body, columns = named_columns(grid)
            for column in columns:
                found.setdefault(column.label, body.text(column.index).drop_nulls().head(3).to_list())
    return found


def link_prices(workspace: ServedWorkspace, folder: Path, dataset: str, **options: Any) -> dict[str, Any]:
    progress.report("Matching the players")
    try:
        answer = workspace.dataset(dataset).link(sorted(folder.iterdir()), **options)
    except InputError as error:
        return _with_columns(_problem(error), folder, options)
    return _with_columns({"dataset": dataset, "read": answer.notes}, folder, options)


def demo(workspace: ServedWorkspace, offline: bool) -> dict[str, Any]:
    name = workspace.demo(offline=offline).name
    data = workspace.view(name)
    return {"dataset": name, "read": [data.credit], "player": demo_player(data)}


def evaluate(workspace: ServedWorkspace, dataset: str, subject: str) -> dict[str, Any]:
    # Setting every generator against the others trains twenty networks, which is for the command line.
    options = {"methods": ["mixture"], "seeds": 1} if subject == "archetype" else {}
    answer = getattr(workspace.dataset(dataset), subject).evaluate(**options)
    picture = answer.draw and export.figure_to_bytes(answer.figure(), "svg").decode()
    return {**answer.worded(ON_A_PAGE).to_dict(), "headline": answer.headline, "picture": picture}


def train_gan(workspace: ServedWorkspace, dataset: str, blend: dict[str, float], gender: str | None) -> None:
    workspace.dataset(dataset).archetype.sample(blend, method="gan", gender=gender)


def shortlist_pack(workspace: ServedWorkspace, name: str | list[str], kind: str, **cover: Any) -> bytes:
    return bytes(workspace.shortlists.report(name, **cover).render(kind))


def board_pack(workspace: ServedWorkspace, players: list[str], kind: str, **cover: Any) -> bytes:
    return bytes(workspace.board.report(players, **cover).render(kind))


def brief_pack(
    workspace: ServedWorkspace, dataset: str, players: list[str], options: dict[str, Any], kind: str
) -> bytes:
    return bytes(workspace.dataset(dataset).replace.report(players, **options).render(kind))


def plan_pack(workspace: ServedWorkspace, dataset: str, options: dict[str, Any], kind: str) -> bytes:
    asked = Plan(**options)
    data = workspace.view(dataset)
    return pack_of(planner_of(data.as_of(asked.as_of) if asked.as_of else data, asked)).render(kind)


def fit_models(workspace: ServedWorkspace, dataset: str) -> None:
    progress.report("Fitting the models")
    # The import stands even if a model cannot be fitted to it. The page that needs the model says why.
    with suppress(UnsupportedError):
        workspace.view(dataset).prepare()
