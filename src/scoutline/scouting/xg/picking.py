"""The names by which a user picks shots: seasons, competitions, teams and matches."""

from functools import cached_property

import polars as pl

from scoutline.data.view import View
from scoutline.data.xg import scored_shots
from scoutline.domain.errors import InputError, NotFoundError, UnsupportedError
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import parse_season
from scoutline.domain.text import fold, listed

_TOP_LEAGUES = {
    "england": "Premier League",
    "spain": "La Liga",
    "italy": "Serie A",
    "germany": "Bundesliga",
    "france": "Ligue 1",
}


class ShotPicker:
    def __init__(self, data: View) -> None:
        self.data = data

    def matches_of(self, shots: pl.DataFrame) -> pl.DataFrame:
        """The matches of these shots in which both teams are known."""
        matches = self.data.match_table.drop_nulls(["home", "away"])
        return matches.join(shots.drop_nulls("team"), "match_id", "semi", maintain_order="left")

    def season(self, text: str) -> str:
        return self.named("season", parse_season(text), partly=False)

    def named(self, column: str, text: str, partly: bool = True) -> str:
        """The one season, competition or team that a user means."""
        names: list[str] = self._names[column]
        fitting = [name for name in names if name == text] or [
            name for name in names if fold(name) == fold(text)
        ]
        fitting = fitting or [name for name in names if partly and fold(text) in fold(name)]
        fitting = fitting or [name for name in names if name == _TOP_LEAGUES.get(fold(text))]
        if len(fitting) > 1:
            raise InputError(f"'{text}' fits more than one {column}: {listed(fitting)}.")
        if not fitting:
            known = f"It has {listed(names, 20)}." if names else f"Its shots name no {column}."
            raise NotFoundError(f"Dataset '{self.data.name}' has no {column} '{text}'. {known}")
        return fitting[0]

    def wanted(self, season: str | None, competition: str | None, team: str | None = None) -> pl.Expr:
        chosen = {
            "season": season and self.season(season),
            "competition": competition and self.named("competition", competition),
            "team": team and self.named("team", team),
        }
        return pl.all_horizontal(
            pl.lit(True), *(pl.col(column) == name for column, name in chosen.items() if name)
        )

    def match(self, match_id: str) -> pl.DataFrame:
        matches = self.data.match_table
        found = matches.filter(
            pl.col("match_id").is_in([match_id, match_id.removeprefix(f"{self.data.source}:")])
        )
        if found.is_empty():
            raise NotFoundError(
                Notice(
                    "no_match",
                    "Dataset '{name}' has no match '{match}'. {command:matches} lists them.",
                    name=self.data.name,
                    match=match_id,
                )
            )
        if found["home"].has_nulls() or found["away"].has_nulls():
            raise UnsupportedError(f"The shots of match '{match_id}' do not name both teams.")
        return found.head(1)

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        known = scored_shots(self.data)
        return {
            name: known[name].drop_nulls().unique().sort().to_list()
            for name in ("season", "competition", "team")
        }
