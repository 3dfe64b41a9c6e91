"""The program's entry point."""

import errno
import gc
import io
import os
import pkgutil
import sys
from importlib import import_module

from scoutline.cli import commands
from scoutline.cli.actions import add_action
from scoutline.cli.app import app
from scoutline.cli.questions import add_command
from scoutline.cli.terminal import IN_TERMINAL, ProgressDisplay, say
from scoutline.domain import progress
from scoutline.domain.errors import InputError
from scoutline.scouting.action import all_actions
from scoutline.scouting.question import all_questions

for module in pkgutil.iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{module.name}")
for question in all_questions().values():
    if question.command:
        add_command(question)
for action in all_actions().values():
    if action.words():
        add_action(action)


def main(arguments: list[str] | None = None) -> None:
    # Loading Polars and NumPy makes many lasting objects, which the collector would scan again and again.
    gc.set_threshold(200_000)
    # NumPy's idle threads would otherwise spin for a tenth of a second before they sleep.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    # Polars gives memory back after half a second, and fresh pages from the system cost a tenth of its time.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:1500")
    for stream in (sys.stdout, sys.stderr):
        # Windows gives a redirected stream its own code page, which cannot write most players' names.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    display = ProgressDisplay()
    try:
        with progress.listening(display):
            app.main(arguments, prog_name="scoutline")
    except InputError as error:
        say(f"Error: {IN_TERMINAL(error.notice)}")
        sys.exit(2)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        # Python must not flush to the same place again on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno != errno.EPIPE:  # That is only a reader, such as `head`, that has seen enough.
            say(f"Error: the output could not be written ({error.strerror}).")
            sys.exit(2)
