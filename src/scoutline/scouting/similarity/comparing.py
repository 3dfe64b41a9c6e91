"""Two to four players side by side."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from scoutline.data.similarity import keeper_rows
from scoutline.data.view import View
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.notices import Notice
from scoutline.scouting.answer import Answer
from scoutline.scouting.players.browsing import labelled
from scoutline.scouting.players.percentiles import percentile_tables, radar
from scoutline.scouting.similarity.deciding import decide
from scoutline.scouting.similarity.questions import Compare, SearchOptions
from scoutline.scouting.similarity.search import Search

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_OTHER_COLUMNS = ("metric", "label", "group", "unit", "kind", "ahead")


def compare(data: View, asked: Compare) -> Answer:
    """
    Every metric for each player: raw, as a percentile, and adjusted for his season and team as the style
    method sees it.
    """
    players, seasons = asked.player, asked.season or (None,)
    if not 2 <= len(players) <= 4 or len(seasons) not in (1, len(players)):
        raise InputError("Compare two to four players, with one season for all of them or one each.")
    profiles = [data.find(name, seasons[number % len(seasons)]) for number, name in enumerate(players)]
    rows = [data.row_of(profile) for profile in profiles]
    if len(set(rows)) < len(rows):
        words = "That names one profile twice. To compare a player's seasons, give {option:season} for each."
        raise InputError(Notice("option", words))
    names = [profile["player"] for profile in profiles]
    if len({*names, *_OTHER_COLUMNS}) < len(names) + len(_OTHER_COLUMNS):
        names = [f"{p['player']} ({p['player_id']}, {p['season']})" for p in profiles]

    tables, who = percentile_tables(data, rows, asked.peers)
    table = pl.concat(t.select("metric", "label", "group", "unit") for t in tables).unique(
        "metric", maintain_order=True
    )
    adjusted, reasons = _as_style_sees_them(data, rows)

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
            [radar(data, rows, tables)], " v ".join(names), f"Percentiles among {who}. {data.credit}"
        )

    notes: tuple[str, ...] = (
        f"Percentiles are among {who}. Adjusted figures take out what the season and the team add.",
    )
    if len(set(keeper_rows(data)[rows])) > 1:
        notes += ("A keeper and an outfield player do different jobs, so the percentiles say little.",)
    details = {f"Likenesses and gaps (his figure v {names[0]}'s)": reasons} if reasons.height else {}
    verdict, decision = decide(data, rows, names, asked.for_team)
    title, headline = " v ".join(map(labelled, profiles)), ("label", "unit", *columns)
    return Answer(title, table, (*verdict, *notes), headline, details | decision, draw, lead=tuple(decision))


def _as_style_sees_them(data: View, rows: list[int]) -> tuple[list[dict[str, float]], pl.DataFrame]:

    first = data.profiles.row(rows[0], named=True)
    if len(set(keeper_rows(data)[rows])) > 1:
        return [], pl.DataFrame()
    try:
        search = Search(data, [first["player_id"]], SearchOptions(season=first["season"]))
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
