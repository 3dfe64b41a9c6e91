"""The board: the club's targets, each in a stage and in the department's own order."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.text import fold, listed
from scoutline.scouting.answer import Answer
from scoutline.scouting.board import editing, facts, reading, stages
from scoutline.scouting.board.declared import NewTarget, StageChange, Terms
from scoutline.scouting.department.desk import Desk
from scoutline.scouting.department.register import Who, handle
from scoutline.store.department import Identity, Target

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


class Board:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk

    def __call__(self, stage: str | None = None, *, removed: bool = False) -> Answer:
        """The targets, with what has changed in the data since they were last marked as seen."""
        shown = reading.cards(self.desk, removed=removed)
        if stage:
            with self.desk.reading() as book:
                wanted = stages.named(book, stage)
            shown = [card for card in shown if card.stage == wanted]
        rows = reading.table(shown)
        changed = rows.filter(pl.col("changes").list.len() > 0).select("player", "changes")
        unlinked = [card.who.name for card in shown if not card.profile]
        notes = [f"In no dataset: {listed(unlinked, 20)}."] * bool(unlinked)
        details = {"Changed in the data": changed} if changed.height else {}
        return Answer(
            "Removed from the board" if removed else "The board", rows, tuple(notes), _HEADLINE, details
        )

    def add(self, player: str, **options: Any) -> Answer:
        """Put a man on the board. Takes the options of `scoutline board add`."""
        asked = NewTarget(player=player, **options)
        return self.enter(self.desk.who(player, asked.dataset, asked.new, asked.team), asked.into(Terms))

    def enter(self, who: Who, terms: Terms) -> Answer:
        seen = facts.facts_of(facts.today([who])[0])
        with self.desk.writing(terms.author) as book:
            target, is_new = editing.enter(book, who, seen, terms.stage)
            if not is_new:
                raise InputError(f"{who.name} is on the board already.")
            editing.apply(book, target, terms.given())
        return self._one(target, "Added")

    def edit(self, player: str, **changes: Any) -> Answer:
        """Change his stage, rank, position, owner, asking price, wage or note. An empty text clears one."""
        terms, record = Terms(**changes), self.record_of(player)
        with self.desk.writing(terms.author) as book:
            [target] = book.all(Target, player=record)
            if target.removed:
                raise InputError("He has just been removed from the board.")
            editing.apply(book, target, terms.given())
        return self._one(target, "Changed")

    def remove(self, player: str) -> Answer:
        """His reports and his history stay, and `restore` undoes it."""
        return self._set_removed(player, True)

    def restore(self, player: str) -> Answer:
        return self._set_removed(player, False)

    def link(self, player: str, to: str, dataset: str | None = None) -> Answer:
        """Say who a man is in a dataset. His reports go with him, whether he is on the board or not."""
        try:
            record = self.record_of(player)
        except NotFoundError:
            if not (record := next(iter(self.desk.who(player, dataset).records), 0)):
                raise
        data = self.desk.view_of(dataset)
        [him] = self.desk.register().in_dataset(data, [data.find(to)])
        seen = facts.facts_of(facts.today([him])[0])
        assert him.person
        with self.desk.writing() as book:
            own = book.target_of((record,))
            other = book.target_of(tuple(set(him.records) - {record}))
            if own and other and not (own.removed or other.removed):
                raise InputError(f"{him.name} is on the board already. Remove one of the two, then link.")
            # A link corrects a mistake too, so what he was taken for until now must not count any more.
            earlier = book.all(Identity, player=record)
            wrong = [each for each in earlier if each.dataset == data.name]
            is_another = any(each.person.player_id != him.person.player_id for each in wrong)
            for each in earlier if is_another else wrong:
                book.delete(each)
            book.put(Identity(record, data.name, him.person))
            book.log(record, "linked", now=f"{him.name} ({him.team or 'no club'}) in {data.name}")
            if own:
                own.seen, own.position = seen, own.position or him.person.position
                book.put(own)
        return Answer(f"Linked to {him.name} in dataset '{data.name}'.", pl.DataFrame([him.columns]))

    def seen(self, player: str | None = None) -> Answer:
        """Take note of what has changed in the data, for one target or for all. It goes into the history."""
        shown = reading.cards(self.desk, only=self.record_of(player) if player else None)
        with self.desk.writing() as book:
            for card in (card for card in shown if card.changes):
                [target] = book.all(Target, id=card.target.id)
                target.seen = facts.facts_of(card.profile)
                book.log(book.put(target).player, "change in the data", now="; ".join(card.changes))
        return Answer("Marked as seen.", reading.table(shown).select("player", "changes"))

    def history(self, player: str | None = None) -> Answer:
        """Every change to the board and the reports, the latest first."""
        records = (self.record_of(player, removed=None),) if player else None
        return Answer("History", reading.history(self.desk, records))

    def stages(self, **change: Any) -> Answer:
        """The stages. Takes `add`, or `stage` with `rename` or `remove`."""
        if (asked := StageChange(**change)).given():
            with self.desk.writing() as book:
                stages.change(book, asked)
        with self.desk.reading() as book:
            rows = [
                (stage.name, stage.outcome, len(book.all(Target, stage=stage.id, removed=False)))
                for stage in stages.in_order(book)
            ]
        return Answer("Stages", pl.DataFrame(rows, ["stage", "outcome", "targets"], orient="row"))

    def report(self, players: Sequence[str] = (), headline: str | None = None, budget: Any = None) -> "Pack":
        """The director's pack for some targets. Default: those signed, and the furthest on of the rest."""
        from scoutline.scouting.board.printing import board_pack

        records = [self.record_of(player) for player in players]
        cards = reading.cards(self.desk)
        chosen = (
            [card for card in cards if card.target.player in records] if players else reading.furthest(cards)
        )
        return board_pack(chosen, headline, budget)

    def export(self, path: str | Path) -> None:
        """As `.xlsx`, with the history on a second sheet, or as `.csv` or `.json`."""
        from scoutline.scouting.board import sheet

        sheet.save(self(), reading.history(self.desk), Path(path))

    def import_sheet(self, path: str | Path, dataset: str | None = None) -> Answer:
        """Take in a sheet of targets: all or none. A target who is here already takes its filled cells."""
        from scoutline.scouting.board import sheet

        return sheet.take_in(self.desk, path, dataset)

    def _set_removed(self, player: str, removed: bool) -> Answer:
        record = self.record_of(player, removed=not removed)
        with self.desk.writing() as book:
            [target] = book.all(Target, player=record)
            editing.set_removed(book, target, removed)
        return self._one(target, "Removed" if removed else "Put back")

    def _one(self, target: Target, done: str) -> Answer:
        rows = reading.table(reading.cards(self.desk, removed=target.removed, only=target.player))
        name = self.desk.register().players[target.player].name
        return Answer(f"{done} {name}.", rows, headline=_HEADLINE)

    def record_of(self, player: str, removed: bool | None = False) -> int:
        """The one target meant by an id or a name."""
        with self.desk.reading() as book:
            records = [target.player for target in book.all(Target) if removed in (None, target.removed)]
        if by_handle := [record for record in records if handle(record) == player]:
            return by_handle[0]
        register, typed = self.desk.register(), fold(player).split()
        people = register.located(records, self.desk.views())

        def names(record: int) -> list[list[str]]:
            person = people[record].person
            known = [register.players[record].name, *([person.player, person.full_name] if person else [])]
            return [fold(name).split() for name in known if name]

        fits = (
            [record for record in records if people[record].columns["player_id"] == player],
            [record for record in records if typed in names(record)],
            [record for record in records if typed and any(set(typed) <= set(n) for n in names(record))],
        )
        found = next(filter(None, fits), [])
        if len(found) > 1:
            who = [f"{people[r].name} of {people[r].team or 'no club'} ({handle(r)})" for r in found]
            raise InputError(f"'{player}' fits several targets: {listed(who)}. Give one of these ids.")
        if not found:
            raise NotFoundError(f"'{player}' is not {'among the removed' if removed else 'on the board'}.")
        return found[0]
