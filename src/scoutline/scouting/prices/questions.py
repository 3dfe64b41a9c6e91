"""Questions about prices."""

from scoutline.scouting.options import Pairs, Paths, Texts, argument, option
from scoutline.scouting.question import Question, season_option


class Link(Question):
    """Attach market values and contracts.

    PATHS are Transfermarkt's players and player_valuations tables, your own sheet of values, wages and
    contracts, or this command's output with corrected ids. With none, it lists the links as they are.
    """

    name = command = "link"
    answered_by = "links.link"

    paths: Paths = argument("Files or folders with prices.", default=(), changes=True)
    set: Pairs = option({}, "Link him to this Transfermarkt id.", metavar="PLAYER ID", changes=True)
    unlink: Texts = option((), "Link him to nobody.", metavar="PLAYER", changes=True)
    season: str | None = season_option(
        "The season that your own sheet's prices are for. Default: the dataset's latest."
    )
    clear: bool = option(False, "First forget all prices, links and corrections.", changes=True)
