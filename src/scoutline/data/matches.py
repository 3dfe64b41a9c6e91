"""A dataset's matches and events, which are stored in batches."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import polars as pl

from scoutline.data.state import State
from scoutline.domain import progress, schema
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.needs import what_to_import
from scoutline.domain.schema import MatchData


class Matches(State):
    @cached_property
    def match_table(self) -> pl.DataFrame:
        return self._stored_matches.select(schema.MATCHES.names())

    @cached_property
    def appearances(self) -> pl.DataFrame:
        return self.lines.select(schema.APPEARANCES.names())

    @cached_property
    def lines(self) -> pl.DataFrame:
        """One row a player and match: his minutes, position and counts."""
        from scoutline.profiles.events import season_lines
        from scoutline.profiles.lines import match_lines

        if self.kind != "events":
            raise UnsupportedError(what_to_import("events", self.name, self.kind))
        unrecorded = self.snapshot.manifest.facts["unrecorded"]
        return season_lines(
            self.per_part("lines", match_lines), self.match_table, self.player_table, unrecorded
        )

    def per_part(self, name: str, build: Callable[[MatchData], pl.DataFrame]) -> pl.DataFrame:
        """
        Run `build` on each stored batch of matches and join the results, which need a `match_id` column.
        They are cached by batch: memory stays flat, and a new match costs one small batch. So
        `build` sees the batch alone, and not the list of players, which later imports add to.
        """
        storage = self.snapshot.storage
        live = self._stored_matches.select("part", "match_id").partition_by("part", as_dict=True)
        parts = [part for part in self.snapshot.manifest.parts if (part,) in live]
        slow = sum(not storage.cache(part).has(name) for part in parts) > 1

        def built(part: str) -> pl.DataFrame:
            return build(self._part(part))

        return pl.concat(
            # A batch may hold matches that a later import replaced.
            storage.cache(part)
            .frame(name, partial(built, part))
            .filter(pl.col("match_id").is_in(live[part,]["match_id"].to_list()))
            for part in (progress.track(parts, "Going through the events", len(parts)) if slow else parts)
        )

    def events_of(self, match_ids: Sequence[str], player_ids: Sequence[str] | None = None) -> pl.DataFrame:
        """The events of some matches; with `player_ids`, only theirs."""
        manifest, storage = self.snapshot.manifest, self.snapshot.storage
        wanted = self._stored_matches.filter(pl.col("match_id").is_in(list(match_ids)))
        theirs = pl.lit(True) if player_ids is None else pl.col("player_id").is_in(list(player_ids))
        found = [
            storage.scan(manifest.parts[part]["events"])
            .filter(pl.col("match_id").is_in(ids), theirs)
            .collect()
            for part, ids in wanted.group_by("part", maintain_order=True).agg("match_id").iter_rows()
        ]
        return pl.concat([schema.EVENTS.to_frame(), *found])

    def actions_of(self, profiles: Sequence[dict[str, Any]]) -> list[pl.DataFrame]:
        """Each profile's own events."""
        played = self.cache.frame(
            self.key("played"), lambda: self.lines.select("player_id", "season", "match_id")
        )
        matches = [
            played.filter(player_id=p["player_id"], season=p["season"])["match_id"].to_list()
            for p in profiles
        ]
        events = self.events_of(
            [match for own_matches in matches for match in own_matches], [p["player_id"] for p in profiles]
        )
        return [
            events.filter(pl.col("match_id").is_in(own_matches), player_id=profile["player_id"])
            for profile, own_matches in zip(profiles, matches, strict=True)
        ]

    @cached_property
    def _stored_matches(self) -> pl.DataFrame:
        stored = self.table("matches")
        return schema.MATCHES.to_frame() if stored is None else stored

    @cached_property
    def player_table(self) -> pl.DataFrame:
        stored = self.table("players")
        players = schema.PLAYERS.to_frame() if stored is None else stored
        return players.with_columns(pl.coalesce("player", "full_name"))

    def _part(self, part: str) -> MatchData:
        stored = self.snapshot.manifest.parts[part]
        return MatchData(
            players=schema.PLAYERS.to_frame(),
            warnings=(),
            **{t: self.snapshot.storage.get_frame(f) for t, f in stored.items()},
        )
