"""The board: the club's targets, each in a stage and in the department's own order."""

from typing import TYPE_CHECKING

import polars as pl
from msgspec.structs import asdict

from scoutline.domain.errors import InputError
from scoutline.domain.text import listed
from scoutline.readers.tables.money import parse_money
from scoutline.scouting.answer import Answer
from scoutline.scouting.board import actions, editing, facts, reading, stages
from scoutline.scouting.department.acting import Department
from scoutline.scouting.department.players import player_meant
from scoutline.scouting.reports.dossiers import left_out_as_unavailable, target_of
from scoutline.store.department import Target

if TYPE_CHECKING:
    from scoutline.scouting.pack.document import Pack

_HEADLINE = (
    "stage",
    "rank",
    "player",
    "team",
    "position",
    "level",
    "owner",
    "asking_price",
    "wage",
    "scouts",
)


def show(department: Department, asked: actions.ShowBoard) -> Answer:
    shown = reading.cards(department, removed=asked.removed)
    if asked.stage:
        with department.reading() as records:
            wanted = stages.named(records, asked.stage)
        shown = [card for card in shown if card.stage == wanted]
    rows = reading.table(shown)
    changed = rows.filter(pl.col("changes").list.len() > 0).select("player", "changes")
    unlinked = [card.who.name for card in shown if not card.profile]
    notes = [f"In no dataset: {listed(unlinked, 20)}."] * bool(unlinked)
    details = {"Changed in the data": changed} if changed.height else {}
    headline = _HEADLINE + ("availability",) * bool(rows["availability"].count())
    return Answer(
        "Removed from the board" if asked.removed else "The board", rows, tuple(notes), headline, details
    )


def add(department: Department, asked: actions.AddTarget) -> Answer:
    """A man who was removed comes back as he was, and a new note is added to his old one."""
    who = player_meant(department, asked.player, asked.dataset, asked.team, asked.new)
    seen = facts.facts_of(facts.today([who])[0])
    with department.change(asked) as records:
        fields = {name: value for name, value in editing.stored(records, asked.given(), {}).items() if value}
        target = target_of(records, who.records) or editing.enter(records, who, seen, fields.get("stage"))
        if not (target.removed or records.written):
            raise InputError(f"{who.name} is on the board already.")
        target = editing.update(records, target, asdict(target) | {"note": None}, removed=False, **fields)
        if asked.rank:
            editing.move_to(records, target, asked.rank)
    return _one(department, target, "Added")


def edit(department: Department, asked: actions.EditTarget) -> Answer:
    player = reading.find_target(department, asked.player)
    with department.change(asked) as records:
        if not (held := target_of(records, [player])) or held.removed:
            raise InputError("He has just been removed from the board.")
        base, past = records.base(held), records.as_of(asked.version)
        target = editing.update(
            records, held, base, **editing.stored(records, asked.edits(actions.Terms), base)
        )
        if asked.rank and asked.rank != (past and editing.ranks(past).get(held.id)):
            editing.move_to(records, target, asked.rank, base if target.stage == held.stage else None)
    return _one(department, target, "Changed")


def set_removed(department: Department, asked: actions.RemoveTarget | actions.RestoreTarget) -> Answer:
    removed = isinstance(asked, actions.RemoveTarget)
    player = reading.find_target(department, asked.player, not removed)
    with department.change(asked) as records:
        target = records.set(records.all(Target, player)[0], removed=removed)
    return _one(department, target, "Removed" if removed else "Put back")


def seen(department: Department, asked: actions.MarkSeen) -> Answer:
    shown = reading.cards(
        department, only=reading.find_target(department, asked.player) if asked.player else None
    )
    with department.change(asked) as records:
        for card in (card for card in shown if card.changes):
            records.set(card.target, seen=facts.facts_of(card.profile))
            records.log(card.target, "change in the data", now="; ".join(card.changes))
    return Answer("Marked as seen.", reading.table(shown).select("player", "changes"))


def pack(department: Department, asked: actions.BoardPack) -> "Pack":
    from scoutline.scouting.pack.cover import Choice
    from scoutline.scouting.pack.document import Pack
    from scoutline.scouting.pack.signings import on_his_own

    wanted, cards = (
        [reading.find_target(department, player) for player in asked.players],
        reading.cards(department),
    )
    choices = []
    for card in [card for card in cards if card.target.player in wanted] or reading.furthest(cards):
        figures = card.who.columns | card.profile
        place = f"{card.target.position or ''}\n{card.stage.name}".strip()
        choices.append(Choice(place, on_his_own(card.who.data, figures, card.dossier)))
    if not choices:
        raise InputError("There is no target for a pack. Put one on the board, or choose one.")
    budget = parse_money(asked.budget) if asked.budget else None
    passed_over = [] if wanted else [card for card in cards if card.stage.outcome == "open"]
    notes = left_out_as_unavailable(
        [(c.who.name, c.dossier.unavailable) for c in passed_over if c.dossier.unavailable]
    )
    return Pack("Targets for the window", choices, headline=asked.headline, budget=budget, notes=notes)


def _one(department: Department, target: Target, done: str) -> Answer:
    rows = reading.table(reading.cards(department, removed=target.removed, only=target.player))
    return Answer(f"{done} {next(iter(rows['player']), 'him')}.", rows, headline=_HEADLINE)
