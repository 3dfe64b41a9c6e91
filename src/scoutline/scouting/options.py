"""
Options, declared once. The library, the command line, the API and the forms all read the declaration.

    class Filters(Options):
        max_age: int | None = option(None, "Inclusive.", label="Age up to", least=0, most=100)

Nothing here imports a heavy library, so that `scoutline --help` stays quick.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from types import UnionType
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform, get_args

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice

Texts = tuple[str, ...]
Numbers = dict[str, float]  # Written `passing=2`, or `passing:2` in an address.
Paths = tuple[Path, ...]
Pairs = dict[str, str]
Size = tuple[int, int]  # Written `2x3`.
Part = TypeVar("Part", bound="Options")

REQUIRED: Any = ...
_TRUTH = {"true": True, "1": True, "yes": True, "on": True, "false": False, "0": False, "no": False}


class UnknownOptionError(InputError, TypeError):
    """A misspelt filter must not give an unfiltered answer."""


def unknown_option(name: str, known: Iterable[str]) -> UnknownOptionError:
    words = "{field}: no such option. This takes {known}."
    return UnknownOptionError(Notice("unknown_option", words, field=name, known=", ".join(known) or "none"))


@dataclass(frozen=True)
class Option:
    default: Any
    help: str = ""
    label: str = ""  # On a page. Default: the name.
    flag: str = ""  # In a terminal and an address, where it is not the name.
    metavar: str = ""
    choices: Texts = ()
    least: float | None = None
    most: float | None = None
    most_on_web: int | None = None  # A limit that keeps a shared server quick.
    commas: bool = False  # Several values may be written as one, with commas.
    is_argument: bool = False  # Given by its place, not by its name.
    changes: bool = False  # Giving it changes the dataset.
    secret: bool = False  # A terminal asks for it, so that it does not stay in the shell's history.
    column: str = ""  # The fact that it is about. A form offers it where the dataset knows that fact.
    hint: str = ""  # Shown in an empty box.
    section: str = ""  # Of a long help, as `cli.help.SECTIONS` names them. Default: its class's.
    name: str = ""
    type: Any = str

    @property
    def repeats(self) -> bool:
        return self.type in (Texts, Paths, Numbers, Pairs)

    def read(self, given: Any) -> Any:
        """The value in its declared type, from text or from Python."""
        if given is None or (self.default is REQUIRED and given in ((), [])):
            if self.default is REQUIRED:
                raise self.refusal("is missing")
            return self.default
        if self.type == Size:
            return self._size(given)
        if not self.repeats:
            return self._single(given)
        if self.type == Pairs:
            if not isinstance(given, Mapping):
                raise self.refusal("takes pairs of {form}", form=self.metavar)
            return {str(name): self._text(value) for name, value in given.items()}
        if isinstance(given, Mapping):
            given = [f"{name}={number}" for name, number in given.items()]
        values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        if self.commas:
            values = [part.strip().lower() for value in values for part in str(value).split(",")]
        texts = tuple(map(self._text, values))
        if self.type == Numbers:
            return dict(map(self._named_number, texts))
        return tuple(map(Path, texts)) if self.type == Paths else texts

    def refusal(self, problem: str, **values: Any) -> InputError:
        return InputError(
            Notice("option", f"{{option:{self.name}}} {problem}.", own_label=self.label, **values)
        )

    def _single(self, given: Any) -> Any:
        if self.type is bool:
            if str(given).lower() not in _TRUTH:
                raise self.refusal("is true or false, not '{given}'", given=given)
            return _TRUTH[str(given).lower()]
        if self.type in (int, float):
            return self._number(given, self.type)
        return Path(given) if self.type is Path else self._text(given)

    def _text(self, given: Any) -> str:
        if isinstance(given, list | tuple | dict | bool):
            raise self.refusal("takes text, not {given}", given=given)
        text = str(given).strip().lower() if self.choices else str(given)
        if self.choices and text not in self.choices:
            *others, last = self.choices
            raise self.refusal(f"is {', '.join(others)} or {last}, not '{{given}}'", given=given)
        return text

    def _number(self, given: Any, kind: Callable[[float], Any]) -> Any:
        try:
            number = float(given)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not math.isfinite(number) or kind(number) != number:
            raise self.refusal("needs a whole number" if kind is int else "needs a number")
        if self.least is not None and number < self.least:
            raise self.refusal("must be {least:,} or more", least=self.least)
        if self.most is not None and number > self.most:
            raise self.refusal("can be {most:,} at most", most=self.most)
        return kind(number)

    def _named_number(self, text: str) -> tuple[str, float]:
        if not (found := re.fullmatch(r"(.+)[=:]([^=:]+)", text)):
            raise self.refusal("is written {form}, not '{given}'", form=self.metavar, given=text)
        return found[1], self._number(found[2], float)

    def _size(self, given: Any) -> Size:
        text = "x".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        if not (found := re.fullmatch(r"(\d{1,4})\s*[xX×]\s*(\d{1,4})", text)):
            raise self.refusal("is written ROWSxCOLUMNS, such as 2x3")
        return int(found[1]), int(found[2])


def option(default: Any, help: str = "", **settings: Any) -> Any:
    """`settings` are the fields of `Option`."""
    return Option(default, help, **settings)


def argument(help: str = "", *, default: Any = REQUIRED, **settings: Any) -> Any:
    return Option(default, help, is_argument=True, **settings)


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Options:
    """Checked when made, and never changed. None stands for an option's default."""

    declared: ClassVar[dict[str, Option]] = {}
    section: ClassVar[str] = ""  # Of the options that this very class declares.
    defaults: ClassVar[Mapping[str, str]] = {}  # In words, for inherited options that have another one here.

    def __init_subclass__(cls) -> None:
        cls.declared = {}
        for base in reversed(cls.__mro__):
            annotations = getattr(base, "__annotations__", {})
            for name, value in vars(base).items():
                if isinstance(value, Option):
                    kind = annotations[name]
                    kind = get_args(kind)[0] if isinstance(kind, UnionType) else kind
                    label = value.label or name.replace("_", " ").capitalize()
                    section = value.section or vars(base).get("section", "")
                    cls.declared[name] = replace(value, name=name, type=kind, label=label, section=section)
        for name, words in cls.defaults.items():
            help = f"{cls.declared[name].help.partition('Default:')[0].strip()} Default: {words}.".strip()
            cls.declared[name] = replace(cls.declared[name], help=help)

    def __init__(self, /, **given: Any) -> None:
        for name in given.keys() - self.declared.keys():
            raise unknown_option(name, self.declared)
        vars(self).update({name: option.read(given.get(name)) for name, option in self.declared.items()})

    def given(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        return {name: value for name, value in vars(self).items() if value != self.declared[name].default}

    def but(self, **changes: Any) -> Self:
        return type(self)(**self.given() | changes)

    def into(self, other: type[Part], /, **more: Any) -> Part:
        """Another declaration, filled with the options that the two share."""
        return other(**{name: value for name, value in self.given().items() if name in other.declared} | more)

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("Options cannot be changed. `but` gives a changed copy.")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self.given().items())})"
