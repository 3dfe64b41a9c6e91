"""
Actions on the department's records. Each is declared in its feature folder's `actions.py`, and that alone
gives it a method in the library, a command, a route in the API, a form handler and its access rule.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

from scoutline.scouting.options import REQUIRED, Options, option
from scoutline.scouting.question import declared_in, function_of

DERIVED = "from the call"


class Action(Options):
    """One that only reads. Its docstring is its help."""

    __slots__ = ("cleared",)
    cleared: ClassVar[set[str]]  # Of each instance: the options that were given as an empty text.

    call: ClassVar[str]  # In the library: `board.add` is `workspace.board.add()`.
    done_by: ClassVar[str]  # `module.function` in the same folder. It takes a `Department` and the action.
    command: ClassVar[str] = DERIVED  # Such as `board add`. Empty for none.
    topic: ClassVar[str] = ""  # Of `scoutline --help`, from `cli.help.TOPICS`. A subcommand has its family's.
    example: ClassVar[str] = ""  # For the command's help: what follows `scoutline`, one command a line.
    route: ClassVar[str] = DERIVED  # Under /api, such as `PUT /board`. Empty for none.
    least_role: ClassVar[str] = "viewer"
    by_place: ClassVar[tuple[str, ...]] = ()  # What Python may give without a name, after the arguments.
    changes: ClassVar[bool] = False
    prints_table: ClassVar[bool] = True  # In a terminal. Otherwise only what was done is said.
    prints_details: ClassVar[bool] = False  # With what was done, its further tables and notes.
    download: ClassVar[str] = ""  # For one that writes the file `path`: its name in a browser.

    def __init__(self, /, **given: Any) -> None:
        optional = (name for name, option in self.declared.items() if option.default is not REQUIRED)
        cleared = {name for name in optional if given.get(name) in ("", [], [""], ("",))}
        super().__init__(**{name: value for name, value in given.items() if name not in cleared})
        object.__setattr__(self, "cleared", cleared)

    def edits(self, fields: type[Options]) -> dict[str, Any]:
        """Those of the fields that the user gave. One that he emptied has its default, as a rule None."""
        given = self.cleared | self.given().keys()
        return {name: getattr(self, name) for name in fields.declared if name in given}

    @classmethod
    def also_reads(cls) -> bool:
        """Whether it changes something only when given an option that is marked so, as `club` does."""
        return any(option.changes for option in cls.declared.values())

    @property
    def role_needed(self) -> str:
        only_reads = self.also_reads() and not any(
            self.declared[name].changes for name in {*self.given(), *self.cleared}
        )
        return "viewer" if only_reads else self.least_role

    @classmethod
    def function(cls) -> Callable[..., Any]:
        return function_of(cls, cls.done_by)

    @classmethod
    def words(cls) -> list[str]:
        return cls.call.replace("_", "-").split(".") if cls.command == DERIVED else cls.command.split()

    @classmethod
    def address(cls) -> list[str]:
        """The HTTP method and the path."""
        usual = f"{'POST' if cls.changes else 'GET'} /{'/'.join(cls.words())}"
        return (usual if cls.route == DERIVED else cls.route).split()


class Change(Action):
    """One that writes. Its function does so inside `department.change(asked)`."""

    least_role, changes, prints_table = "scout", True, False
    section = "editing"

    author: str | None = option(
        None, "Who you are. Default: your user name. With an account, always its name."
    )
    version: str | None = option(
        None, "The version that you started from. What others have changed since then is kept."
    )
    overwrite: bool = option(
        False, "If someone has changed the same field since then, put yours in its place."
    )


class OnDataset(Options):
    """An action with these is a method of a dataset in the library, such as `dataset.club()`."""

    section = "data"

    dataset: str | None = option(None, "The dataset. Default: the only one, or our club's.")
    as_of: str | None = option(None, "Hide everything after this season.", metavar="SEASON")


@cache
def all_actions() -> dict[str, type[Action]]:
    return {action.call: action for action in declared_in("actions", Action, "call")}
