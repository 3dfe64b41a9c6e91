"""Commands and their options, made from the questions' declarations."""

from collections.abc import Callable, Collection
from dataclasses import replace
from inspect import cleandoc
from pathlib import Path
from typing import Any

import click

import scoutline
from scoutline.cli import help
from scoutline.cli.app import FILE, Command, group, on_dataset, prints_rows
from scoutline.domain.errors import UnsupportedError
from scoutline.scouting.options import REQUIRED, Option, Options, Pairs, Paths, Size
from scoutline.scouting.question import Question

_METAVARS = {int: "INTEGER", float: "NUMBER", Path: "FILE", Size: "ROWSxCOLUMNS"}


def options_of(declaration: type[Options], without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Adds the options to a command. The declaration checks them, so Click only collects the text."""

    def decorate(command: Command) -> Command:
        for option in reversed(declaration.declared.values()):
            if option.name not in without:
                command = _parameter(option)(command)
        return command

    return decorate


def add_command(question: type[Question]) -> None:
    def ask(dataset: "scoutline.Dataset", table: str | None = None, **options: Any) -> Any:
        answer = dataset.ask(question(**options))
        if question.headline:
            is_whole = set(question.headline) <= set(answer.columns)
            return scoutline.Answer("", answer, headline=question.headline * is_whole)
        return _only(answer, question.tables[table]) if table else answer

    command = prints_rows(plot=question.picture)(on_dataset(ask))
    if question.tables:
        choice = click.Choice(list(question.tables), case_sensitive=False)
        command = help.option(
            "--table", type=choice, section="result", help="Print or save only this table."
        )(command)
    *family, name = question.command.split()
    settings = {
        "help": cleandoc(question.__doc__ or ""),
        "topic": question.topic,
        "example": question.example,
    }
    group(*family).command(name, **settings)(options_of(question)(command))


def _only(answer: "scoutline.Answer", title: str) -> "scoutline.Answer":
    """One of the details as the rows, which is what --format and --output take."""
    if title in answer.details:
        return replace(answer, rows=answer.details[title], headline=(), details={}, lead=(), leading=None)
    if answer.rows.height:
        raise UnsupportedError(f"--table: this answer has no table '{title}', for lack of the data.")
    return answer


def _parameter(option: Option) -> Callable[[Command], Command]:
    def typed(_context: click.Context, _parameter: click.Parameter, given: Any) -> Any:
        """None unless the user typed it, so that a saved brief reads as he wrote it."""
        return None if given == () else dict(given) if option.type == Pairs else given

    settings: dict[str, Any] = {"callback": typed, "metavar": option.metavar or None}
    if option.type in (Path, Paths):
        settings["type"] = FILE if option.type is Path else click.Path(path_type=Path)
    if option.is_argument:
        required = option.default is REQUIRED
        return click.argument(option.name, nargs=-1 if option.repeats else 1, required=required, **settings)

    flag = (option.flag or option.name).replace("_", "-")
    repeats = option.repeats and not option.commas
    usual = f" Default: {option.default}." if option.default and option.type is not bool else ""
    usual = " Required." if option.default is REQUIRED else usual
    settings |= {"help": option.help + usual + " May be repeated." * repeats, "section": option.section}
    if option.type is bool:
        both_ways = f"/--no-{flag}" * (option.default is not False)
        return help.option(f"--{flag}{both_ways}", option.name, is_flag=True, default=None, **settings)
    choices = option.choices and f"[{'|'.join(option.choices)}]"
    settings["metavar"] = option.metavar or choices or _METAVARS.get(option.type)
    nargs = 2 if option.type == Pairs else 1
    return help.option(f"--{flag}", option.name, multiple=option.repeats, nargs=nargs, **settings)
