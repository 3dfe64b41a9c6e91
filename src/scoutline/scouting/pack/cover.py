"""The first page: whom the club recommends, what its scouts say, and what it all costs."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten
from typing import Any

from scoutline.domain.columns import UNKNOWN, heading
from scoutline.domain.text import format_money, listed
from scoutline.scouting.pack.people import Candidate, money, signature
from scoutline.scouting.reports.views import disagreements, summary
from scoutline.store.department import Report

_WEEKS = 52
_ROOM_FOR_QUOTES = 900  # In characters, shared among the players.
_FIGURES = ("age", "level", "projected_level", "potential", "chance", "points_gain")
_COLUMNS = ("For", *map(heading, ("player", *_FIGURES, "cost", "wage")), "Scouts")


@dataclass(frozen=True)
class Choice:
    """A man whom the club would sign."""

    place: str  # The position or the list that he is for.
    man: Candidate
    given_fee: tuple[float, str] | None = None  # With what kind of figure it is.

    @property
    def is_signed(self) -> bool:
        return bool((target := self.man.dossier.target) and target.outcome == "signed")

    @property
    def fee(self) -> tuple[float | None, str]:
        target = self.man.dossier.target
        if self.given_fee:
            return self.given_fee
        if target and target.asking_price is not None:
            price = "loan fee" if target.kind == "loan" else "fee" if self.is_signed else "price"
            return target.asking_price, f"{'agreed' if self.is_signed else 'asking'} {price}"
        if deal := self.man.deal:
            return deal["fee"], {"transfer": "estimated fee", "free": "check his contract", "loan": "loan"}[
                deal["kind"]
            ]
        return None, ""


def cover(choices: Sequence[Choice], headline: str | None, budget: float | None) -> dict[str, Any]:
    names = [choice.man.name for choice in choices]
    # A man who is wanted for two positions is bought once.
    once = list({(c.man.figures.get("player_id"), c.man.name): c for c in choices}.values())
    fees, wages = [choice.fee[0] for choice in once], [choice.man.wage for choice in once]
    total, weekly = (sum(filter(None, amounts)) for amounts in (fees, wages))
    totals, caveats = [], []
    if once:
        at_least = "Total fees" + ", at least" * (None in fees)
        totals.append((at_least, "Unknown" if fees.count(None) == len(fees) else money(total)))
    if spent := sum(choice.fee[0] or 0 for choice in once if choice.is_signed):
        totals.append(("Of that, already spent", money(spent)))
    if budget is not None:
        left = budget - total
        totals.append(("Budget", format_money(budget)))
        label = "Over budget by" if left < 0 else "Left, at most" if None in fees else "Left"
        totals.append((label, format_money(abs(left))))
    if weekly:
        totals.append(("Wages a year" + ", at least" * (None in wages), format_money(_WEEKS * weekly)))
    if unpriced := [choice.man.name for choice in once if choice.fee[0] is None]:
        caveats.append(f"The total leaves out {listed(unpriced, 20)}, for whom no price is known.")
    caveats += [f"{c.man.name} is {c.man.dossier.unavailable}." for c in once if c.man.dossier.unavailable]
    return {
        "headline": headline or (f"Recommended: {listed(list(dict.fromkeys(names)), 6)}." if names else ""),
        "objections": [choice.man.objection for choice in once if choice.man.objection],
        "choices": without_empty_columns([_COLUMNS, *map(_row, choices)]) if choices else [],
        "totals": totals,
        "is_over": budget is not None and total > budget,
        "caveats": caveats + [f"{c.man.name}: {c.man.added}" for c in once if c.man.added],
        "quotes": [quote for choice in once for quote in _quotes(choice.man, len(once))],
    }


def without_empty_columns(table: Sequence[Sequence[str]]) -> list[list[str]]:
    filled = [n for n in range(len(table[0])) if any(row[n] != UNKNOWN for row in table[1:])]
    return [[row[n] for n in filled] for row in table]


def _row(choice: Choice) -> tuple[str, ...]:
    player, (fee, basis) = choice.man.figures, choice.fee
    return (
        choice.place or UNKNOWN,
        f"{choice.man.name}\n{player['team'] or 'No club'}",
        *map(choice.man.shown, _FIGURES),
        "Unknown" if fee is None else f"{money(fee)}\n{basis}".strip(),
        money(choice.man.wage),
        summary(choice.man.dossier.reports).replace(": ", "\n") or "No report yet",
    )


def _quotes(man: Candidate, players: int) -> list[tuple[str, str]]:
    """The start of each scout's latest report. The whole of it is on his own page."""
    latest: dict[str | None, Report] = {}
    for report in man.dossier.reports:
        latest.setdefault(report.author, report)
    shown = list(latest.values())[: max(1, 4 // players)]
    room = max(120, _ROOM_FOR_QUOTES // (players * len(shown) or 1))
    quotes = [(f"On {man.name}: {signature(r)}", _start(r.text or "", room)) for r in shown]
    return quotes + [(f"On {man.name}", words) for words in disagreements(man.dossier.reports, man.figures)]


def _start(text: str, room: int) -> str:
    """Chinese and Japanese have no spaces to cut at."""
    start = shorten(text, room, placeholder="…")
    return start if len(start) > room / 2 or len(text) <= room else text[: room // 2] + "…"
