"""Files on their way out."""

import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal
from urllib.parse import quote

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

PackKind = Literal["pdf", "html", "xlsx"]
_MEDIA = {
    "csv": "text/csv",
    "pdf": "application/pdf",
    "json": "application/json",
    "html": "text/html",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


def download(content: bytes, name: str, kind: str) -> Response:
    return Response(content, media_type=_MEDIA[kind], headers=_saved_as(name, kind))


def download_written(write: Callable[[Path], object], name: str, kind: str) -> Response:
    """For what the library saves as a file, and may be too large to hold."""
    folder = TemporaryDirectory()
    write(path := Path(folder.name) / f"file.{kind}")
    headers, tidy = _saved_as(name, kind), BackgroundTask(folder.cleanup)
    return FileResponse(path, media_type=_MEDIA[kind], headers=headers, background=tidy)


def _saved_as(name: str, kind: str) -> dict[str, str]:
    allowed = re.sub(r'[/\\:*?"<>|]', "-", name)
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(allowed, safe='')}.{kind}"}
