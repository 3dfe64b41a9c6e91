"""Bringing data in: the drop zone, progress, the audit and the column mapping."""

import json
import re
import secrets
import shutil
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import Depends, Form, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError

from scoutline.domain import currency
from scoutline.domain.competitions import describe
from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.metrics import METRICS
from scoutline.domain.notices import Notice, kind_of
from scoutline.domain.seasons import parse_season
from scoutline.domain.text import fold
from scoutline.importing import history
from scoutline.importing.summary import folded
from scoutline.readers.shots.pitch import PITCHES
from scoutline.readers.tables.fields import FIELDS
from scoutline.readers.tables.layout import FORMS, ColumnRule
from scoutline.readers.tables.mapping import write_mapping
from scoutline.readers.tables.periods import name_without_season
from scoutline.store.datasets import check_name
from scoutline.web import uploads, worker
from scoutline.web.access import Routes
from scoutline.web.jobs import StoppedError
from scoutline.web.rendering import go_to, page, url
from scoutline.web.served import Served, ServedWorkspace

router = Routes("admin")
_MOST_FIELDS = 15_000
_ENCODINGS = [
    ("", "Let Scoutline decide"),
    ("cp1252", "Western European (cp1252)"),
    ("cp1250", "Central European (cp1250)"),
    ("cp1251", "Cyrillic (cp1251)"),
    ("cp1253", "Greek (cp1253)"),
    ("cp1254", "Turkish (cp1254)"),
    ("cp1257", "Baltic (cp1257)"),
    ("mac-roman", "Excel for Mac (Mac Roman)"),
]
_KEY_BY_LABEL = {metric.label.casefold(): metric.key for metric in METRICS}


class Order(BaseModel):
    upload: str
    dataset: str
    content: Literal["data", "prices"] = "data"
    season: str = ""
    competition: str = ""
    gender: Literal["", "men", "women"] = ""
    overlap: Literal["", "replace", "add"] = ""
    encoding: str = ""
    overrule: bool = False  # The season and competition correct what the files say.
    pitch: str = ""  # The units of a shot table's locations.
    # The mapping: for each column, what it holds, and which metric that is.
    column: list[str] = []
    role: list[str] = []
    metric: list[str] = []

    def rules(self) -> dict[str, ColumnRule]:
        return {
            column: ColumnRule(role, _metric_key(metric.strip()) if role in (*FORMS, "") else "")
            for column, role, metric in zip(self.column, self.role, self.metric, strict=False)
            if role or metric.strip()
        }

    def mapping(self) -> str:
        """The text of the mapping file, if the form asks for one."""
        if self.pitch:
            return f"pitch = {json.dumps(self.pitch)}\n"
        return write_mapping(rules) if (rules := self.rules()) else ""


def _metric_key(typed: str) -> str:
    """A scout knows a metric by its label."""
    return typed if typed.lower() in METRICS else _KEY_BY_LABEL.get(typed.casefold(), typed)


async def _order(request: Request) -> Order:
    # A mapping takes three fields a column, which for a wide table is over the usual limit.
    form = await request.form(max_fields=_MOST_FIELDS)
    lists = {name: form.getlist(name) for name in ("column", "role", "metric")}
    try:
        return Order.model_validate({**form, **lists})
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from error


@router.get("/import")
def drop_zone(request: Request, workspace: Served) -> Response:
    held: list[dict[str, Any]] = []
    for name in workspace.store.names():
        try:
            data = workspace.view(name)
            players = data.imported_profiles["player_id"].n_unique()
            held.append({"name": name, "data": data, "players": players})
        except InputError as error:
            held.append({"name": name, "problem": str(error)})
    lists = workspace.shortlists()
    for row in held:
        row["lists"] = lists.filter(dataset=row["name"])["shortlist"].to_list()
    context: dict[str, Any] = {
        "recent": workspace.import_jobs.latest(1),
        "money": currency.current(),
        "codes": currency.CODES,
    }
    return page(request, "import", None, held=held, limit=uploads.MAX_UPLOAD_BYTES, **context)


@router.post("/import")
def start(request: Request, workspace: Served, order: Annotated[Order, Depends(_order)]) -> Response:
    order.dataset = check_name(order.dataset.strip(), "dataset")
    order.season = order.season.strip() and parse_season(order.season)
    folder = uploads.folder_of(workspace, order.upload)
    if not any((folder / "files").iterdir()):
        raise InputError("Choose at least one file.")
    key = secrets.token_hex(8)
    workspace.import_jobs.start(
        key, f"Importing into {order.dataset}", lambda: _carry_out(workspace, order, folder)
    )
    return go_to(request, url("import", key))


@router.post("/demo")
def demo(request: Request, workspace: Served, offline: Annotated[bool, Form()] = False) -> Response:
    key = "demo-offline" if offline else "demo"
    if (job := workspace.import_jobs.get(key)) and not job.running:
        workspace.import_jobs.forget(key)
    workspace.import_jobs.start(key, "Setting up the demo", lambda: _run(workspace, "demo", offline=offline))
    return go_to(request, url("import", key))


@router.get("/import/dataset")
def dataset_for(workspace: Served, file: str) -> dict[str, str]:
    """The dataset that a file of this name would update, else a name for a new one."""

    def stem(name: str) -> str:
        return name_without_season(re.sub(r"(\.[A-Za-z]\w{1,6})+$", "", name))

    fits, country = [], describe(stem(file.rpartition("/")[2])).country
    for name in workspace.store.names():
        with suppress(InputError):
            for one in workspace.store.open(name).manifest.imports:
                known = {fold(text) for text in (*map(stem, one.files), *one.competitions)}
                # Next season's file may be named for the country alone.
                starts = tuple(f"{fold(stem(part))} " for part in file.split("/"))
                is_named = any(f"{text} ".startswith(starts) for text in known - {""})
                if is_named or (country and country in {describe(each).country for each in one.competitions}):
                    fits.append((is_named, one.day or date.min, name))
    words = re.findall(r"[^\W_]+", stem(file.partition("/")[0]) or file)
    return {"dataset": max(fits)[-1] if fits else " ".join(words)[:40].strip()}


@router.get("/import/{key}")
def outcome(request: Request, workspace: Served, key: str) -> Response:
    if not (job := workspace.import_jobs.get(key)):
        raise NotFoundError(
            "That import is no longer remembered. If it finished, its dataset is in the menu."
        )
    result = job.result()
    data = None if "problem" in result else workspace.view(result["dataset"])
    choices: dict[str, Any] = {"forms": FORMS, "fields": FIELDS, "metrics": METRICS, "pitches": PITCHES}
    return page(request, "imported", data, result=result, encodings=_ENCODINGS, **choices)


@router.post("/import/{key}/stop")
def stop(request: Request, workspace: Served, key: str) -> Response:
    if job := workspace.import_jobs.get(key):
        job.cancel()
    return go_to(request, url("import", key))


def _run(workspace: ServedWorkspace, task: str, **options: Any) -> dict[str, Any]:
    """The task, and then the models. Stop may come when the data is already in, and must not deny that."""

    def imports() -> dict[str, list[str]]:
        names = [options["dataset"]] if "dataset" in options else workspace.store.names()
        return {
            name: [one.pieces for one in workspace.store.snapshot(name).manifest.imports] for name in names
        }

    before, result = imports(), dict[str, Any]()
    try:
        with worker.started(workspace.folder) as call:
            result = call(task, **options)
            if "problem" not in result and task != "link_prices":
                call("fit_models", dataset=result["dataset"])
    except StoppedError:
        changed = [name for name, held in imports().items() if held != before.get(name)]
        if not result and not changed:
            return {"problem": "It was stopped before it finished, and nothing was changed."}
        result = result or {"dataset": changed[0]}
        late = "The files were already in when you pressed Stop. To take them out, choose “Undo or correct”."
        result["warnings"] = [late, *result.get("warnings", [])]
    return result


def _import(
    workspace: ServedWorkspace, order: Order, folder: Path, options: dict[str, Any]
) -> dict[str, Any]:
    """Importing an upload again moves it: what it gave before is taken out, wherever that went."""
    trace = folder / "imported.json"
    was_in, pieces = json.loads(trace.read_text("utf-8")) if trace.exists() else (order.dataset, None)
    earlier = [
        one.number for one in workspace.store.snapshot(was_in).manifest.imports if one.pieces == pieces
    ][-1:]
    if earlier and was_in == order.dataset:
        options["instead_of"] = earlier.pop()
    result = _run(workspace, "import_files", **options)
    if result.get("import_id"):
        imports = workspace.store.open(order.dataset).manifest.imports
        [now] = (one.pieces for one in imports if one.number == result["import_id"])
        trace.write_text(json.dumps([order.dataset, now]), "utf-8")
        for number in earlier:
            if history.is_the_last_change(workspace.store.snapshot(was_in), number):
                workspace.undo(was_in)
            else:
                workspace.dataset(was_in).imports(remove=number)
            result["read"].append(f"These files were taken out of dataset '{was_in}'.")
    return result


def _carry_out(workspace: ServedWorkspace, order: Order, folder: Path) -> dict[str, Any]:
    files = folder / "files"
    options = {"folder": files, "dataset": order.dataset, "season": order.season or None}
    options["encoding"] = order.encoding or None
    if mapping := order.mapping():
        (folder / "mapping.toml").write_text(mapping, "utf-8")
        options["mapping"] = folder / "mapping.toml"
    if order.content == "prices":
        result = _run(workspace, "link_prices", **options)
    else:
        options |= {"competition": order.competition.strip() or None, "overlap": order.overlap or None}
        options |= {"gender": order.gender or None, "overrule": order.overrule}
        result = _import(workspace, order, folder, options)
    # Tables are kept for a day, to be read again with corrections.
    is_table = result.get("import_id") and workspace.view(order.dataset).kind != "events"
    again = "problem" in result or is_table or order.content == "prices"
    if not again:
        shutil.rmtree(folder, ignore_errors=True)

    def as_dropped(value: Any) -> Any:
        """The user knows his files by their names, and not by where the server put them."""
        if isinstance(value, Notice):
            values = {name: as_dropped(part) for name, part in value.values.items()}
            return Notice(value.kind, value.template, **values)
        if not isinstance(value, str):
            return value
        return value.replace(str(folder / "mapping.toml"), "The columns").replace(str(files / "_")[:-1], "")

    for part in ("read", "skipped", "warnings", "details"):
        result[part] = [as_dropped(line) for line in result.get(part, []) if kind_of(line) != "mapping_file"]
    result["audit"] = result["details"] + result["skipped"] + result["warnings"]
    result |= {part: folded(result[part]) for part in ("skipped", "warnings")}
    result["asks"] = kind_of(result.get("problem", ""))
    if "problem" in result:
        result["problem"] = as_dropped(result["problem"])
    if order.pitch or result["asks"] == "unclear_pitch":
        # A shot table's mapping is not a player table's, so the columns are not offered.
        result |= {"columns": [], "asks_units": True}
    # From now on the form corrects the files, so it must not offer a label that they have turned down.
    unused = {line.field: "" for line in result["audit"] if kind_of(line) == "label_not_used"}
    corrects = order.overrule or result["asks"] in ("", "season_and_ages")
    order = order.model_copy(update=unused | {"overrule": corrects})
    return result | {"order": order if again else None}
