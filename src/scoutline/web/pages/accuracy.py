"""How good is this? Each method's test on the dataset in hand, and the glossary."""

import json
from typing import Any, Literal

import numpy as np
from fastapi import Request, Response

from scoutline.models.ability.scale import LANDMARKS
from scoutline.scouting.looking_back import seasons_in_a_row
from scoutline.scouting.players.glossary import TERMS, glossary
from scoutline.store.cache import code_digest
from scoutline.web import worker
from scoutline.web.access import Routes, least_role
from scoutline.web.findings import findings
from scoutline.web.jobs import PendingError
from scoutline.web.rendering import go_to, page, url
from scoutline.web.served import Data, OpenDataset

router = Routes("viewer", prefix="/d/{dataset}")
Subject = Literal["similar", "replace", "project", "level", "values", "ratings", "xg", "archetype"]


def _cache_name(data: OpenDataset, subject: str) -> str:
    # What the user attaches, such as league strengths, can change a result.
    return data.key(f"tested-{subject}", code_digest(presentation=True), reads=[""])


def _tested(data: OpenDataset, subject: str) -> dict[str, Any]:
    def run() -> Any:
        result = worker.run("evaluate", data.store.workspace, dataset=data.name, subject=subject)
        return {"json": np.frombuffer(json.dumps(result, default=str).encode(), np.uint8)}

    return dict(json.loads(data.cache.arrays(_cache_name(data, subject), run)["json"].tobytes()))


@router.get("/accuracy")
def accuracy(request: Request, data: Data) -> Response:
    return page(request, "accuracy", data, looks_back=bool(seasons_in_a_row(data)))


@router.get("/accuracy/{subject}")
def result(request: Request, data: Data, subject: Subject) -> Response:
    job = data.jobs.get(("test", subject))
    if job and job.running:
        raise PendingError(job)
    found = _tested(data, subject) if data.cache.has(_cache_name(data, subject)) else None
    if job and not job.error:
        found = job.result()
    return page(
        request,
        "parts/test",
        data,
        subject=subject,
        result=found,
        findings=findings(subject, found["rows"]) if found else [],
        error=job and job.error,
    )


@router.post("/accuracy/{subject}")
@least_role("scout")
def start(request: Request, data: Data, subject: Subject) -> Response:
    key = ("test", subject)
    if (job := data.jobs.get(key)) and job.error:
        data.jobs.forget(key)
    data.jobs.start(key, "Running the test", lambda: _tested(data, subject))
    return go_to(request, url("d", data.name, "accuracy") + f"#{subject}")


@router.get("/glossary")
def words(request: Request, data: Data) -> Response:
    return page(
        request,
        "glossary",
        data,
        terms=TERMS,
        landmarks=LANDMARKS,
        rows=glossary(data.catalogue.known_in(data.full_profiles.columns)).to_dicts(),
    )
