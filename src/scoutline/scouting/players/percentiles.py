"""Where some players stand among their peers, as tables and as a radar."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from scoutline.data.view import View
from scoutline.profiles.highlights import highlights
from scoutline.profiles.percentiles import peers_of, percentile_table
from scoutline.scouting.players.browsing import labelled

if TYPE_CHECKING:
    from scoutline.charts.players import Radar


def percentile_tables(
    data: View, rows: Sequence[int], pool: str | None = None
) -> tuple[list[pl.DataFrame], str]:
    """Each profile's metrics and percentiles, all among the first one's peers, and who those are."""
    profiles = [data.full_profiles.row(int(row), named=True) for row in rows]
    peers, who = peers_of(data.full_profiles, profiles[0], pool)
    metrics = data.catalogue.known_in(peers.columns)
    return [percentile_table(profile, peers, metrics) for profile in profiles], who


def radar(data: View, rows: Sequence[int], tables: Sequence[pl.DataFrame], title: str = "") -> "Radar":
    """From the `percentile_tables` of those profiles."""
    from scoutline.charts.players import Radar

    profiles = [data.profiles.row(int(row), named=True) for row in rows]
    keys = highlights(profiles[0]["position"], tables[0].drop_nulls("percentile")["metric"].to_list())
    percentiles = {}
    for profile, table in zip(profiles, tables, strict=True):
        ranks = dict(table.select("metric", "percentile").iter_rows())
        percentiles[labelled(profile)] = [ranks.get(key) for key in keys]
    return Radar(title, [data.catalogue[key].label for key in keys], dict(percentiles))
