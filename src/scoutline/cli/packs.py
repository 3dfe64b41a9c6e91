"""What the commands that write a pack share."""

from pathlib import Path
from typing import Any

import click

from scoutline.cli.app import FILE
from scoutline.cli.terminal import say

pack_files = click.option(
    "--output",
    "paths",
    type=FILE,
    multiple=True,
    default=["pack.html"],
    show_default=True,
    help=".html, .pdf or .xlsx. May be repeated.",
)


def save_pack(pack: Any, paths: tuple[Path, ...]) -> None:
    for path in paths:
        pack.save(path)
        say(f"Saved {path}")
