"""Prices and contracts."""

from pathlib import Path
from typing import Any

import click

import scoutline
from scoutline.cli.app import app, on_dataset, prints_rows


@app.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--set", "pairs", nargs=2, multiple=True, metavar="PLAYER ID", help="Link him to this Transfermarkt id."
)
@click.option("--unlink", multiple=True, metavar="PLAYER", help="Link him to nobody.")
@click.option(
    "--season", help="The season that your own sheet's prices are for. Default: the dataset's latest."
)
@click.option("--clear", is_flag=True, help="First forget all prices, links and corrections.")
@prints_rows()
@on_dataset
def link(
    data: "scoutline.Dataset", paths: tuple[Path, ...], pairs: tuple[tuple[str, str], ...], **options: Any
) -> Any:
    """Attach market values and contracts.

    PATHS are Transfermarkt's players and player_valuations tables, your own sheet of values, wages and
    contracts, or this command's output with corrected ids. With none, it lists the links as they are.
    """
    return data.link(paths, set=dict(pairs), **options)
