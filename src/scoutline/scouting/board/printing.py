"""The pack for some of the board's targets."""

from typing import Any

from scoutline.domain.errors import InputError
from scoutline.readers.tables.money import parse_money
from scoutline.scouting.board.reading import Card
from scoutline.scouting.pack.cover import Choice
from scoutline.scouting.pack.document import Pack
from scoutline.scouting.pack.signings import on_his_own


def board_pack(cards: list[Card], headline: str | None, budget: Any) -> Pack:
    if not cards:
        raise InputError("There is no target for a pack. Put one on the board, or choose one.")
    choices = []
    for card in cards:
        his = card.who.columns | card.profile | {"note": card.target.note}
        place = f"{card.target.position or ''}\n{card.stage.name}".strip()
        choices.append(Choice(place, on_his_own(card.who.data, his, card.dossier)))
    most = None if budget in (None, "") else parse_money(budget)
    return Pack("Targets for the window", choices, headline=headline, budget=most)
