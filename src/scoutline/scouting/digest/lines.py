"""One line of a digest, and the order in which lines are read."""

from collections import Counter
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

# The most important first, each with its label.
KINDS = {
    "yours": "Yours",
    "unavailable": "Not available",
    "club": "New club",
    "contract": "Contract",
    "unseen": "Not in the data",
    "own departure": "Has left us",
    "own renewal": "New terms",
    "rising": "Rising",
    "entered": "Into a list",
    "left": "Out of a list",
    "level": "Level",
    "own contract": "Our contract",
    "disagreement": "Views differ",
    "value": "Value",
    "unscouted": "Not scouted",
    "minutes": "Minutes",
}
SCREEN = 12  # Lines.
_OF_A_KIND = 3


@dataclass(frozen=True)
class Line:
    kind: str
    who: dict[str, Any]  # player_id, player, team and dataset.
    news: str
    action: str
    link: str  # Where the web app offers that action.
    key: str = ""  # For news that stays true for weeks, so that it is told once.
    is_slight: bool = False  # It never takes a place on the first screen from other news.
    is_yours: bool = False  # It is about a target that the reader owns.

    def row(self) -> dict[str, Any]:
        return {"kind": self.kind, **self.who, "news": self.news, "action": self.action, "link": self.link}


def in_order(lines: list[Line]) -> list[Line]:
    """The reader's own targets come first. Then the first screen takes turns between the kinds of news."""
    lines, counts = sorted(lines, key=lambda line: list(KINDS).index(line.kind)), Counter[str]()
    yours, lines = [line for line in lines if line.is_yours], [line for line in lines if not line.is_yours]
    turns = []
    for line in lines:
        turns.append((line.is_slight, counts[line.kind] // _OF_A_KIND))
        counts[line.kind] += not line.is_slight
    first = set(sorted(range(len(lines)), key=turns.__getitem__)[: max(SCREEN - len(yours), 0)])
    return yours + [
        lines[n] for n in sorted(range(len(lines)), key=lambda n: (n not in first, lines[n].is_slight))
    ]


def link(*parts: str, **query: str | None) -> str:
    given = urlencode({name: value for name, value in query.items() if value}, safe=":")
    return "/" + "/".join(quote(part, safe="") for part in parts) + f"?{given}" * bool(given)


def his_page(who: dict[str, Any]) -> str:
    return link("d", who["dataset"], "player", player=who["player_id"])
