"""Questions about prices."""

from pathlib import Path

from scoutline.scouting.options import Pairs, Paths, Texts, argument, option
from scoutline.scouting.question import Question, season_option


class Link(Question):
    """Attach market values, contracts and transfers, or a second source's numbers.

    PATHS can be Transfermarkt's tables of players, valuations and transfers, your own sheet of values, wages
    and contracts, this command's output with corrected ids, or a table of other measures, such as physical
    data. With no PATHS, it lists the links as they are.
    """

    name = command = "link"
    topic, example = "data", "link prices.xlsx"
    answered_by = "links.link"

    paths: Paths = argument("Files or folders with prices or measures.", default=(), changes=True)
    set: Pairs = option({}, "Link him to this Transfermarkt id.", metavar="PLAYER ID", changes=True)
    unlink: Texts = option((), "Link him to nobody.", metavar="PLAYER", changes=True)
    season: str | None = season_option(
        "The season that your own sheet is for. Default: the dataset's latest."
    )
    transfers: bool = option(False, "List the linked transfers, newest first.")
    clear: bool = option(False, "First forget all prices, transfers, measures and corrections.", changes=True)
    mapping: Path | None = option(None, "A mapping file that says what a table's measures are.")
    encoding: str | None = option(None, "The encoding of text files that are not UTF-8, such as cp1250.")
