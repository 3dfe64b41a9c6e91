"""The first run."""

import sys
from typing import TYPE_CHECKING

import click

from scoutline.cli.app import app, current_workspace, workspace_option
from scoutline.cli.terminal import say

if TYPE_CHECKING:
    from scoutline import Workspace

_LIST = "Demo"
_SHOWN = ("player", "team", "age", "estimated_value", "similarity", "level", "potential")
_MEANINGS = """\
Style:     how alike the two play. 100 is the same, and 50 a usual pair.
Level:     how good he is, from 0 to 100. A regular in a big league is about 68.
Potential: the best level to expect of him."""


@app.command(topic="start", example="demo --offline\ndemo --next-week")
@click.option("--offline", is_flag=True, help="Download nothing, and use a made-up world.")
@click.option("--next-week", is_flag=True, help="Play the made-up world's last round, and show the digest.")
@click.option(
    "--serve/--no-serve", default=None, help="End in the web app. Default: when run from a terminal."
)
@workspace_option
def demo(offline: bool, next_week: bool, serve: bool | None) -> None:
    """Set up a demo dataset, and show the main job on it."""
    workspace = current_workspace()
    path = _next_week(workspace) if next_week else _main_job(workspace, offline)
    if sys.stdin.isatty() and sys.stdout.isatty() if serve is None else serve:
        from scoutline.web import server

        server.serve(workspace, open_path=path)


def _main_job(workspace: "Workspace", offline: bool) -> str:
    """Gives the page that shows the same."""
    from urllib.parse import quote

    from scoutline.cli.output import print_table
    from scoutline.domain.columns import heading, show
    from scoutline.scouting.demo import MADE_UP, demo_player, name_to_type

    dataset = workspace.demo(offline=offline)
    player = dataset.find(demo_player(dataset.view))
    rows = dataset.replace(player["player_id"], top=5, max_age=25).rows
    shown = {heading(key): [show(cell, key) for cell in rows[key]] for key in _SHOWN if rows[key].count()}
    click.echo(f"\n{dataset.credit}")
    print_table(f"Successors to {player['player']} of {player['team']}, aged 25 or under", type(rows)(shown))
    click.echo(_MEANINGS)

    name, club = _quoted(name_to_type(dataset.view, player)), _quoted(player["team"])
    successor = _quoted(name_to_type(dataset.view, rows.row(0, named=True)))
    where = f" --dataset {dataset.name}" * (workspace.datasets().height > 1)
    say("\nNext, try:")
    for command in (
        f"replace {name} --max-age 25",
        "ratings --method potential --max-age 21",
        f"deal {successor} --for {club}",
        f"squad {club}",
        f"plan {club} --budget 20m",
    ):
        say(f"  scoutline {command}{where}")
    if dataset.name == MADE_UP:
        say("  scoutline demo --next-week")
    say("  scoutline serve --open")
    return f"/d/{dataset.name}/replace?player={quote(player['player_id'])}&max_age=25"


def _next_week(workspace: "Workspace") -> str:
    from scoutline.cli.output import show
    from scoutline.scouting.demo import demo_player, has_a_week_to_come

    dataset = workspace.demo(offline=True)
    # The digest needs something to follow. A user's own records are never added to.
    is_new = workspace.shortlists().is_empty() and workspace.board().rows.is_empty()
    if is_new and has_a_week_to_come(dataset.view):
        saved = workspace.shortlists.save(_LIST, demo_player(dataset.view), max_age=25, dataset=dataset.name)
        for player_id in saved.rows["player_id"][:2]:
            workspace.board.add(player_id, dataset=dataset.name)
        say(f"Saved the shortlist '{_LIST}', and put its first two players on the board.")
    click.echo(f"\n{workspace.demo(next_week=True).credit}")
    show(workspace.digest(), "table", None, None)
    return "/digest"


def _quoted(name: str) -> str:
    """Double quotes work in the shells of every system."""
    return name if name.isalnum() else f'"{name}"'
