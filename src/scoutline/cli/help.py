"""Help that shows the usual work first: commands by job, options by subject, and an example of each."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import click

Decorated = TypeVar("Decorated", bound=Callable[..., Any] | click.Command)

# A question or an action names one of these as its `topic`.
TOPICS = {
    "start": "Get started",
    "search": "Find and judge players",
    "window": "Plan the transfer window",
    "department": "Run the department",
    "data": "Look after your data",
    "settings": "Settings and backups",
    "analysis": "The analyst's tools",
}
# An option names one of these as its `section`.
SECTIONS = {
    "": "Options",
    "players": "Which players",
    "leagues": "Which leagues and clubs",
    "club": "The club",
    "money": "Money",
    "registration": "Who can be registered",
    "ranking": "How they are ranked",
    "result": "The result",
    "editing": "Working with others",
    "methods": "Other methods, for analysts",
    "data": "Which data",
}
# These lead their topics, in this order. The others follow by the alphabet.
_LEADING = ["demo", "import", "club", "serve", "replace", "similar", "player", "players", "squad", "plan"]
_LEADING += ["shortlist", "report", "reports", "board", "datasets"]
_FEW_OPTIONS = 10
# For a command whose name is one letter from another's.
_OR_DID_YOU_MEAN = {
    "report": "`report` writes the director's pack. For what the scouts wrote, see `scoutline reports`.",
    "reports": "`reports` keeps what the scouts wrote. For the director's pack, see `scoutline report`.",
    "role": "`role` keeps your role profiles. For the areas of the pitch, see `scoutline roles`.",
    "roles": "`roles` maps the areas of the pitch. For your role profiles, see `scoutline role`.",
}


class Option(click.Option):
    def __init__(self, *arguments: Any, section: str = "", **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.section = section


def option(*names: str, **settings: Any) -> Callable[[Decorated], Decorated]:
    """As `click.option`, with a `section`."""
    return click.option(*names, cls=Option, **settings)


class Command(click.Command):
    """`example` is what follows `scoutline`, one command a line."""

    def __init__(self, *arguments: Any, topic: str = "", example: str = "", **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.topic, self.examples = topic, example.splitlines()

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            raise self._with_its_twin(error, ctx) from None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise self._with_its_twin(error, ctx) from None

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        super().format_help_text(ctx, formatter)
        if twin := self._twin(ctx):
            formatter.write_paragraph()
            with formatter.indentation():
                formatter.write_text(twin)
        if self.examples:
            with formatter.section("Examples" if self.examples[1:] else "Example"):
                formatter.write("".join(f"  scoutline {example}\n" for example in self.examples))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [(each, record) for each in self.get_params(ctx) if (record := each.get_help_record(ctx))]
        options = [(each, record) for each, record in options if isinstance(each, click.Option)]
        rows = [
            (getattr(each, "section", "" if each in self.params else "data"), record)
            for each, record in options
        ]
        if len(rows) <= _FEW_OPTIONS:
            rows = [("", record) for section in SECTIONS for own, record in rows if own == section]
        _write_sections(formatter, SECTIONS, rows)

    def _twin(self, ctx: click.Context) -> str:
        is_top_level = ctx.parent is not None and ctx.parent.parent is None
        return _OR_DID_YOU_MEAN.get(self.name or "", "") * is_top_level

    def _with_its_twin(self, error: click.UsageError, ctx: click.Context) -> click.UsageError:
        is_its_own = error.ctx is ctx and not isinstance(error, click.exceptions.NoArgsIsHelpError)
        if is_its_own and (twin := self._twin(ctx)):
            return click.UsageError(f"{error.format_message()}\n{twin}", ctx)
        return error


class Group(Command, click.Group):
    command_class, group_class = Command, type

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        leading = [name for name in _LEADING if name in self.commands and ctx.parent is None]
        rows = [
            (getattr(command, "topic", "") if ctx.parent is None else "", (name, _first_sentence(command)))
            for name in dict.fromkeys([*leading, *self.list_commands(ctx)])
            for command in [self.commands[name]]
        ]
        _write_sections(formatter, TOPICS | {"": "Commands"}, rows)
        super().format_options(ctx, formatter)


def _first_sentence(command: click.Command) -> str:
    return command.get_short_help_str(limit=200)


def _write_sections(
    formatter: click.HelpFormatter, titles: Mapping[str, str], rows: Iterable[tuple[str, tuple[str, str]]]
) -> None:
    sections: dict[str, list[tuple[str, str]]] = {key: [] for key in titles}
    for key, row in rows:
        sections[key].append(row)
    width = max((len(term) for rows in sections.values() for term, _ in rows if len(term) < 26), default=0)
    for key, section in sections.items():
        if section:
            with formatter.section(titles[key]):
                formatter.write_dl([(term.ljust(width), text) for term, text in section], col_max=width)
