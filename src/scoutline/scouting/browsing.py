"""Looking at what a dataset holds: its players, one player, its matches."""

from typing import TYPE_CHECKING, Any

import polars as pl

from scoutline.domain.errors import UnsupportedError
from scoutline.domain.positions import NAMES
from scoutline.domain.text import format_money
from scoutline.profiles.percentiles import peers_of, percentile_table, regular_minutes
from scoutline.scouting.answer import Answer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from scoutline.scouting.dataset import Dataset

PLAYER_COLUMNS = ["player_id", "player", "team", "competition", "season", "position", "age", "minutes"]
_MORE_COLUMNS = ["value", "contract_until", "matches", "foot", "nation", "height", "weight", "wage", "teams"]


def players(
    dataset: "Dataset", query: str | None = None, season: str | None = None, *, metrics: str | None = None
) -> pl.DataFrame:
    """One row a profile. `metrics` adds the level and every metric, as `totals` or `per90`."""
    rows = dataset.full_profiles if metrics else dataset.profiles
    shown = [metric for metric in dataset.catalogue.known_in(rows.columns) if metric.shown and metrics]
    measures = [metric.total() if metrics == "totals" else metric.comparable() for metric in shown]
    goals = pl.col("goals") if "goals" in rows.columns else pl.lit(None)
    rows = rows.select(
        *PLAYER_COLUMNS,
        *(
            []
            if "goals" in [metric.key for metric in shown]
            else [goals.round().cast(pl.Int32).alias("goals")]
        ),
        *_MORE_COLUMNS,
        pl.col("^level$"),
        *measures,
    )
    if season:
        rows = rows.filter(season=dataset.season(season))
    if query is None:
        return rows.sort(
            "minutes", "value", "player_id", "season", descending=[True, True, False, False], nulls_last=True
        )
    found = dataset.names.search(query).select("player_id")
    return found.join(rows.sort("season"), on="player_id", maintain_order="left_right")


def matches(dataset: "Dataset", season: str | None = None) -> pl.DataFrame:
    if dataset.match_table.is_empty():
        raise UnsupportedError(
            f"Dataset '{dataset.name}' has no matches. Import match events or Understat shots."
        )
    rows = dataset.match_table.drop("gender", "tournament")
    return rows.filter(season=dataset.season(season)) if season else rows


def player(dataset: "Dataset", player: str, season: str | None = None) -> Answer:
    """His metrics as totals, per 90 minutes, and as percentiles within his position."""
    profile = dataset.find(player, season, full=True)
    peers, who = peers_of(dataset.full_profiles, profile)
    rows = percentile_table(profile, peers, dataset.catalogue.known_in(peers.columns))
    notes = [f"Percentiles are among {who}. Where less is better, such as fouls, high still means good."]
    if is_thin(dataset, profile):
        notes.append(f"A thin sample: {profile['minutes']:.0f} minutes. Read his rates with care.")

    def draw() -> "Figure":
        from scoutline.charts.players import percentile_bars

        return percentile_bars(rows, profile["position"], describe(profile), f"Among {who}. {dataset.credit}")

    headline = ("group", "label", "value", "unit", "total", "percentile")
    return Answer(describe(profile), rows, tuple(notes), headline, draw=draw)


def is_thin(dataset: "Dataset", profile: dict[str, Any]) -> bool:
    season = dataset.profiles.select("season", "minutes").filter(season=profile["season"])
    return profile["minutes"] is not None and profile["minutes"] < regular_minutes(season)


def describe(profile: dict[str, Any]) -> str:
    """`L. Modrić (Real Madrid, 2017/18): central midfielder, age 32, 2,071 minutes`."""
    facts = [
        NAMES.get(profile["position"]),
        profile["age"] and f"age {profile['age']}",
        profile["minutes"] and f"{profile['minutes']:,.0f} minutes",
        profile["value"] and format_money(profile["value"]),
        profile.get("level") is not None and f"level {profile['level']:.0f}",
    ]
    return f"{labelled(profile)}: {', '.join(filter(None, facts))}".removesuffix(": ")


def labelled(profile: dict[str, Any]) -> str:
    return f"{profile['player']} ({', '.join(filter(None, [profile['team'], profile['season']]))})"
