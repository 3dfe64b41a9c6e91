"""The first run."""

import sys

import click

from scoutline.cli.app import app, current_workspace, workspace_option
from scoutline.cli.terminal import say

_SHOWN = ("player", "team", "age", "estimated_value", "similarity", "level", "potential")
_MEANINGS = """\
Style:     how alike the two play. 100 is the same, and 50 a usual pair.
Level:     how good he is, from 0 to 100. A regular in a big league is about 68.
Potential: the best level to expect of him."""


@app.command(topic="start", example="demo --offline")
@click.option("--offline", is_flag=True, help="Download nothing, and use a made-up world.")
@click.option(
    "--serve/--no-serve", default=None, help="End in the web app. Default: when run from a terminal."
)
@workspace_option
def demo(offline: bool, serve: bool | None) -> None:
    """Set up a demo dataset, and show the main job on it."""
    from urllib.parse import quote

    from scoutline.cli.output import print_table
    from scoutline.domain.columns import heading, show
    from scoutline.scouting.demo import demo_player, name_to_type

    workspace = current_workspace()
    dataset = workspace.demo(offline=offline)
    player = dataset.find(demo_player(dataset.view))
    rows = dataset.replace(player["player_id"], top=5, max_age=25).rows
    shown = {heading(key): [show(cell, key) for cell in rows[key]] for key in _SHOWN if rows[key].count()}
    click.echo(f"\n{dataset.credit}")
    print_table(f"Successors to {player['player']} of {player['team']}, aged 25 or under", type(rows)(shown))
    click.echo(_MEANINGS)

    name, club = _quoted(name_to_type(dataset.view, player)), _quoted(player["team"])
    where = f" --dataset {dataset.name}" * (workspace.datasets().height > 1)
    say("\nNext, try:")
    for command in (
        f"replace {name} --max-age 25",
        f"project {name}",
        f"squad {club}",
        f"plan {club} --budget 20m",
    ):
        say(f"  scoutline {command}{where}")
    say("  scoutline serve --open")
    if sys.stdin.isatty() and sys.stdout.isatty() if serve is None else serve:
        from scoutline.web import server

        path = f"/d/{dataset.name}/replace?player={quote(player['player_id'])}&max_age=25"
        server.serve(workspace, open_path=path)


def _quoted(name: str) -> str:
    """Double quotes work in the shells of every system."""
    return name if name.isalnum() else f'"{name}"'
