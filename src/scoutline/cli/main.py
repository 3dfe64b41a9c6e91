"""The program's entry point."""

import gc
import os
import pkgutil
import sys
from importlib import import_module

from scoutline.cli import commands
from scoutline.cli.app import app
from scoutline.cli.questions import add_command
from scoutline.cli.terminal import IN_TERMINAL, ProgressDisplay, say
from scoutline.domain import progress
from scoutline.domain.errors import InputError
from scoutline.scouting.question import all_questions

for module in pkgutil.iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{module.name}")
for question in all_questions().values():
    if question.command:
        add_command(question)


def main(arguments: list[str] | None = None) -> None:
    # Loading Polars and NumPy makes many lasting objects, which the collector would scan again and again.
    gc.set_threshold(200_000)
    # NumPy's idle threads would otherwise spin for a tenth of a second before they sleep.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    display = ProgressDisplay()
    try:
        with progress.listening(display):
            app.main(arguments, prog_name="scoutline")
    except InputError as error:
        say(f"Error: {IN_TERMINAL(error.notice)}")
        sys.exit(2)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python must not flush to it again on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
