"""Looking at what a dataset holds: its players, one player, its matches."""

from typing import TYPE_CHECKING, Any, Unpack

import polars as pl

from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.positions import NAMES
from scoutline.domain.seasons import dated
from scoutline.domain.text import format_money, plural
from scoutline.profiles.percentiles import peers_of, percentile_table
from scoutline.scouting.answer import Answer
from scoutline.scouting.filters import Filters, Sieve, parse_threshold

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
    goals = pl.col("goals") if "goals" in rows.columns else pl.lit(None, pl.Float64)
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
    if profile["minutes"] is not None and profile["minutes"] < dataset.regular_minutes[profile["season"]]:
        notes.append(f"A thin sample: {profile['minutes']:.0f} minutes. Read his rates with care.")

    def draw() -> "Figure":
        from scoutline.charts.players import percentile_bars

        return percentile_bars(rows, describe(profile), f"Among {who}. {dataset.credit}")

    headline = ("group", "label", "value", "unit", "total", "possession_adjusted", "percentile")
    return Answer(describe(profile), rows, tuple(notes), headline, draw=draw)


def describe(profile: dict[str, Any]) -> str:
    """`L. Modrić (Real Madrid, 2017/18): central midfielder, age 32, 2,071 minutes`."""
    facts: list[Any] = [
        NAMES.get(profile["position"]),
        profile["age"] and f"age {profile['age']}",
        profile["minutes"] and f"{profile['minutes']:,.0f} minutes",
        profile["value"] and format_money(profile["value"]),
        profile.get("level") is not None and f"level {profile['level']:.0f}",
    ]
    return f"{labelled(profile)}: {', '.join(filter(None, facts))}".removesuffix(": ")


def labelled(profile: dict[str, Any]) -> str:
    where = ", ".join(filter(None, [profile["team"], dated(profile["season"])]))
    return f"{profile['player']} ({where})" if where else str(profile["player"])


def search(dataset: "Dataset", top: int = 10, **filters: Unpack[Filters]) -> Answer:
    """Players who pass thresholds such as `where=["crosses>=3"]`, those who clear them furthest first."""
    thresholds = [parse_threshold(dataset, text) for text in filters.get("where") or ()]
    if not thresholds:
        raise InputError("Name a player, or give a threshold such as --where 'crosses>=3'.")
    sieve = Sieve(dataset, filters)
    values = [threshold.value.alias(threshold.name) for threshold in {t.name: t for t in thresholds}.values()]
    rows = dataset.full_profiles.filter(sieve.passing)
    rows = rows.with_columns(margin=pl.mean_horizontal(t.merit.rank() for t in thresholds))
    rows = rows.sort("margin", "player_id", descending=[True, False]).select(
        *PLAYER_COLUMNS, "value", *values
    )
    notes = [f"{plural(rows.height, 'player')} passed. Counts are per 90 minutes.", *sieve.advice(top)]
    return Answer(f"Players: {sieve.summary}", rows.head(top).with_row_index("rank", 1), tuple(notes))
