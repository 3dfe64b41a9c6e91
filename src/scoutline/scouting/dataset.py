"""A dataset, and the questions that can be put to it. Each family of questions has its own small object."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import polars as pl

from scoutline.data import names
from scoutline.data.stored import DatasetView
from scoutline.domain.errors import NotFoundError, UnsupportedError
from scoutline.domain.seasons import season_order
from scoutline.domain.text import listed
from scoutline.scouting.players import browsing, comparing

if TYPE_CHECKING:
    from scoutline.data.prices import Market
    from scoutline.data.spaces import Spaces
    from scoutline.scouting.archetypes.portrait import Archetypes
    from scoutline.scouting.players.identity import Identity
    from scoutline.scouting.ratings.ranking import Ratings
    from scoutline.scouting.replace.successors import Replace
    from scoutline.scouting.similar.clusters import Clusters
    from scoutline.scouting.similar.nearest import Similar
    from scoutline.scouting.xg.chances import ExpectedGoals


class Dataset(DatasetView):
    players = browsing.players
    player = browsing.player
    matches = browsing.matches
    search = browsing.search
    compare = comparing.compare

    @cached_property
    def similar(self) -> "Similar":
        from scoutline.scouting.similar.nearest import Similar

        return Similar(self)

    @cached_property
    def replace(self) -> "Replace":
        from scoutline.scouting.replace.successors import Replace

        return Replace(self)

    @cached_property
    def clusters(self) -> "Clusters":
        from scoutline.scouting.similar.clusters import Clusters

        return Clusters(self)

    @cached_property
    def identity(self) -> "Identity":
        from scoutline.scouting.players.identity import Identity

        return Identity(self)

    @cached_property
    def xg(self) -> "ExpectedGoals":
        from scoutline.scouting.xg.chances import ExpectedGoals

        return ExpectedGoals(self)

    @cached_property
    def ratings(self) -> "Ratings":
        from scoutline.scouting.ratings.ranking import Ratings

        return Ratings(self)

    @cached_property
    def link(self) -> "Market":
        from scoutline.data.prices import Market

        return Market(self)

    @cached_property
    def archetype(self) -> "Archetypes":
        from scoutline.scouting.archetypes.portrait import Archetypes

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

    def require_players(self) -> None:
        if self.imported_profiles.is_empty():
            raise UnsupportedError(f"Dataset '{self.name}' names no players. It serves only the xg commands.")

    def current_id(self, player_id: str) -> str:
        """An id that was merged into another still finds its man."""
        return self._aliases.get(player_id, player_id)

    @cached_property
    def _aliases(self) -> dict[str, str]:
        aliases = self.snapshot.table("aliases")
        return {} if aliases is None else dict(aliases.select("alias", "player_id").iter_rows())

    def find(
        self, player: str, season: str | None = None, *, prefer: str | None = None, full: bool = False
    ) -> dict[str, Any]:
        """
        The profile of an id or a name in `season`. Without one: in `prefer` if he played it, else his latest
        season of 900 minutes, else his longest. `full` takes it from `full_profiles`.
        """
        self.require_players()
        season = self.season(season) if season else None
        person = self.names.one(self.current_id(player), self.imported_profiles, season or prefer)
        his = self._rows_of(person["player_id"])
        if season and season not in his:
            played = listed(sorted(his, key=season_order))
            raise NotFoundError(f"{person['player']} has no profile in {season}. He has {played}.")
        row = his.get(season or prefer or "", his[person["season"]])
        return (self.full_profiles if full else self.profiles).row(row, named=True)

    def row_of(self, profile: dict[str, Any]) -> int:
        """A profile's row, which is the same in every profile table of the dataset."""
        return self._rows_of(profile["player_id"])[profile["season"]]

    def _rows_of(self, player_id: str) -> dict[str, int]:
        rows = (self.imported_profiles["player_id"] == player_id).arg_true()
        return dict(zip(self.imported_profiles["season"][rows], rows, strict=True))

    @cached_property
    def positions(self) -> set[str]:
        return set(self.profiles["position"].drop_nulls().unique())

    @cached_property
    def spaces(self) -> "Spaces":
        from scoutline.data.spaces import Spaces

        return Spaces(self)
