"""
Prices: Transfermarkt's, and the user's own.

What the user brings is kept with the dataset. Links are worked out from it and cached, so they follow every
later import. This module is on the path of every query, and loads the rest only when there is work to do.
"""

import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from scoutline.store import files

if TYPE_CHECKING:
    from scoutline.scouting.answer import Answer
    from scoutline.scouting.dataset import Dataset

PREFIX = "market-"
_FILLED = ["position", "positions", "foot", "birth_date", "birth_year", "age", "height"]
_FILLED += ["value", "value_date", "wage", "contract_until"]


class Market:
    def __init__(self, dataset: "Dataset") -> None:
        self._dataset = dataset

    def __call__(
        self,
        paths: str | Path | Iterable[str | Path] = (),
        *,
        set: Mapping[str, int | str] | None = None,
        unlink: Iterable[str] = (),
        season: str | None = None,
        clear: bool = False,
    ) -> "Answer":
        """
        Take in Transfermarkt's tables, a sheet of one's own, or corrected links, and list the links.
        `set` links players to Transfermarkt ids, and `unlink` to nobody. `season` dates a sheet.
        """
        from scoutline.data.importing import prices as market_changes
        from scoutline.scouting.prices import links as market_report

        paths = [paths] if isinstance(paths, str | Path) else list(paths)
        corrections = {**(set or {}), **dict.fromkeys([unlink] if isinstance(unlink, str) else unlink)}
        notes = []
        if paths or corrections or clear:
            notes = market_changes.apply(self._dataset, paths, corrections, season, clear)
        return market_report.report(self._dataset, notes, cleared=clear)

    def attach(self, profiles: pl.DataFrame) -> pl.DataFrame:
        """The dataset's imported profiles, with prices and with what Transfermarkt knows that they lack."""
        if not self._held():
            return profiles
        return profiles.with_columns(self._dataset.cache.frame(self._cache_name("prices"), self._prices))

    def stored(self, kind: str) -> pl.DataFrame | None:
        """`players`, `valuations`, `corrections` or `sheet`, with ids as they are now."""
        content = self._dataset.snapshot.attachment(f"{PREFIX}{kind}.parquet")
        if content is None:
            return None
        frame, aliases = pl.read_parquet(io.BytesIO(content)), self._dataset.snapshot.table("aliases")
        if aliases is not None and "player_id" in frame.columns:
            return frame.with_columns(pl.col("player_id").replace(aliases["alias"], aliases["player_id"]))
        return frame

    def links(self) -> pl.DataFrame:
        """One row a person: `transfermarkt_id` if linked, any `candidate_id`, `score` and `status`."""
        from scoutline.market.matching import DOUBTFUL, LINKS, SURE, match_people

        profiles, players = self._dataset.imported_profiles, self.stored("players")
        matches = LINKS.to_frame()
        if players is not None:
            name = self._cache_name("matches", f"{PREFIX}players")
            matches = self._dataset.cache.frame(name, lambda: match_people(profiles, players))
        corrections = self.stored("corrections")
        said = dict(corrections.rows()) if corrections is not None else {}
        is_said, score = pl.col("player_id").is_in(list(said)), pl.col("score")
        theirs = pl.col("player_id").replace_strict(said, default=None, return_dtype=pl.Int64).cast(pl.Int64)
        is_sure = (score >= SURE) & ~pl.col("candidate_id").is_in(
            [number for number in said.values() if number]
        )
        return (
            profiles.select(pl.col("player_id").unique(maintain_order=True))
            .join(matches.filter(score >= DOUBTFUL), on="player_id", how="left", maintain_order="left")
            .select(
                "player_id",
                transfermarkt_id=pl.when(is_said).then(theirs).when(is_sure).then("candidate_id"),
                candidate_id=pl.when(is_said).then(theirs).otherwise("candidate_id"),
                score=pl.when(~is_said).then(score).when(theirs.is_not_null()).then(1.0),
                status=pl.coalesce(
                    pl.when(test).then(pl.lit(status))
                    for status, test in {
                        "corrected": is_said,
                        "linked": is_sure,
                        "doubtful": score.is_not_null(),
                        "not found": pl.lit(True),
                    }.items()
                ),
            )
        )

    def own_rows(self) -> pl.DataFrame | None:
        """The user's sheet, each row with its `player_id` or its `problem`."""
        from scoutline.market.sheets import find_in_sheet

        sheet = self.stored("sheet")
        return None if sheet is None else find_in_sheet(sheet, self._dataset.imported_profiles)

    def _prices(self) -> pl.DataFrame:
        from scoutline.market import prices

        profiles = self._dataset.imported_profiles
        if (players := self.stored("players")) is not None:
            links = self.links().select("player_id", "transfermarkt_id")
            profiles = prices.with_transfermarkt(profiles, links, players, self.stored("valuations"))
        if (sheet := self.own_rows()) is not None:
            profiles = prices.with_own_prices(profiles, sheet.drop_nulls("player_id"))
        return profiles.select(_FILLED)

    def _held(self, prefix: str = PREFIX) -> list[str]:
        return sorted(
            file for file in self._dataset.snapshot.manifest.attachments.values() if file.startswith(prefix)
        )

    def _cache_name(self, what: str, prefix: str = PREFIX) -> str:
        return f"{what}-{files.digest(*map(str.encode, self._held(prefix)))}"
