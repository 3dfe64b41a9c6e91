"""The first run."""

import shlex
import sys

import click

from scoutline.cli.app import app, current_workspace, workspace_option
from scoutline.cli.terminal import say


@app.command(topic="start", example="demo --offline")
@click.option("--offline", is_flag=True, help="Download nothing, and use a made-up world.")
@click.option(
    "--serve/--no-serve", default=None, help="End in the web app. Default: when run from a terminal."
)
@workspace_option
def demo(offline: bool, serve: bool | None) -> None:
    """Set up a demo dataset, and show the main job on it."""
    from urllib.parse import quote

    from scoutline.cli.output import show
    from scoutline.scouting.demo import demo_player

    workspace = current_workspace()
    dataset = workspace.demo(offline=offline)
    player = demo_player(dataset.view)
    click.echo(dataset.credit + "\n")
    show(dataset.replace(player, top=5, max_age=25), "table", None, None)
    say("\nNext, try:")
    club = shlex.quote(dataset.find(player)["team"])
    for command in (
        f"squad {club}",
        f"plan {club} --budget 20m",
        f"project {player} --years 3",
        f"similar {player} --plot radars.png",
        f"replace {player} --top 5 --report pack.pdf",
        "xg table",
    ):
        say(f"  scoutline {command} --dataset {dataset.name}")
    say("  scoutline serve")
    if sys.stdin.isatty() and sys.stdout.isatty() if serve is None else serve:
        from scoutline.web import server

        server.serve(workspace, open_path=f"/d/{dataset.name}/replace?player={quote(player)}&max_age=25")
