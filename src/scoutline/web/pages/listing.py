"""The list of players: its columns, its order, and the same view as a file."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal

import numpy as np
import polars as pl
from fastapi import Request, Response

from scoutline.domain.positions import NAMES
from scoutline.scouting.candidates import Candidates
from scoutline.scouting.export import save_rows
from scoutline.scouting.filters import Filters
from scoutline.scouting.options import Texts, option
from scoutline.scouting.question import Question
from scoutline.scouting.thresholds import parse_threshold
from scoutline.web.access import Routes
from scoutline.web.downloads import download_written
from scoutline.web.questions import address_of, asking
from scoutline.web.rendering import page
from scoutline.web.served import Data, OpenDataset

router = Routes("viewer", prefix="/d/{dataset}")
_PAGE_SIZE = 25
_WHO = ("player_id", "player", "team", "competition", "season")
_USUAL = ("position", "age", "minutes", "value", "level")


class Listing(Filters, Question):
    column: Texts = option((), "The facts and metrics to show.", label="Columns", most_on_web=300)
    sort: str | None = option(None, "A fact or a metric.", label="Sort by")
    order: str | None = option(None, choices=("up", "down"))
    page: int = option(1, least=1, most=100_000)


@dataclass(frozen=True)
class Column:
    key: str
    label: str
    order: str = "down"  # At the first click.
    is_text: bool = False
    per_90: bool = False


_FACTS = {
    column.key: column
    for column in (
        Column("player", "Player", "up", is_text=True),
        Column("team", "Club", "up", is_text=True),
        Column("competition", "League", "up", is_text=True),
        Column("position", "Position", "up", is_text=True),
        Column("age", "Age", "up"),
        Column("foot", "Foot", "up", is_text=True),
        Column("height", "Height"),
        Column("weight", "Weight"),
        Column("matches", "Matches"),
        Column("minutes", "Minutes"),
        Column("value", "Value"),
        Column("wage", "Wage a week"),
        Column("contract_until", "Contract", "up"),
        Column("level", "Level"),
    )
}


class _Table:
    """Everyone who passes. The column that orders them, and those of thresholds, are always shown."""

    def __init__(self, data: OpenDataset, asked: Listing) -> None:
        if asked.max_value:
            data.with_values()
        self._data, self.candidates = data, Candidates(data, asked)
        self.facts = {key: column for key, column in _FACTS.items() if key in data.known or key == "player"}
        usual = [key for key in _USUAL if key in self.facts]
        self.sort = self._column(
            asked.sort or next(key for key in ("value", "level", "player") if key in self.facts)
        )
        self.order = asked.order or self.sort.order
        tested = (parse_threshold(data, text).name for text in (*self.candidates.role.where, *asked.where))
        chosen = map(self._column, ("player", *(asked.column or usual), *tested))
        self.columns = list(dict.fromkeys([*chosen, self.sort]))

    def _column(self, name: str) -> Column:
        if name in _FACTS:
            return _FACTS[name]
        metric = self._data.catalogue.known_in(self._data.full_profiles.columns).find(name)
        order = "up" if metric.better < 0 else "down"
        return Column(metric.key, metric.label, order, per_90=metric.kind == "count")

    def rows(self) -> pl.DataFrame:
        keys, passing = dict.fromkeys([*_WHO, *(c.key for c in self.columns)]), self.candidates.passing
        # The filters may have tested today's wage and contract, and not that season's.
        profiles = self._data.full_profiles.with_columns(self.candidates.profiles["wage", "contract_until"])
        rows = profiles.select(
            key if key in _FACTS or key in _WHO else self._data.catalogue[key].comparable() for key in keys
        )
        rows = self.candidates.shown(rows.filter(passing), np.flatnonzero(passing))
        by = pl.col(self.sort.key)
        if self.sort.key == "value":
            by = by.fill_null(pl.col("estimated_value"))
        elif self.sort.key == "position":
            by = by.replace_strict({code: place for place, code in enumerate(NAMES)}, default=None)
        elif self.sort.is_text:
            by = by.cast(pl.String).str.normalize("NFKD").str.to_lowercase()
        dearest = pl.lit(profiles["value"].filter(passing))
        return rows.sort(
            by, dearest, "player_id", descending=[self.order == "down", True, False], nulls_last=True
        )


Asked = Annotated[Listing, asking(Listing)]


@router.get("")
def players(request: Request, data: Data, asked: Asked) -> Response:
    if data.full_profiles.is_empty():
        return page(request, "no_players", data)
    table = _Table(data, asked)
    rows = table.rows()
    pages = max(1, -(-rows.height // _PAGE_SIZE))
    number = min(asked.page, pages)
    return page(
        request,
        "players",
        data,
        asked=asked,
        query=address_of(asked.but(page=1)),
        table=table,
        rows=rows.slice((number - 1) * _PAGE_SIZE, _PAGE_SIZE).to_dicts(),
        count=rows.height,
        number=number,
        pages=pages,
    )


@router.get("/players.{kind}")
def export(data: Data, asked: Asked, kind: Literal["csv", "xlsx"]) -> Response:
    table = _Table(data, asked)
    rows = table.rows().rename({c.key: f"{c.key}_per90" for c in table.columns if c.per_90})
    if not asked.max_value:
        rows = rows.drop("estimated_value", strict=False)
    return download_written(partial(save_rows, rows), f"Players of {data.name}", kind)
