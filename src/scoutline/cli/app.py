"""The command groups and the options that commands share. Nothing here imports a heavy library."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

import scoutline
from scoutline.cli.help import Group, option

Command = Callable[..., Any]
FILE = click.Path(dir_okay=False, path_type=Path)


def _remember_workspace(context: click.Context, _: click.Parameter, folder: Path | None) -> None:
    if folder:
        context.meta["workspace"] = folder


# Accepted before the command and after it.
workspace_option = option(
    "--workspace",
    section="data",
    type=click.Path(file_okay=False, path_type=Path),
    expose_value=False,
    callback=_remember_workspace,
    help="The workspace folder. Default: SCOUTLINE_WORKSPACE, else your data folder.",
)


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(scoutline.__version__, prog_name="scoutline")
@workspace_option
def app() -> None:
    """Who can replace this player? Start with `scoutline demo`, or `scoutline import` your own data.

    `scoutline COMMAND --help` explains a command, with an example.
    """


# The families of commands, each with its topic, its help and an example.
for _name, (_topic, _help, _example) in {
    "shortlist": ("department", "Keep, annotate and rerun shortlists.", "save Midfield modric --max-age 25"),
    "reports": ("department", "File and read the scouts' reports.", "add modric --grade 8"),
    "board": ("department", "Follow the targets for the transfer window.", "add modric"),
    "availability": ("department", "Say who is not for sale, already sold, or injured.", "set modric sold"),
    "scenario": ("window", "Save plans under a name, and compare them.", "list"),
    "registration": ("window", "Keep our club's limits on its squad, and who is home-grown.", "show"),
    "role": ("department", 'Keep your own role profiles, such as "our 6".', "list"),
    "history": ("department", "See who changed the records, and undo a change.", "undo"),
    "accounts": (
        "settings",
        "Say who may use the web app. With no account, nobody on this machine has to sign in.",
        "add Maria",
    ),
    "xg": ("analysis", "Expected goals: shots, matches, tables and finishing.", "table"),
    "evaluate": ("analysis", "Test a method's accuracy on your own data.", "projection"),
}.items():
    app.add_command(workspace_option(Group(_name, help=_help, topic=_topic, example=f"{_name} {_example}")))


def group(*family: str) -> click.Group:
    """The group that holds a family's commands. With no family, the program itself."""
    found = app.commands[family[0]] if family else app
    assert isinstance(found, click.Group)
    return found


def current_workspace() -> "scoutline.Workspace":
    return scoutline.Workspace(click.get_current_context().meta.get("workspace"))


def on_dataset(command: Command) -> Command:
    """Add `--workspace` and `--dataset`, and pass the opened dataset as the first argument."""

    @option("--dataset", section="data", help="The dataset. Default: the only one, or our club's.")
    @workspace_option
    @wraps(command)
    def opened(dataset: str | None, **options: Any) -> Any:
        data = current_workspace().dataset(dataset)
        if data.made_up:
            click.echo(data.credit, err=True)
        return command(data, **options)

    return opened


def output_options(command: Command) -> Command:
    styles = click.Choice(["table", "csv", "json"], case_sensitive=False)
    command = option(
        "--output", section="result", type=FILE, help="Save the rows instead: .csv, .json, .xlsx or .parquet."
    )(command)
    how = "How to print the rows. CSV and JSON hold every row and column. Default: table."
    return option("--format", "style", section="result", type=styles, default="table", help=how)(command)


def prints_rows(*, plot: str = "") -> Callable[[Command], Command]:
    """Show the `Answer` or frame that a command returns, with `--format`, `--output` and maybe `--plot`."""

    def decorate(command: Command) -> Command:
        @output_options
        @wraps(command)
        def shown(style: str, output: Path | None, plot: Path | None = None, **options: Any) -> None:
            from scoutline.cli.output import show

            show(command(**options), style, output, plot)

        return (
            option("--plot", section="result", type=FILE, help=f"Draw {plot}: .png, .svg or .pdf.")(shown)
            if plot
            else shown
        )

    return decorate
