"""A pack for some signings under one budget, such as the board's or a plan's."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from scoutline.data.players import find_player
from scoutline.data.view import View
from scoutline.scouting.pack.cover import Choice
from scoutline.scouting.pack.document import Pack
from scoutline.scouting.pack.people import Man
from scoutline.scouting.players.percentiles import percentile_tables
from scoutline.scouting.reports.dossiers import Dossier, dossiers


def signings_pack(
    data: View,
    title: str,
    rows: pl.DataFrame,
    *,
    headline: str | None = None,
    budget: float | None = None,
    sales: float = 0,
    notes: Sequence[str] = (),
) -> Pack:
    """
    `rows` has `player_id`, `position` and `cost`. It may have `season`, `wage`, `cost_basis`, `why`,
    `projected_level` and `chance`.
    """
    signings = rows.to_dicts()
    profiles = [find_player(data, row["player_id"], row.get("season")) for row in signings]
    choices = []
    for row, profile, dossier in zip(signings, profiles, dossiers(data, profiles), strict=True):
        more = {key: row[key] for key in ("team", "wage", "why", "projected_level", "chance") if row.get(key)}
        fee = None if row["cost"] is None else (row["cost"], row.get("cost_basis") or "")
        choices.append(Choice(row["position"], on_his_own(data, profile | more, dossier), fee))
    return Pack(title, choices, headline=headline, budget=budget, sales=sales, notes=notes)


def on_his_own(data: View | None, his: dict[str, Any], dossier: Dossier) -> Man:
    """With nobody to be set against, his percentiles are among his own peers."""
    if data is None:
        return Man(his, dossier)
    [percentiles], peers = percentile_tables(data, [data.row_of(his)])
    return Man(his | {"peers": peers}, dossier, data, percentiles)
