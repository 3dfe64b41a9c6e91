"""A dataset, and the questions that can be put to it. Each family of questions has its own small object."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import polars as pl

from scoutline.domain.errors import NotFoundError
from scoutline.domain.seasons import season_order
from scoutline.domain.text import listed
from scoutline.scouting import browsing, names
from scoutline.scouting.view import DatasetView

if TYPE_CHECKING:
    from scoutline.scouting.archetypes import Archetypes
    from scoutline.scouting.market import Market
    from scoutline.scouting.ratings import Ratings
    from scoutline.scouting.xg import ExpectedGoals


class Dataset(DatasetView):
    players = browsing.players
    player = browsing.player
    matches = browsing.matches

    @cached_property
    def xg(self) -> "ExpectedGoals":
        from scoutline.scouting.xg import ExpectedGoals

        return ExpectedGoals(self)

    @cached_property
    def ratings(self) -> "Ratings":
        from scoutline.scouting.ratings import Ratings

        return Ratings(self)

    @cached_property
    def link(self) -> "Market":
        from scoutline.scouting.market import Market

        return Market(self)

    @cached_property
    def archetype(self) -> "Archetypes":
        from scoutline.scouting.archetypes import Archetypes

        return Archetypes(self)

    @cached_property
    def profiles(self) -> pl.DataFrame:
        """One row a player and season, with any linked prices. Metrics are totals."""
        return self.link.attach(self.imported_profiles)

    @cached_property
    def full_profiles(self) -> pl.DataFrame:
        """The profiles with what models add: xG and level. The first use fits those models."""
        return self.ratings.attach(self.xg.attach(self.profiles))

    @cached_property
    def names(self) -> names.NameIndex:
        return names.NameIndex(self.cache.frame("people", lambda: names.people(self.imported_profiles)))

    def find(self, player: str, season: str | None = None, *, full: bool = False) -> dict[str, Any]:
        """The profile of an id or a name. By default, his latest season of 900 minutes, else his longest."""
        season = self.season(season) if season else None
        in_season = self.profiles.select("player_id", "season").filter(pl.col("season").eq_missing(season))
        person = self.names.one(player, in_season["player_id"])
        his = (self.full_profiles if full else self.profiles).filter(player_id=person["player_id"])
        found = his.filter(season=season or person["season"])
        if found.is_empty():
            played = listed(sorted(his["season"], key=season_order))
            raise NotFoundError(f"{person['player']} has no profile in {season}. He has {played}.")
        return found.row(0, named=True)
