"""
Questions. Each is declared in its feature folder's `questions.py`, and that alone gives it a method in the
library, a command, and a route in the API. Its docstring is its help.
"""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar

from scoutline.domain.needs import Need
from scoutline.scouting.options import Option, Options, Part, option


class Question(Options):
    name: ClassVar[str] = ""  # In the library: `xg.table` is `dataset.xg.table()`.
    answered_by: ClassVar[str]  # `module.function` in the same folder. It takes a view and the question.
    command: ClassVar[str] = ""  # Such as `xg table`. The API has it at `xg/table`.
    topic: ClassVar[str] = ""  # Of `scoutline --help`, from `cli.help.TOPICS`. A subcommand has its family's.
    example: ClassVar[str] = ""  # For the command's help: what follows `scoutline`, one command a line.
    route: ClassVar[str] = ""  # In the API, for a question with no command of its own.
    needs: ClassVar[tuple[Need, ...]] = ()
    by_place: ClassVar[tuple[str, ...]] = ()  # What Python may give without a name, after the arguments.
    picture: ClassVar[str] = ""  # What its picture shows.
    tables: ClassVar[Mapping[str, str]] = {}  # The titles of its further tables, by a short name.
    headline: ClassVar[tuple[str, ...]] = ()  # For a terminal, where the answer is a bare frame.
    changes: ClassVar[bool] = False  # Asking it always changes the dataset.
    least_role: ClassVar[str] = "admin"  # To change the dataset. Anyone who is signed in may ask.

    as_of: str | None = option(
        None,
        "Hide everything after this season, and fit the models without it.",
        metavar="SEASON",
        section="data",
    )

    @classmethod
    def function(cls) -> Callable[..., Any]:
        return function_of(cls, cls.answered_by)

    @property
    def is_a_change(self) -> bool:
        return self.changes or any(self.declared[name].changes for name in self.given())


def function_of(declaration: type[Options], path: str) -> Callable[..., Any]:
    module, _, name = f"{declaration.__module__.rpartition('.')[0]}.{path}".rpartition(".")
    function: Callable[..., Any] = getattr(import_module(module), name)
    return function


def declared_in(module: str, base: type[Part], named_by: str) -> list[type[Part]]:
    """The subclasses of `base` that have a name of their own, in that module of every feature folder."""
    folders = sorted(path.parent.name for path in Path(__file__).parent.glob(f"*/{module}.py"))
    found = (vars(import_module(f"{__package__}.{folder}.{module}")).values() for folder in folders)
    classes = (each for names in found for each in names if isinstance(each, type) and issubclass(each, base))
    return [each for each in classes if vars(each).get(named_by)]


@cache
def all_questions() -> dict[str, type[Question]]:
    return {question.name: question for question in declared_in("questions", Question, "name")}


@cache
def named_options() -> dict[str, Option]:
    """Each option by its library name, for a front end that has to name it in a message."""
    options = (option for question in all_questions().values() for option in question.declared.values())
    return {option.name: option for option in options}


def season_option(help: str = "A season, such as 2017/18 or 2018.") -> Any:
    return option(None, help)


def peers_option() -> Any:
    return option(
        None,
        "Whom percentiles are among: league, similar (the five leagues nearest in strength), all, or a "
        "competition. Default: all if there are five leagues or fewer, else league.",
        label="Percentiles among",
    )


def seed_option() -> Any:
    return option(0, "Seed of whatever is random.", least=0, most=2**31, section="methods")


def top_option() -> Any:
    return option(10, "How many to list.", label="Show", least=1, most_on_web=200, section="result")
