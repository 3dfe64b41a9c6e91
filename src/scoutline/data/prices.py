"""
Prices: Transfermarkt's, and the user's own.

What the user brings is kept with the dataset. Links are worked out from it and cached, so they follow every
later import. This module is on the path of every query, and loads the rest only when there is work to do.
"""

import io

import polars as pl

from scoutline.data import derived
from scoutline.data.stored import Stored
from scoutline.domain.prices import EXPORT, VALUATION

PRICES = "market-"
_FILLED = ["position", "positions", "foot", "birth_date", "birth_year", "age", "height"]
_FILLED += ["value", "value_date", "value_source", "wage", "contract_until"]


@derived.in_memory(reads=[PRICES])
def priced_profiles(data: Stored) -> pl.DataFrame:
    """The imported profiles, with prices and with what Transfermarkt knows that they lack."""
    profiles = _with_sources(data)
    return profiles.with_columns(_prices(data)) if is_linked(data) else profiles


def valued_on(data: Stored, days: pl.DataFrame) -> pl.DataFrame | None:
    """For each `player_id` and `last_day`: his latest linked valuation by then, if any are linked."""
    if not is_linked(data) or (valuations := brought(data, "valuations")) is None:
        return None
    from scoutline.profiles import prices

    return prices.valued_on(days, links(data).select("player_id", "transfermarkt_id"), valuations)


def is_linked(data: Stored) -> bool:
    return any(name.startswith(PRICES) for name in data.snapshot.manifest.attachments)


def brought(data: Stored, kind: str) -> pl.DataFrame | None:
    """`players`, `valuations`, `transfers`, `corrections` or `sheet`, with ids as they are now."""
    content = data.attachment(f"{PRICES}{kind}.parquet")
    if content is None:
        return None
    frame = pl.read_parquet(io.BytesIO(content))
    if "player_id" in frame.columns:
        return frame.with_columns(pl.col("player_id").replace(data.aliases))
    return frame


def links(data: Stored) -> pl.DataFrame:
    """One row a person: `transfermarkt_id` if linked, any `candidate_id`, `score` and `status`."""
    from scoutline.people.matching import DOUBTFUL, SURE

    profiles, matches = data.imported_profiles, _matches(data)
    corrections = brought(data, "corrections")
    said = dict(corrections.rows()) if corrections is not None else {}
    is_said, score = pl.col("player_id").is_in(list(said)), pl.col("score")
    theirs = pl.col("player_id").replace_strict(said, default=None, return_dtype=pl.Int64).cast(pl.Int64)
    is_sure = (score >= SURE) & ~pl.col("candidate_id").is_in([number for number in said.values() if number])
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


@derived.frame(reads=())
def described_people(data: Stored) -> pl.DataFrame:
    """Everyone in the dataset, in the form in which people are matched."""
    from scoutline.people.descriptions import describe_people

    return describe_people(data.imported_profiles, data.imported_profiles["player_id"])


def own_rows(data: Stored) -> pl.DataFrame | None:
    """The user's sheet, each row with its `player_id` or its `problem`."""
    from scoutline.people.sheets import find_in_sheet

    sheet = brought(data, "sheet")
    return None if sheet is None else find_in_sheet(sheet, described_people(data))


@derived.frame(reads=[f"{PRICES}players"])
def _matches(data: Stored) -> pl.DataFrame:
    from scoutline.people.matching import LINKS, match_people

    players = brought(data, "players")
    return LINKS.to_frame() if players is None else match_people(data.imported_profiles, players)


@derived.frame(reads=[PRICES])
def _prices(data: Stored) -> pl.DataFrame:
    from scoutline.profiles import prices

    profiles = _with_sources(data)
    if (players := brought(data, "players")) is not None:
        linked = links(data).select("player_id", "transfermarkt_id")
        profiles = prices.with_transfermarkt(
            profiles, linked, players, brought(data, "valuations"), data.until
        )
    if (sheet := own_rows(data)) is not None:
        profiles = prices.with_own_prices(profiles, sheet.drop_nulls("player_id"))
    return profiles.select(_FILLED)


def _with_sources(data: Stored) -> pl.DataFrame:
    exported = data.present.drop_nulls("value")["player_id"]
    is_exported = pl.col("player_id").is_in(exported.implode())
    source = pl.when(is_exported).then(pl.lit(EXPORT)).otherwise(pl.lit(VALUATION))
    return data.imported_profiles.with_columns(value_source=pl.when(pl.col("value") > 0).then(source))
