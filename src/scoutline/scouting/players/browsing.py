"""Looking at what a dataset holds: its players, one player, its matches."""

from typing import TYPE_CHECKING, Any

import polars as pl

from scoutline.data.clubs import clubs_named, find_club
from scoutline.data.money import estimates
from scoutline.data.players import find_player
from scoutline.data.view import View
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.positions import NAMES
from scoutline.domain.seasons import dated
from scoutline.domain.text import format_money
from scoutline.profiles.percentiles import peers_of, percentile_table
from scoutline.scouting.ability.future import curve, like_him_at_that_age, potential_in_words
from scoutline.scouting.answer import Answer
from scoutline.scouting.players.level import level_notes, level_parts
from scoutline.scouting.players.listing import listing
from scoutline.scouting.players.questions import (
    FUTURE,
    LEVEL_PARTS,
    LIKE_HIM,
    Listing,
    Matches,
    Player,
    Players,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure


PLAYER_COLUMNS = ["player_id", "player", "team", "competition", "season", "position", "age", "minutes"]
_MORE_COLUMNS = ["value", "contract_until", "matches", "foot", "nation", "height", "weight", "wage", "teams"]
_MORE_COLUMNS += ["passports"]
_MORE_COLUMNS += ["current_team", "on_loan"]


def players(data: View, asked: Players) -> pl.DataFrame:
    if (chosen := asked.into(Listing, as_of=None)).given():
        if asked.query or asked.metrics:
            words = "A name and {option:metrics} go without filters. Choose metrics with {option:column}."
            raise InputError(Notice("option", words))
        clubs = (*chosen.club, *filter(None, [asked.team]))
        return listing(data, chosen.but(club=clubs, in_season=chosen.in_season or asked.season)).rows
    query, season, metrics = asked.query, asked.season, asked.metrics
    rows = data.profiles
    if metrics:
        rows = data.full_profiles.with_columns(estimates(data)["estimated_value"])
    shown = [metric for metric in data.catalogue.known_in(rows.columns) if metric.shown and metrics]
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
        pl.col("^estimated_value$"),
        pl.col("^level(_low|_high|_percentile)?$"),
        pl.col("^(potential(_low|_high)?|above_club)$"),
        *measures,
    )
    if season:
        rows = rows.filter(season=data.season(season))
    found = None if query is None else data.names.search(query).select("player_id")
    if asked.team:
        rows = _who_played_for(data, rows, [find_club(data, asked.team, "team")["club_id"]])
    if found is not None and found.is_empty():
        rows, found = _who_played_for(data, rows, clubs_named(data, query or "")["club_id"].to_list()), None
    if found is None:
        return rows.sort(
            "minutes", "value", "player_id", "season", descending=[True, True, False, False], nulls_last=True
        )
    return found.join(rows.sort("season"), on="player_id", maintain_order="left_right")


def _who_played_for(data: View, rows: pl.DataFrame, club_ids: list[str]) -> pl.DataFrame:
    return rows.join(data.spells.filter(pl.col("club_id").is_in(club_ids)), ["player_id", "season"], "semi")


def matches(data: View, asked: Matches) -> pl.DataFrame:
    rows = data.match_table.drop("gender", "tournament")
    return rows.filter(season=data.season(asked.season)) if asked.season else rows


def player(data: View, asked: Player) -> Answer:
    """His metrics as totals, per 90 minutes, and as percentiles within his position."""
    profile = data.find(asked.player, asked.season, full=True)
    him = find_player(data, profile["player_id"], profile["season"])
    peers, who = peers_of(data.full_profiles, profile, asked.peers)
    rows = percentile_table(profile, peers, data.catalogue.known_in(peers.columns))
    notes = [f"Percentiles are among {who}. Where less is better, such as fouls, high still means good."]
    if profile["minutes"] is not None and profile["minutes"] < data.regular_minutes[profile["season"]]:
        notes.append(f"A thin sample: {profile['minutes']:.0f} minutes. Read his rates with care.")

    def draw() -> "Figure":
        from scoutline.charts.players import percentile_bars

        return percentile_bars(rows, describe(him), f"Among {who}. {data.credit}")

    headline = ("group", "label", "value", "unit", "total", "possession_adjusted", "percentile")
    details = {} if him["level"] is None else {LEVEL_PARTS: level_parts(him)}
    if him["potential"] is not None:
        details |= {FUTURE: curve(data, him["basis"]), LIKE_HIM: like_him_at_that_age(data, him["basis"])}
    notes += [*level_notes(him), *filter(None, [potential_in_words(data, him)])]
    details = {title: table for title, table in details.items() if table.height}
    return Answer(describe(him), rows, tuple(notes), headline, details, draw)


def describe(profile: dict[str, Any]) -> str:
    """`L. Modrić (Real Madrid, 2017/18): central midfielder, age 32, 2,071 minutes`."""
    facts: list[Any] = [
        NAMES.get(profile["position"]),
        profile["age"] and f"age {profile['age']}",
        profile["minutes"] and f"{profile['minutes']:,.0f} minutes",
        profile.get("played_for") and f"now at {profile['team'] or 'no club'}",
        (value := profile.get("estimated_value", profile["value"])) and format_money(value),
        profile.get("level") is not None and f"level {profile['level']:.0f}",
    ]
    return f"{labelled(profile)}: {', '.join(filter(None, facts))}".removesuffix(": ")


def labelled(profile: dict[str, Any]) -> str:
    where = ", ".join(filter(None, [profile.get("played_for") or profile["team"], dated(profile["season"])]))
    return f"{profile['player']} ({where})" if where else str(profile["player"])
