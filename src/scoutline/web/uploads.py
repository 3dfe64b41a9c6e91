"""Files on their way in. Each upload is a folder inside the workspace, with a name that the server chose."""

import re
import secrets
import shutil
import time
from itertools import count
from pathlib import Path

from fastapi import Request
from starlette.concurrency import run_in_threadpool

from scoutline.domain.errors import InputError, NotFoundError
from scoutline.store.files import explaining_write_failure
from scoutline.web.access import Routes
from scoutline.web.served import Served, ServedWorkspace

MAX_UPLOAD_BYTES = 2 * 1024**3
_KEPT_SECONDS = 24 * 3600
_UNSAFE = re.compile(r'[\x00-\x1f\\:*?"<>|]')

router = Routes("admin", prefix="/uploads")


def folder_of(workspace: ServedWorkspace, upload: str) -> Path:
    folder = workspace.folder / "uploads" / upload
    if not re.fullmatch(r"[0-9a-f]{16}", upload) or not folder.is_dir():
        raise NotFoundError("Those files are no longer here. Drop them on the Import page again.")
    return folder


@router.post("")
def begin(workspace: Served) -> dict[str, str]:
    upload = secrets.token_hex(8)
    with explaining_write_failure(workspace.folder):
        for old in workspace.folder.glob("uploads/*"):
            if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(old, ignore_errors=True)
        (workspace.folder / "uploads" / upload / "files").mkdir(parents=True)
    return {"upload": upload}


@router.put("/{upload}")
async def receive(request: Request, workspace: Served, upload: str, name: str) -> dict[str, int]:
    """One file. Its `name` may have folders in it, since some providers' layouts depend on them."""
    folder, parts = folder_of(workspace, upload), name.split("/")
    if any(not part.strip(". ") for part in parts):
        raise InputError(f"'{name}' cannot be the name of an uploaded file.")
    own = Path(*(_UNSAFE.sub("_", part) for part in parts))
    sizes = workspace.uploaded_bytes
    with explaining_write_failure(Path(name)):
        # A second file of one name keeps the name, which may give its season, in a folder that sorts last.
        places = (folder / "files" / (f"~{copy}" if copy > 1 else "") / own for copy in count(1))
        path = next(place for place in places if not place.exists())
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            async for chunk in request.stream():
                sizes[upload] += len(chunk)
                if sizes[upload] > MAX_UPLOAD_BYTES:
                    break
                await run_in_threadpool(file.write, chunk)
    if sizes[upload] > MAX_UPLOAD_BYTES:
        shutil.rmtree(folder, ignore_errors=True)
        raise InputError(f"One upload holds at most {MAX_UPLOAD_BYTES / 1024**3:g} GB. Import it in parts.")
    return {"bytes": sizes[upload]}
