"""Writes the two pages of the manual that come from the code: `python scripts/write_reference.py`."""

from collections.abc import Iterator
from pathlib import Path

import click

from scoutline.cli.main import app
from scoutline.models.ability.scale import LANDMARKS
from scoutline.scouting.players.glossary import TERMS, glossary

DOCS = Path(__file__).parent.parent / "docs"
GENERATED = "This page is written by `python scripts/write_reference.py`."

CONVENTIONS = """\
- **PLAYER** is an id, or a name with or without accents, partial or slightly misspelt. When several people
  fit, they are listed and the command exits with 2.
- **Seasons** print as `2017/18`, or `2018` for a calendar year or a tournament. `2017-18` and `2017/2018`
  are understood too.
- **Results** go to standard output; progress, notes and warnings to standard error. A table shows the main
  columns and the first 200 rows. CSV, JSON and saved files hold every row and column, as plain numbers.
- **In CSV**, text that starts with `=`, `+`, `-` or `@` gets an apostrophe in front, so that no spreadsheet
  runs it.
- **Exit status** is 0, or 2 for a mistake in the input, with a message that names the cause.
- **Models** are fitted when first needed and kept until the data changes. The same data, options and
  `--seed` give the same answer.
"""


def commands(group: click.Group, parent: click.Context) -> Iterator[str]:
    for name, command in sorted(group.commands.items()):
        context = click.Context(command, parent, name, terminal_width=110, help_option_names=[])
        if isinstance(command, click.Group):
            yield from commands(command, context)
        else:
            title = context.command_path.removeprefix("scoutline ")
            yield f"## {title}\n\n```text\n{command.get_help(context)}\n```\n"


def command_page() -> str:
    pages = commands(app, click.Context(app, info_name="scoutline"))
    return "\n".join([f"# Commands\n\n{GENERATED}\n", CONVENTIONS, *pages])


def glossary_page() -> str:
    lines = [
        f"# Glossary\n\n{GENERATED}\n",
        "A dataset has the metrics that its source can give; the rest are unknown, never 0. "
        "The wording is exact for match events. A provider's table keeps that provider's own definition.",
        "\n## Words on every list\n",
        "| Word | Meaning |\n|---|---|",
        *(f"| {term} | {meaning} |" for term, meaning in TERMS.items()),
        "\n## Level\n",
        "How good a player is, from 0 to 100, on one scale for every league. See [Levels](level.md).\n",
        "| Level | Is typical of |\n|---|---|",
        *(f"| {level} | {who} |" for level, who in LANDMARKS.items()),
    ]
    for (group,), metrics in glossary().group_by("group", maintain_order=True):
        lines += [
            f"\n## {group.capitalize()}\n",
            "| Key | Name | Unit | Better | Adds up as | Meaning |",
            "|---" * 6 + "|",
        ]
        lines += [
            "| `{}` | {} | {} | {} | {} | {} |".format(*row) for row in metrics.drop("group").iter_rows()
        ]
    return "\n".join(lines) + "\n"


PAGES = {"commands.md": command_page, "glossary.md": glossary_page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (DOCS / name).write_text(page(), encoding="utf-8")
