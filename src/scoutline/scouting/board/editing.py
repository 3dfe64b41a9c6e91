"""Changes to one target, inside a transaction. Each goes into the history."""

from collections.abc import Mapping
from typing import Any

from scoutline.domain.errors import InputError
from scoutline.domain.text import exact_money, fold, one_line, printable
from scoutline.readers.tables.money import parse_money
from scoutline.scouting.board import stages
from scoutline.scouting.department.register import Who, enrol
from scoutline.store.department import Book, Facts, Stage, Target

_MOST_CHARACTERS = {"position": 40, "owner": 80, "note": 5000}
AMOUNTS = ("asking_price", "wage")


def enter(book: Book, who: Who, seen: Facts | None, stage: str | None) -> tuple[Target, bool]:
    """His place on the board, and whether he is new to it. A man who was removed comes back as he was."""
    record = enrol(book, who)
    if target := book.target_of((record, *who.records)):
        was_removed = target.removed
        set_removed(book, target, False)
        return target, was_removed
    first = stages.named(book, stage) if stage else stages.in_order(book)[0]
    position = who.person.position if who.person else None
    target = book.put(Target(record, first.id, _last_place(book, first.id), position, seen=seen))
    book.log(record, "added", now=first.name)
    return target, True


def set_removed(book: Book, target: Target, removed: bool) -> None:
    if target.removed != removed:
        target.removed = removed
        book.log(book.put(target).player, "removed" if removed else "put back")


def apply(book: Book, target: Target, terms: Mapping[str, Any]) -> None:
    """Only what is given changes, so two people can work on one target. An empty text clears a field."""
    for name in (name for name in (*_MOST_CHARACTERS, *AMOUNTS) if name in terms):
        was, now = getattr(target, name), _value(name, terms[name])
        if was != now:
            setattr(target, name, now)
            book.log(target.player, name.replace("_", " "), _in_words(was), _in_words(now))
    if terms.get("stage") and (stage := stages.named(book, terms["stage"])).id != target.stage:
        book.log(target.player, "stage", book.all(Stage, id=target.stage)[0].name, stage.name)
        target.stage, target.place = stage.id, _last_place(book, stage.id)
    book.put(target)
    if terms.get("rank"):
        _rank(book, target, terms["rank"])


def _rank(book: Book, target: Target, rank: int) -> None:
    everyone = sorted(book.all(Target, stage=target.stage), key=lambda other: (other.place, other.id))
    shown = [other for other in everyone if not other.removed]
    was, now = shown.index(target) + 1, min(rank, len(shown))
    if was != now:
        # The removed keep their places among the others, for when they are put back.
        everyone.remove(target)
        everyone.insert(everyone.index(shown[now - 1]) + (now > was), target)
        for place, each in enumerate(everyone, 1):
            if each.place != place:
                each.place = place
                book.put(each)
        book.log(target.player, "rank", str(was), str(now))


def _last_place(book: Book, stage: int) -> float:
    return 1 + max((target.place for target in book.all(Target, stage=stage)), default=0)


def _value(name: str, typed: str) -> str | float | None:
    if not typed.strip():
        return None
    if name in AMOUNTS:
        return 0.0 if fold(typed) in ("free", "free transfer") else parse_money(one_line(typed))
    if len(typed) > _MOST_CHARACTERS[name]:
        raise InputError(f"The {name} holds at most {_MOST_CHARACTERS[name]:,} characters.")
    return printable(typed).strip() if name == "note" else one_line(typed)


def _in_words(value: str | float | None) -> str | None:
    return exact_money(value) if isinstance(value, float) else value
