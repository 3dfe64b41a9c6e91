"""Two to four players side by side."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.profiles.highlights import highlights
from scoutline.profiles.percentiles import peers_of, percentile_table
from scoutline.scouting.answer import Answer
from scoutline.scouting.players.browsing import labelled

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from scoutline.charts.players import Radar
    from scoutline.scouting.dataset import Dataset


def standings(dataset: "Dataset", rows: Sequence[int]) -> tuple[list[pl.DataFrame], str]:
    """Each profile's metrics and percentiles, all among the first one's peers, and who those are."""
    profiles = [dataset.full_profiles.row(int(row), named=True) for row in rows]
    peers, who = peers_of(dataset.full_profiles, profiles[0])
    metrics = dataset.catalogue.known_in(peers.columns)
    return [percentile_table(profile, peers, metrics) for profile in profiles], who


def radar(
    dataset: "Dataset", rows: Sequence[int], tables: Sequence[pl.DataFrame], title: str = ""
) -> "Radar":
    """From the `standings` of those profiles."""
    from scoutline.charts.players import Radar

    profiles = [dataset.profiles.row(int(row), named=True) for row in rows]
    keys = highlights(profiles[0]["position"], tables[0].drop_nulls("percentile")["metric"].to_list())
    percentiles = {}
    for profile, table in zip(profiles, tables, strict=True):
        his = dict(table.select("metric", "percentile").iter_rows())
        percentiles[labelled(profile)] = [his.get(key) for key in keys]
    return Radar(title, [dataset.catalogue[key].label for key in keys], dict(percentiles))


def compare(dataset: "Dataset", *players: str, season: str | Sequence[str] | None = None) -> Answer:
    """
    Every metric for each player: raw, as a percentile, and adjusted for his season and team as the style
    method sees it. `season` is one for all, or one each.
    """
    seasons: Sequence[str | None] = [season] if isinstance(season, str) else season or [None]
    if not 2 <= len(players) <= 4 or len(seasons) not in (1, len(players)):
        raise InputError("Compare two to four players, with one season for all of them or one each.")
    profiles = [dataset.find(name, seasons[number % len(seasons)]) for number, name in enumerate(players)]
    rows = [dataset.row_of(profile) for profile in profiles]
    if len(set(rows)) < len(rows):
        raise InputError(
            "That names one profile twice. To compare a player's seasons, give --season for each."
        )
    names = [profile["player"] for profile in profiles]
    if len({*names, "metric", "label", "group", "unit"}) < len(names) + 4:
        names = [f"{p['player']} ({p['player_id']}, {p['season']})" for p in profiles]

    tables, who = standings(dataset, rows)
    table = pl.concat(t.select("metric", "label", "group", "unit") for t in tables).unique(
        "metric", maintain_order=True
    )
    adjusted, reasons = _as_style_sees_them(dataset, rows)

    def column(values: dict[str, float]) -> pl.Series:
        return pl.Series([values.get(key) for key in table["metric"]], dtype=pl.Float64).fill_nan(None)

    columns = {
        name: dict(t.select("metric", "value").iter_rows()) for name, t in zip(names, tables, strict=True)
    }
    columns |= {f"{name} adjusted": values for name, values in zip(names, adjusted, strict=False)}
    columns |= {
        f"{n} percentile": dict(t.select("metric", "percentile").iter_rows())
        for n, t in zip(names, tables, strict=True)
    }
    table = table.hstack([column(values).alias(name) for name, values in columns.items()])
    table = table.select("metric", pl.nth(range(4, table.width)), "label", "group", "unit")

    def draw() -> "Figure":
        from scoutline.charts.players import radars

        return radars(
            [radar(dataset, rows, tables)], " v ".join(names), f"Percentiles among {who}. {dataset.credit}"
        )

    notes: tuple[str, ...] = (
        f"Percentiles are among {who}. Adjusted figures take out what the season and the team add.",
    )
    if len(set(dataset.spaces.keepers[rows])) > 1:
        notes += ("A keeper and an outfield player do different jobs, so the percentiles say little.",)
    details = {f"Likenesses and gaps (his figure v {names[0]}'s)": reasons} if reasons.height else {}
    return Answer(
        " v ".join(map(labelled, profiles)), table, notes, ("label", "unit", *columns), details, draw
    )


def _as_style_sees_them(dataset: "Dataset", rows: list[int]) -> tuple[list[dict[str, float]], pl.DataFrame]:
    from scoutline.scouting.similar.search import Search

    first = dataset.profiles.row(rows[0], named=True)
    if len(set(dataset.spaces.keepers[rows])) > 1:
        return [], pl.DataFrame()
    try:
        search = Search(dataset, first["player_id"], {"season": first["season"]})
    except UnsupportedError:
        return [], pl.DataFrame()
    assert search.style
    features, others = search.style.features, np.array(rows[1:])
    shifts = search.style.model.shift[search.pool.local(np.array(rows))]
    adjusted = [
        dict(zip(search.style.model.keys, features.shifted(side.values, shift).tolist(), strict=True))
        for side, shift in zip(search.sides(np.array(rows)), shifts, strict=True)
    ]
    similarity = pl.Series(
        "similarity", search.style.similarity(search.distances_to(others)), pl.Float64
    ).round(2)
    return adjusted, search.table(others).select(
        "player", "season", similarity, "likenesses", "gaps", "caveats"
    )
