"""Messages and progress on standard error."""

import re
import sys

import click

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_BAR_WIDTH = 28


def printable(text: str) -> str:
    """Text from a file must not steer the terminal."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def say(text: str) -> None:
    click.echo(printable(text), err=True)


class ProgressDisplay:
    """A bar in a terminal; one line a task in a log."""

    def __init__(self) -> None:
        self._label = ""

    def __call__(self, label: str, done: int, total: int) -> None:
        if total and sys.stderr.isatty():
            filled = _BAR_WIDTH * done // total
            bar = "█" * filled + "░" * (_BAR_WIDTH - filled)
            click.echo(f"\r{printable(label)} {bar} {done / total:4.0%}", err=True, nl=done >= total)
        elif label != self._label:
            say(label)
        self._label = label
