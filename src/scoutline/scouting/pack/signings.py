"""A player's place in a pack that sets him against nobody, such as the board's or a plan's."""

from typing import Any

from scoutline.data.view import View
from scoutline.scouting.pack.people import Man
from scoutline.scouting.players.percentiles import percentile_tables
from scoutline.scouting.reports.dossiers import Dossier


def on_his_own(data: View | None, his: dict[str, Any], dossier: Dossier) -> Man:
    """With nobody to be set against, his percentiles are among his own peers."""
    if data is None:
        return Man(his, dossier)
    [percentiles], peers = percentile_tables(data, [data.row_of(his)])
    return Man(his | {"peers": peers}, dossier, data, percentiles)
