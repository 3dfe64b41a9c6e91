"""The stages that targets move through."""

from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed, one_line
from scoutline.scouting.board.declared import StageChange
from scoutline.store.department import Book, Stage, Target


def in_order(book: Book) -> list[Stage]:
    return sorted(book.all(Stage), key=lambda stage: (stage.outcome != "open", stage.place))


def find(book: Book, name: str) -> Stage | None:
    return next((s for s in book.all(Stage) if s.name.casefold() == one_line(name).casefold()), None)


def named(book: Book, name: str) -> Stage:
    if not (stage := find(book, name)):
        known = listed([stage.name for stage in in_order(book)], 20)
        raise NotFoundError(f"There is no stage '{name}'. The stages are {known}.")
    return stage


def add(book: Book, name: str) -> Stage:
    stage = book.put(Stage(_free(book, name), "open", 1 + max(stage.place for stage in book.all(Stage))))
    book.log(None, "stage added", now=stage.name)
    return stage


def change(book: Book, asked: StageChange) -> None:
    if asked.add:
        add(book, asked.add)
    if bool(asked.stage) != bool(asked.rename or asked.remove):
        raise InputError(Notice("option", "{option:stage} goes with {option:rename} or {option:remove}."))
    if not asked.stage:
        return
    stage = named(book, asked.stage)
    if asked.remove:
        _remove(book, stage)
    elif asked.rename and asked.rename != stage.name:
        was, stage.name = stage.name, _free(book, asked.rename, stage)
        book.log(None, "stage renamed", was, book.put(stage).name)


def _remove(book: Book, stage: Stage) -> None:
    others = [other for other in in_order(book) if other.outcome == stage.outcome and other.id != stage.id]
    if not others:
        raise InputError(f"The board needs the stage '{stage.name}'. You can rename it.")
    if book.all(Target, stage=stage.id, removed=False):
        raise InputError(f"Move the targets out of '{stage.name}' first.")
    for target in book.all(Target, stage=stage.id):
        target.stage = others[0].id
        book.put(target)
    book.delete(stage)
    book.log(None, "stage removed", stage.name)


def _free(book: Book, typed: str, own: Stage | None = None) -> str:
    if not 0 < len(name := one_line(typed)) <= 40:
        raise InputError("A stage needs a name of up to 40 characters.")
    if (taken := find(book, name)) and taken != own:
        raise InputError(f"There is already a stage '{taken.name}'.")
    return name
