"""
The heaviest work runs in a process of its own at low priority, so that it takes neither the interpreter nor
the cores from the pages. It also keeps Matplotlib, which is not thread-safe, out of the server.

The task goes in as JSON. Progress, then the result or the problem, comes back as JSON lines.
"""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from scoutline.domain import errors, progress

_SLOTS = threading.Semaphore(4)


def run(task: str, workspace: Path, **arguments: Any) -> Any:
    """Call a function of `web.tasks` in another process, and wait for what it returns."""
    order = json.dumps({"task": task, "workspace": str(workspace), "arguments": arguments}, default=str)
    command = [sys.executable, "-P", "-m", "scoutline.web.worker"]
    with _SLOTS, subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdin and child.stdout
        child.stdin.write(order)
        child.stdin.close()
        for kind, *content in map(json.loads, child.stdout):
            if kind == "progress":
                progress.report(*content)
            elif kind == "result":
                return content[0]
            else:
                raise getattr(errors, kind, errors.InputError)(content[0])
    raise errors.WorkspaceError("The work stopped unexpectedly. The cause is where the server was started.")


def _work() -> None:
    if sys.platform != "win32":
        os.nice(10)
    # Whatever a library prints must not get among the messages.
    channel = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    def say(*message: Any) -> None:
        print(json.dumps(message, default=str), file=channel, flush=True)

    from scoutline.web import tasks
    from scoutline.web.workbench import Workbench

    order = json.load(sys.stdin)
    try:
        with progress.listening(lambda *step: say("progress", *step)):
            task = getattr(tasks, order["task"])
            say("result", task(Workbench(Path(order["workspace"])), **order["arguments"]))
    except errors.InputError as error:
        say(type(error).__name__, str(error))


if __name__ == "__main__":
    _work()
