"""Spells: one player at one club, in one competition and season. A profile is the sum of his season's."""

import polars as pl

from scoutline.domain import schema
from scoutline.domain.metrics import METRICS, Catalogue

SPELL = ["player_id", "season", "team", "competition"]
_PROFILE = ["player_id", "season"]


def event_spells(lines: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    """From one row a player and match. Within a profile, the longest comes first."""
    counts = [key for key in lines.columns if key in METRICS]
    keeping = [key for key in counts if METRICS[key].group == "goalkeeping"]
    minutes = pl.col("minutes")
    played = lines.group_by(*SPELL, "position").agg(minutes.sum().round(3))
    positions = played.sort("minutes", "position", descending=[True, False]).unique(SPELL, keep="first")
    totals = lines.group_by(SPELL).agg(
        pl.col(counts).sum().cast(pl.Float64),
        minutes.sum(),
        pl.col("gender").first(),
        pl.col("tournament").all(),
        matches=pl.len(),
        possession=((pl.col("possession") * minutes).sum() / minutes.sum()).fill_nan(None),
    )
    return (
        totals.join(positions.drop("minutes"), on=SPELL, nulls_equal=True)
        .join(players.select("player_id", "nation"), on="player_id", how="left")
        .with_columns(pl.when(pl.col("position") == "GK").then(pl.col(keeping)), gender_assumed=False)
        .sort(*_PROFILE, -minutes.round(3), "team", "competition")
    )


def with_clubs(profiles: pl.DataFrame, spells: pl.DataFrame) -> pl.DataFrame:
    """Give profiles their `club_id` and `competitions`. `spells` have the longest first."""
    club = [*_PROFILE, "team"]
    clubs = spells.select(*club, "club_id").unique(club, keep="first")
    played = spells.group_by(_PROFILE).agg(
        competitions=pl.col("competition").drop_nulls().unique(maintain_order=True)
    )
    found = profiles.select(club).join(clubs, on=club, how="left", nulls_equal=True, maintain_order="left")
    found = found.join(played, on=_PROFILE, how="left", nulls_equal=True, maintain_order="left")
    return profiles.with_columns(found["club_id", "competitions"])


def in_common_form(spells: pl.DataFrame, profiles: pl.DataFrame, metrics: Catalogue) -> pl.DataFrame:
    """The columns of `schema.SPELLS`, then the totals. A bare line gives way to his profile's position."""
    if "positions" in spells.columns:
        positions = profiles.select(*_PROFILE, "position")
        seasons = spells.select(_PROFILE).join(positions, on=_PROFILE, how="left", maintain_order="left")
        own = pl.col("positions").str.extract(r"^(\w+)").replace(["DF", "MF", "FW"], None)
        spells = spells.with_columns(position=own.fill_null(seasons["position"]))
    totals = [metric.key for metric in metrics if metric.key in spells.columns]
    return schema.conform(spells, schema.SPELLS).hstack(spells.select(totals))
