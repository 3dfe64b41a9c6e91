"""Commands, made from the actions' declarations."""

import sys
from inspect import cleandoc
from pathlib import Path
from typing import Any

import click

from scoutline.cli.app import current_workspace, group, output_options, workspace_option
from scoutline.cli.questions import options_of
from scoutline.cli.terminal import printable, say
from scoutline.scouting.action import Action
from scoutline.scouting.options import REQUIRED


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
    help = cleandoc(action.__doc__ or "") + asked_for
    group(*family).command(name, help=help, topic=action.topic, example=action.example)(command)


def _secret(label: str) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt(label, hide_input=True, confirmation_prompt=True, err=True))
