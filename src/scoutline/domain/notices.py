"""
What Scoutline tells its user, as data that each front end puts into its own words.

    Notice("unpriced", "{count} failed {option:max_value}. Attach prices with {command:link}.", count=3)

`{option:NAME}` and `{command:NAME}` are spelt by the front end: `max_value` in Python, `--max-value` in a
terminal, and the field's label on a page. Everything else is a value, and users' text goes only there.

A long notice also has the values `in_short` and `in_full`. A page shows the first, which opens to the second.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from string import Formatter
from typing import Any, Self


@dataclass(frozen=True)
class Wording:
    """How one front end names an option and a command."""

    option: Callable[[str], str]
    command: Callable[[str], str]

    def __call__(self, text: str) -> str:
        """A notice in this front end's words. A plain sentence reads the same everywhere."""
        return self.fill(text.template, text.values) if isinstance(text, Notice) else text

    def fill(self, template: str, values: dict[str, Any]) -> str:
        worded = {name: self(value) if isinstance(value, Notice) else value for name, value in values.items()}
        return template.format(option=_Speller(self.option), command=_Speller(self.command), **worded)


@dataclass(frozen=True)
class _Speller:
    spell: Callable[[str], str]

    def __format__(self, name: str) -> str:
        return self.spell(name)


IN_PYTHON = Wording(str, lambda command: f"`{command.replace(' ', '.')}()`")


class Notice(str):
    """As a string, it is worded for a Python caller. `field` is the option that it is about, if any."""

    kind: str
    template: str
    field: str | None
    values: dict[str, Any]

    def __new__(cls, kind: str, template: str, /, *, field: str | None = None, **values: Any) -> Self:
        notice = super().__new__(cls, IN_PYTHON.fill(template, {"field": field, **values}))
        named = (spec for _, name, spec, _ in Formatter().parse(template) if name == "option")
        notice.kind, notice.template, notice.field = kind, template, field or next(named, None)
        notice.values = {"field": field, **values} if field else values
        return notice

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Notice, **self.values), (self.kind, self.template)


def joined(parts: list[str], separator: str = " ", kind: str = "several") -> Notice:
    """Several notices as one, each still in the front end's words."""
    values: dict[str, Any] = {f"part{number}": part for number, part in enumerate(parts)}
    field = next((part.field for part in parts if isinstance(part, Notice) and part.field), None)
    return Notice(kind, separator.join(f"{{{name}}}" for name in values), field=field, **values)


def kind_of(note: str) -> str:
    return note.kind if isinstance(note, Notice) else ""


def tagged(kind: str, sentence: str) -> Notice:
    """A sentence that reads the same everywhere, with a kind by which a page can place it."""
    return Notice(kind, "{sentence}", sentence=sentence)
