"""The stages that targets move through."""

import polars as pl

from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed, lookup, one_line
from scoutline.scouting.answer import Answer
from scoutline.scouting.board.actions import Stages
from scoutline.scouting.department.acting import Department
from scoutline.store.department import Stage, Target
from scoutline.store.versions import Transaction


def in_order(records: Transaction) -> list[Stage]:
    return sorted(records.all(Stage), key=lambda stage: (stage.outcome != "open", stage.place))


def find(records: Transaction, name: str) -> Stage | None:
    """By the name that the writer saw, even if it has been renamed since."""
    seen = (records.as_of(records.based_on) or records).find(Stage, key=lookup(name))
    return (seen and records.find(Stage, id=seen.id)) or records.find(Stage, key=lookup(name))


def named(records: Transaction, name: str) -> Stage:
    if not (stage := find(records, name)):
        known = listed([stage.name for stage in in_order(records)], 20)
        raise NotFoundError(f"There is no stage '{name}'. The stages are {known}.")
    return stage


def add(records: Transaction, name: str) -> Stage:
    return records.add(Stage(_checked(name), "open", 1 + max(stage.place for stage in records.all(Stage))))


def stages(department: Department, asked: Stages) -> Answer:
    if bool(asked.stage) != bool(asked.rename or asked.remove):
        raise InputError(Notice("option", "{option:stage} goes with {option:rename} or {option:remove}."))
    with department.change(asked) if asked.add or asked.stage else department.reading() as records:
        if asked.add:
            add(records, asked.add)
        if asked.stage and asked.remove:
            _remove(records, named(records, asked.stage))
        elif asked.stage:
            records.update(named(records, asked.stage), name=_checked(asked.rename or ""))
        held = [target.stage for target in records.all(Target) if not target.removed]
        rows = [(stage.name, stage.outcome, held.count(stage.id)) for stage in in_order(records)]
    return Answer("Stages", pl.DataFrame(rows, ["stage", "outcome", "targets"], orient="row"))


def _remove(records: Transaction, stage: Stage) -> None:
    others = [other for other in in_order(records) if other.outcome == stage.outcome and other != stage]
    if not others:
        raise InputError(f"The board needs the stage '{stage.name}'. You can rename it.")
    for target in (target for target in records.all(Target) if target.stage == stage.id):
        if not target.removed:
            raise InputError(f"Move the targets out of '{stage.name}' first.")
        records.set(target, stage=others[0].id)
    records.delete(stage)


def _checked(typed: str) -> str:
    if not 0 < len(name := one_line(typed)) <= 40:
        raise InputError("A stage needs a name of up to 40 characters.")
    return name
