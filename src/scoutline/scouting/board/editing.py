"""Changes to one target, inside a transaction."""

from collections.abc import Mapping
from typing import Any

from scoutline.domain.text import printable
from scoutline.scouting.board import stages
from scoutline.scouting.department.players import Who, record_for
from scoutline.scouting.department.typed import amount_of, text_of
from scoutline.store.department import Facts, Target
from scoutline.store.versions import Transaction


def enter(records: Transaction, who: Who, seen: Facts | None, stage: int | None) -> Target:
    stage, position = stage or stages.in_order(records)[0].id, who.person.position if who.person else None
    player = record_for(records, who)
    held = records.find(Target, key=str(player))
    return held or records.add(Target(player, stage, _last_place(records), position, seen=seen))


def stored(records: Transaction, terms: Mapping[str, Any], shown: Mapping[str, Any]) -> dict[str, Any]:
    """Typed terms as a target's fields. `shown` is the target as the form had it."""
    note = printable(terms.get("note") or "").strip() or None
    fields = {
        "position": text_of(terms.get("position"), "position", 40, lines=False),
        "owner": text_of(terms.get("owner"), "owner", 80, lines=False),
        "asking_price": amount_of(terms.get("asking_price"), "fee", shown.get("asking_price")),
        "wage": amount_of(terms.get("wage"), "wage", shown.get("wage")),
        "note": note if note == shown.get("note") else text_of(note, "note", 5000),
        **{name: terms.get(name) for name in ("kind", "years", "agent_share")},
    }
    stage = {"stage": stages.named(records, terms["stage"]).id} if terms.get("stage") else {}
    return {name: value for name, value in fields.items() if name in terms} | stage


def update(records: Transaction, target: Target, base: Mapping[str, Any], **fields: Any) -> Target:
    """A target who comes into another stage is its last."""
    changed = records.update(target, base, **fields)
    return changed if changed.stage == target.stage else records.set(changed, place=_last_place(records))


def ranks(records: Transaction) -> dict[int, int]:
    """Of each target within his stage, by the target's id."""
    counted: dict[int, int] = {}
    found = {}
    for target in _in_order(records):
        found[target.id] = counted[target.stage] = counted.get(target.stage, 0) + 1
    return found


def move_to(records: Transaction, target: Target, rank: int, base: Mapping[str, Any] | None = None) -> None:
    """He goes between two others, who do not change. So two people can reorder a stage at once."""
    shown = [other for other in _in_order(records) if other.stage == target.stage]
    others = [other for other in shown if other.id != target.id]
    was, now = [other.id for other in shown].index(target.id) + 1, min(rank, len(shown))
    if was == now:
        return
    places = [others[0].place - 2, *(other.place for other in others), others[-1].place + 2]
    if (place := (places[now - 1] + places[now]) / 2) in places:  # The gap has been halved too often.
        for number, other in enumerate(shown):
            records.set(other, place=number)
        move_to(records, target, rank)
        return
    records.update(target, base, place=place) if base else records.set(target, place=place)
    records.log(target, "rank", str(was), str(now))


def _in_order(records: Transaction) -> list[Target]:
    return sorted((t for t in records.all(Target) if not t.removed), key=lambda target: target.place)


def _last_place(records: Transaction) -> float:
    return float(1 + records.most(Target, "place"))
