"""A dataset, as a program asks it questions: `dataset.replace(...)`, `dataset.xg.table(...)`."""

from typing import Any

import polars as pl

from scoutline.data.currency import use_currency_of
from scoutline.data.view import View
from scoutline.data.xg import shot_table
from scoutline.scouting.answer import Rows
from scoutline.scouting.options import UnknownOptionError
from scoutline.scouting.question import Question, all_questions

_TABLES = {"xg.shot_table": shot_table}


class Dataset:
    """
    Every question is a method, with its options as keyword arguments. Any other name, such as
    `full_profiles`, is the view's. A question that changes the dataset moves it on to a new view.
    """

    def __init__(self, view: View) -> None:
        self.view = view

    def as_of(self, season: str) -> "Dataset":
        """The dataset as it stood at that season's end. Its models are fitted without anything later."""
        return Dataset(self.view.as_of(season))

    def ask(self, question: Question) -> Any:
        """The typed way to ask: `dataset.ask(Replace(player=("modric",), max_age=25))`."""
        view = self.view.as_of(question.as_of) if question.as_of else self.view
        view.require(*question.needs)
        use_currency_of(view.store.workspace)
        answer = question.function()(view, question)
        if question.is_a_change and view.name in view.store.names():
            self.view = view.reopened()
        return Rows(answer) if isinstance(answer, pl.DataFrame) else answer

    def __getattr__(self, name: str) -> Any:
        if name == "view":
            raise AttributeError(name)
        return _Method(self, name) if name in _names_after("") else getattr(self.view, name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *_names_after(""), *dir(self.view)})

    def __repr__(self) -> str:
        return f"Dataset({self.view.name!r})"


class _Method:
    """A question, a family of them such as `xg`, or both."""

    def __init__(self, dataset: Dataset, name: str) -> None:
        self._dataset, self._name = dataset, name
        if question := all_questions().get(name):
            options = (f"    {option.name}: {option.help}" for option in question.declared.values())
            self.__doc__ = "\n".join([question.__doc__ or "", "", *options])

    def __call__(self, /, *values: Any, **options: Any) -> Any:
        if not (question := all_questions().get(self._name)):
            raise TypeError(f"Choose one of {', '.join(dir(self))}: `dataset.{self._name}` is their family.")
        places = [name for name, option in question.declared.items() if option.is_argument]
        places += question.by_place
        if len(values) > len(places) == 1 and question.declared[places[0]].repeats:
            values = (values,)
        if len(values) > len(places) or options.keys() & places[: len(values)]:
            raise UnknownOptionError(f"{self._name} takes by place only: {', '.join(places) or 'nothing'}.")
        return self._dataset.ask(question(**dict(zip(places, values, strict=False)), **options))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in dir(self):
            raise AttributeError(f"There is no question named {name!r} in this family.")
        path = f"{self._name}.{name}"
        return _TABLES[path](self._dataset.view) if path in _TABLES else _Method(self._dataset, path)

    def __dir__(self) -> list[str]:
        return sorted(_names_after(f"{self._name}."))


def _names_after(start: str) -> set[str]:
    paths = (path for path in (*all_questions(), *_TABLES) if path.startswith(start))
    return {path.removeprefix(start).partition(".")[0] for path in paths}
