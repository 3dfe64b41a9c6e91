"""Taking in a second source's table, whose numbers become columns of the dataset's players."""

from dataclasses import asdict
from pathlib import Path

import polars as pl

from scoutline.data.view import View
from scoutline.domain.currency import current
from scoutline.domain.errors import InputError
from scoutline.domain.metrics import METRICS
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import UNDATED
from scoutline.domain.text import listed, plural
from scoutline.importing.pieces import stored_piece
from scoutline.importing.summary import about
from scoutline.importing.tables import ask_about_columns
from scoutline.profiles.measures import WHO, as_a_second_source, matched
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import Source
from scoutline.readers.tables.mapping import read_mapping
from scoutline.readers.tables.reader import PlayerTable, read_each
from scoutline.store import files
from scoutline.store.datasets import Draft
from scoutline.store.manifest import Piece


def read_measures(sources: list[Source], mapping: Path | None) -> list[PlayerTable]:
    read = dict(
        read_each(sources, ImportOptions(currency=current()), read_mapping(mapping) if mapping else {})
    )
    return [table for source in sources if isinstance(found := read[source], list) for table in found]


def pieces_of(
    tables: list[PlayerTable], data: View, draft: Draft, season: str | None, notes: list[str]
) -> list[Piece]:
    for table in tables:
        if table.format.known and table.format.source == data.source:
            text = (
                "{file}: there are no prices in it, and it is of the dataset's own source. Add it "
                "with {command:import}."
            )
            raise InputError(Notice("own_source", text, file=table.label))
    ask_about_columns(draft, tables)
    profiles = data.imported_profiles
    taken = set(profiles.columns) - {metric.key for metric in data.linked_metrics}
    pieces = []
    for table in tables:
        own = [table.layout.metric(key) for key in _keys(table)]
        source = table.format.name if table.format.known else "linked"
        metrics = [as_a_second_source(m, source, taken, bool(profiles["minutes"].count())) for m in own]
        rows = table.rows.with_columns(player_id="source_id").select(
            *WHO, *(old.comparable().alias(new.key) for old, new in zip(own, metrics, strict=True))
        )
        facts = {"file": files.digest(files.frame_to_bytes(rows)), "metrics": list(map(asdict, metrics))}
        rows = _in_its_season(rows, table.label, data, season, notes)
        found = matched(rows.with_columns(turn=0), profiles)
        if not found["player_id"].count():
            raise InputError(
                f"{table.label}: none of its players is in dataset '{data.name}' in "
                f"{listed(rows['season'].unique().sort().to_list())}."
            )
        notes += [
            *_about_matches(found, [m.key for m in metrics if m.shown]),
            *(about(table.label, w) for w in table.warnings),
        ]
        pieces.append(stored_piece(draft.storage, "measures", rows, facts))
    return pieces


def _keys(table: PlayerTable) -> list[str]:
    """Of the stored metrics. A percentage is among them as its parts."""
    known = (key for key in table.rows.columns if key in table.layout.metrics or key in METRICS)
    return [key for key in known if key != "starts" and table.rows[key].count()]


def _in_its_season(
    rows: pl.DataFrame, label: str, data: View, season: str | None, notes: list[str]
) -> pl.DataFrame:
    if season and rows["season"].n_unique() == 1:
        return rows.with_columns(season=pl.lit(data.season(season)))
    if data.seasons == [UNDATED] and rows["season"].n_unique() == 1:
        return rows.with_columns(season=pl.lit(UNDATED))
    if (rows["season"] == UNDATED).any() and not season and len(data.seasons) > 1:
        text = "{file} names no season, so it is taken as of {season}. Change that with {option:season}."
        notes.append(Notice("assumed", text, file=label, season=data.main_season))
    return rows.with_columns(
        pl.col("season").replace(UNDATED, data.season(season) if season else data.main_season)
    )


def _about_matches(found: pl.DataFrame, keys: list[str]) -> list[str]:
    notes = [
        f"Added {listed(keys, 20)}: {found['player_id'].count():,} of {plural(found.height, 'row')} fit "
        f"a player."
    ]
    if problems := [f"{name} {problem}" for name, problem in found["player", "problem"].drop_nulls().rows()]:
        notes.append(
            f"Left out: {listed(problems, 10)}. Give such rows a team, a year of birth or a player_id."
        )
    return notes
