"""
The heaviest work runs in a process of its own at low priority, so that it takes neither the interpreter nor
the cores from the pages. It also keeps Matplotlib, which is not thread-safe, out of the server.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any

from scoutline.domain import progress
from scoutline.domain.errors import WorkspaceError
from scoutline.importing.workers import process_pool

TIME_LIMIT_SECONDS = 2 * 3600
_SLOTS = threading.Semaphore(4)


def run(task: str, workspace: Path, **arguments: Any) -> Any:
    """Call a function of `web.tasks` in another process, which is killed if its job is cancelled."""
    with started(workspace) as call:
        return call(task, **arguments)


@contextmanager
def started(workspace: Path) -> Iterator[Callable[..., Any]]:
    """One process for several tasks in turn."""

    def call(task: str, **arguments: Any) -> Any:
        step = ("", 0, 0)
        future = pool.submit(_work, sender, task, workspace, arguments)
        while wait([future], 0.1).not_done:
            while steps.poll():
                step = steps.recv()
            progress.report(*step)
            if time.monotonic() > deadline:
                raise WorkspaceError(f"The work was stopped after {TIME_LIMIT_SECONDS // 60} minutes.")
        return future.result()

    steps, sender = Pipe(duplex=False)
    with _SLOTS, steps, sender, process_pool(1) as pool:
        deadline = time.monotonic() + TIME_LIMIT_SECONDS
        yield call


def _work(steps: Connection, task: str, workspace: Path, arguments: dict[str, Any]) -> Any:
    from scoutline.web import tasks
    from scoutline.web.served import ServedWorkspace

    if os.name == "posix":
        os.nice(10)
    with progress.listening(lambda *step: steps.send(step)):
        return getattr(tasks, task)(ServedWorkspace(workspace), **arguments)
