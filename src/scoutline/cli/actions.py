"""Commands, made from the actions' declarations."""

import sys
from inspect import cleandoc
from pathlib import Path
from typing import Any

import click

from scoutline.cli.app import app, current_workspace, output_options, workspace_option
from scoutline.cli.questions import options_of
from scoutline.cli.terminal import printable, say
from scoutline.scouting.action import Action
from scoutline.scouting.options import REQUIRED

for _name, _help in {
    "shortlist": "Keep, annotate and rerun shortlists.",
    "reports": "What the scouts saw: file and read their reports. For the director's pack, see `report`.",
    "board": "The targets for the transfer window.",
    "availability": "Who cannot be signed: not for sale, already sold, or injured.",
    "history": "See who changed the lists, reports, board and settings, and undo a change.",
    "accounts": "Say who may use the web app. With no account, nobody on this machine has to sign in.",
}.items():
    app.add_command(workspace_option(click.Group(_name, help=_help)))


def group(name: str) -> click.Group:
    found = app.commands[name]
    assert isinstance(found, click.Group)
    return found


def add_action(action: type[Action]) -> None:
    secrets = [option for option in action.declared.values() if option.secret]

    def act(style: str, output: Path | None, **options: Any) -> None:
        from scoutline.cli.output import print_table, show

        options |= {
            each.name: _secret(each.label) if options.get(each.name, True) else None for each in secrets
        }
        result = current_workspace().department().run(action(**options))
        if isinstance(result, str):
            click.echo(result)
        elif action.prints_table or style != "table" or output:
            show(result, style, output, None)
        else:
            click.echo(printable(result.title))
            if action.prints_details:
                for title, table in result.details.items():
                    print_table(title, table)
                for note in result.notes:
                    say(note)

    command = output_options(workspace_option(act))
    for each in (each for each in secrets if each.default is not REQUIRED):
        command = click.option(f"--{each.name}", is_flag=True, help=each.help)(command)
    asked_for = "".join(f" The {each.name} is asked for, or piped in." for each in secrets)
    *family, name = action.words()
    command = options_of(action, [each.name for each in secrets])(command)
    (group(family[0]) if family else app).command(name, help=cleandoc(action.__doc__ or "") + asked_for)(
        command
    )


def _secret(label: str) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt(label, hide_input=True, confirmation_prompt=True, err=True))
