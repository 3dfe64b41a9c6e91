"""Taking in what the user brings to `link`: all of it or nothing."""

import re
from collections.abc import Mapping
from pathlib import Path

import polars as pl

from scoutline.data import measures
from scoutline.data.prices import brought, links
from scoutline.data.view import View
from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import season_order
from scoutline.domain.text import listed, plural
from scoutline.importing import ImportSummary, file_names, history, price_files
from scoutline.importing.pieces import stored_piece
from scoutline.profiles.prices import last_days
from scoutline.readers.sources import gathered
from scoutline.readers.tables.prices import is_a_sheet, read_prices
from scoutline.readers.tables.reader import PlayerTable
from scoutline.store import files
from scoutline.store.datasets import Draft
from scoutline.store.manifest import Import

_CORRECTIONS = price_files.attachment("corrections")


def apply(
    data: View,
    paths: list[str | Path],
    corrections: Mapping[str, int | str | None],
    season: str | None,
    clear: bool,
    mapping: Path | None = None,
    encoding: str | None = None,
) -> list[str]:
    """Returns notes on what was read."""
    given, tables, labels, notes = _read(paths, mapping, encoding) if paths else ({}, [], [], [])
    if season and "sheet" not in given and not tables:
        words = "{option:season} dates a sheet of your own. Transfermarkt's valuations have their dates."
        raise InputError(Notice("option", words))
    names = file_names(labels)
    with data.change(f"importing {listed(names, 3)}" if names else "a change to the price links") as draft:
        if clear:
            history.remove_prices(draft)
            draft.manifest.attachments.pop(_CORRECTIONS, None)

        def changed() -> View:
            """Each step sees those before it."""
            return View(data.store, draft)

        pieces = measures.pieces_of(tables, changed(), draft, season, notes) if tables else []
        for kind in (kind for kind in price_files.KEYS if kind in given):
            rows = _dated(given[kind], changed(), season, notes) if kind == "sheet" else given[kind]
            facts = {"file": files.digest(files.frame_to_bytes(given[kind]))}
            pieces.append(stored_piece(draft.storage, kind, rows, facts))
            if kind == "sheet" and season:
                pieces[-1].facts["seasons"] = [changed().season(season)]
        if pieces:
            source = "own sheet" if [piece.label for piece in pieces] == ["sheet"] else "transfermarkt"
            source = "transfers" if [piece.label for piece in pieces] == ["transfers"] else source
            source = "measures" if tables else source
            history.add(
                draft, Import(kind="prices", source=source, files=names), pieces, ImportSummary(data.name)
            )
        if (corrections or {"valuations", "corrections"} & given.keys()) and brought(
            changed(), "players"
        ) is None:
            raise InputError("Transfermarkt's players table is needed too: it has the names behind the ids.")
        if "corrections" in given:
            _correct(changed(), draft, _edits(given["corrections"], changed(), notes))
        if corrections:
            said = [
                (changed().find(player)["player_id"], _id(number)) for player, number in corrections.items()
            ]
            _correct(
                changed(),
                draft,
                pl.DataFrame(said, {"player_id": pl.String, "transfermarkt_id": pl.Int64}, orient="row"),
            )
    return notes


def _read(
    paths: list[str | Path], mapping: Path | None, encoding: str | None
) -> tuple[dict[str, pl.DataFrame], list[PlayerTable], list[str], list[str]]:
    """The prices of each kind, or else tables of measures; the files that had them; and notes."""
    found: dict[str, list[pl.DataFrame]] = {}
    notes: list[str] = []
    skipped, used = [], []
    with gathered(paths, encoding=encoding) as sources:
        for source in sources:
            if not mapping and (read := read_prices(source, notes)):
                found.setdefault(read[0], []).append(read[1])
                used.append(source.label)
            else:
                skipped.append(source.label)
        if not found and (tables := measures.read_measures([s for s in sources if is_a_sheet(s)], mapping)):
            return {}, tables, [table.label for table in tables], []
    if not found:
        raise InputError(
            f"{listed(skipped, 3)}: there are no prices or measures in it. Give Transfermarkt's players, "
            "player_valuations or transfers tables, or a sheet with a column player or player_id and one "
            "of value, wage and contract_until, or a table of players and numbers."
        )
    notes += [f"Skipped, with no prices in them: {listed(skipped)}."] if skipped else []
    return {kind: pl.concat(frames) for kind, frames in found.items()}, [], used, notes


def _dated(sheet: pl.DataFrame, data: View, season: str | None, notes: list[str]) -> pl.DataFrame:
    """A row that says neither day nor season is of today, which the dataset's latest season stands for."""
    profiles = data.imported_profiles
    of_clubs = profiles.filter(~pl.col("tournament").fill_null(False))["season"].unique()
    default = data.season(season) if season else max(of_clubs.to_list() or data.seasons, key=season_order)
    if (
        sheet.select(pl.all_horizontal(pl.col("date", "season").is_null()).any()).item()
        and len(data.seasons) > 1
    ):
        notes.append(
            Notice(
                "assumed",
                "The sheet's rows with no date or season are taken as of {season}. "
                "Change that with {option:season}.",
                season=default,
            )
        )
    ends = last_days(sheet["season"].fill_null(default))
    stated = pl.col("season").is_not_null() | bool(season)
    return sheet.with_columns(valid_from=pl.when(stated).then(ends).otherwise(pl.coalesce("date", ends)))


def _edits(listed_links: pl.DataFrame, data: View, notes: list[str]) -> pl.DataFrame:
    """The rows of a file of links that differ from the links as they are."""
    listed_links = listed_links.with_columns(pl.col("player_id").replace(data.aliases))
    now = links(data).select("player_id", now="transfermarkt_id")
    if strangers := listed_links.join(now, on="player_id", how="anti", maintain_order="left")[
        "player_id"
    ].to_list():
        notes.append(f"Not in this dataset, so not linked: {listed(strangers, 5)}.")
    edits = listed_links.join(now, on="player_id", maintain_order="left").filter(
        pl.col("transfermarkt_id").ne_missing(pl.col("now"))
    )
    notes.append(f"Took {plural(edits.height, 'correction')} from the file.")
    return edits.drop("now")


def _correct(data: View, draft: Draft, corrections: pl.DataFrame) -> None:
    players = brought(data, "players")
    assert players is not None
    unknown = corrections.drop_nulls().join(players, on="transfermarkt_id", how="anti", maintain_order="left")
    if unknown.height:
        ids = listed([str(number) for number in unknown["transfermarkt_id"]])
        raise NotFoundError(f"Transfermarkt's players table has nobody with the id {ids}.")
    if (held := brought(data, "corrections")) is not None:
        corrections = pl.concat([held, corrections])
    latest = corrections.unique("player_id", keep="last", maintain_order=True)
    draft.attach(_CORRECTIONS, files.frame_to_bytes(latest))


def _id(text: int | str | None) -> int | None:
    if text is None:
        return None
    if found := re.search(r"(?:^|transfermarkt:|/spieler/)(\d{1,12})/?$", str(text).strip()):
        return int(found[1])
    raise InputError(
        f"'{text}' is not a Transfermarkt id. It is the number that ends the address of his page."
    )
