"""The program's entry point."""

import gc
import os
import pkgutil
import sys
from importlib import import_module

import click

from scoutline.cli import commands
from scoutline.cli.app import app
from scoutline.cli.terminal import ProgressDisplay, printable
from scoutline.domain import progress
from scoutline.domain.errors import InputError

for module in pkgutil.iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{module.name}")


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
        click.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(2)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python must not flush to it again on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
