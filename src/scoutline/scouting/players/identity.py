"""Who is who in a dataset of tables, and the user's last word on it."""

from typing import TYPE_CHECKING

import polars as pl

from scoutline.data.importing.summary import ImportSummary
from scoutline.data.importing.tables_build import rebuild
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.text import fold, listed
from scoutline.scouting.answer import Answer
from scoutline.store import files

if TYPE_CHECKING:
    from scoutline.scouting.dataset import Dataset

_SHOWN = ("player_id", "player", "season", "team", "positions", "birth_year", "matches", "minutes", "doubt")


class Identity:
    def __init__(self, dataset: "Dataset") -> None:
        self._dataset = dataset

    def __call__(self, player: str | None = None, *, merged: bool = False) -> Answer:
        """The rows behind a name. Without one, the people in doubt; with `merged`, all who changed club."""
        stints = self._stints()
        if player:
            ids = self._dataset.names.search(player)["player_id"].to_list() or [self._id(player)]
            return self._answer(f"The rows behind '{player}'", pl.col("player_id").is_in(ids))
        if merged:
            return self._answer("Seasons at several clubs", pl.len().over("player_id", "season") > 1)
        doubted = stints.drop_nulls("doubt")["player_id"].to_list()
        return self._answer(
            "People in doubt" if doubted else "Nobody is in doubt", pl.col("player_id").is_in(doubted)
        )

    def merge(self, one: str, other: str) -> Answer:
        """Make two people one. The id of the one with more minutes stays, and the other's leads to it."""
        ids = {self._id(one), self._id(other)}
        if len(ids) == 1:
            raise InputError(f"'{one}' and '{other}' are one person already: {ids.pop()}.")
        return self._pin("Merged", self._stints().filter(pl.col("player_id").is_in(list(ids))))

    def split(self, player: str, *, team: str | None = None, season: str | None = None) -> Answer:
        """Make another person of a player's rows at one club, of one season, or both."""
        his = self._stints().filter(player_id=self._id(player))
        season = season and self._dataset.season(season)
        chosen = pl.Series(
            (not team or fold(team) in fold(club or "")) and season in (None, played)
            for club, played in his["team", "season"].rows()
        )
        if chosen.all() or not chosen.any():
            rows = listed([f"{club} {played}" for club, played in his["team", "season"].rows()], 20)
            raise InputError(f"--team and --season have to pick some of his rows and not all. He has {rows}.")
        return self._pin("Split", his.filter(chosen), his.filter(~chosen))

    def reset(self) -> Answer:
        """Forget every merge and split of the user's."""
        self._stints()
        with self._dataset.change() as draft:
            draft.manifest.facts.pop("pins", None)
            rebuild(draft, ImportSummary(draft.name), set())
        return self()

    def _pin(self, title: str, *people: pl.DataFrame) -> Answer:
        with self._dataset.change() as draft:
            pins = draft.manifest.facts.setdefault("pins", {})
            for person in people:
                pins |= dict.fromkeys(person["key"], "user-" + files.digest(*map(str.encode, person["key"])))
            rebuild(draft, ImportSummary(draft.name), set())
        return self._answer(title, pl.col("key").is_in([key for person in people for key in person["key"]]))

    def _id(self, player: str) -> str:
        return str(self._dataset.find(player)["player_id"])

    def _stints(self) -> pl.DataFrame:
        stints = self._dataset.snapshot.table("stints")
        if stints is None:
            raise UnsupportedError(
                f"In dataset '{self._dataset.name}' the provider's ids say who is who. "
                "Only people from player tables can be merged or split."
            )
        return stints

    def _answer(self, title: str, wanted: pl.Expr) -> Answer:
        rows = (
            self._stints().filter(wanted).drop("key", "merged").sort("player", "player_id", "season", "team")
        )
        hint = (
            "Overrule with `scoutline identity --merge ID ID` or `scoutline identity --split ID --team CLUB`."
        )
        return Answer(title, rows, (hint,) if rows.height else (), _SHOWN)
