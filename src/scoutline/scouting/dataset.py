"""A dataset, as a program asks it questions: `dataset.replace(...)`, `dataset.xg.table(...)`."""

from functools import partial
from typing import Any

import polars as pl

from scoutline.data.currency import use_currency_of
from scoutline.data.view import View
from scoutline.data.xg import shot_table
from scoutline.scouting.action import OnDataset, all_actions
from scoutline.scouting.answer import Rows
from scoutline.scouting.methods import Method
from scoutline.scouting.question import Question, all_questions
from scoutline.scouting.video import with_video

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
        return Rows(answer) if isinstance(answer, pl.DataFrame) else with_video(answer, view.store.workspace)

    def __getattr__(self, name: str) -> Any:
        if name == "view":
            raise AttributeError(name)
        return getattr(self._methods(), name) if name in dir(self._methods()) else getattr(self.view, name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *dir(self._methods()), *dir(self.view)})

    def _methods(self) -> Method:
        actions = {name: action for name, action in all_actions().items() if issubclass(action, OnDataset)}
        tables = {name: partial(table, self.view) for name, table in _TABLES.items()}
        return Method(all_questions() | actions | tables, self._run)

    def _run(self, asked: Any) -> Any:
        if isinstance(asked, Question):
            return self.ask(asked)
        from scoutline.scouting.department.acting import Department

        return Department(self.view.store.workspace, lambda _: self.view).run(asked)

    def __repr__(self) -> str:
        return f"Dataset({self.view.name!r})"
