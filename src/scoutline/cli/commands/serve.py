"""The web app."""

from typing import Any

import click

from scoutline.cli.app import app, current_workspace, workspace_option


@app.command(topic="start", example="serve --open")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8750, show_default=True, help="0 takes any free one."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="Any other needs accounts or --token.")
@click.option("--token", envvar="SCOUTLINE_TOKEN", show_envvar=True, help="What visitors must sign in with.")
@click.option(
    "--proxy", metavar="ADDRESS", help="The IP address of your HTTPS proxy, which says who each visitor is."
)
@click.option("--open", "show", is_flag=True, help="Open it in the browser.")
@workspace_option
def serve(show: bool, **options: Any) -> None:
    """Run the web app and its JSON API."""
    from scoutline.web import server

    server.serve(current_workspace(), open_path="/" if show else None, announce=click.echo, **options)
