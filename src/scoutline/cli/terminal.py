"""Messages and progress on standard error."""

import sys

import click

from scoutline.domain.notices import Wording
from scoutline.domain.text import printable as printable
from scoutline.scouting.question import named_options

_BAR_WIDTH = 28
_AS_TYPED = {
    "link set": "link --set PLAYER ID",
    "identity merge": "identity --merge ID ID",
    "identity split": "identity --split ID --team CLUB",
}


def _flag(name: str) -> str:
    option = named_options().get(name)
    return "--" + (option.flag or name if option else name).replace("_", "-")


IN_TERMINAL = Wording(_flag, lambda command: f"`scoutline {_AS_TYPED.get(command, command)}`")


def say(text: str) -> None:
    click.echo(printable(IN_TERMINAL(text)), err=True)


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
