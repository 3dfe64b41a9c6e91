"""A player's place in a pack that sets him against nobody, such as the board's or a plan's."""

from typing import Any

from scoutline.data.view import View
from scoutline.scouting.pack.people import Candidate
from scoutline.scouting.players.percentiles import percentile_tables
from scoutline.scouting.reports.dossiers import Dossier


def on_his_own(data: View | None, player: dict[str, Any], dossier: Dossier) -> Candidate:
    """With nobody to be set against, his percentiles are among his own peers."""
    if data is None:
        return Candidate(player, dossier)
    [percentiles], peers = percentile_tables(data, [data.row_of(player)])
    return Candidate(player | {"peers": peers}, dossier, data, percentiles)
