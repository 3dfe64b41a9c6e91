"""A dataset is the list of its imports. Whenever the list changes, the rest is made again from it."""

from datetime import date

import msgspec
import polars as pl

from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import parse_season, season_order
from scoutline.domain.text import listed
from scoutline.importing import events, format_1, price_files, shots, tables_settle
from scoutline.importing.summary import ImportSummary
from scoutline.store.datasets import Draft, Snapshot
from scoutline.store.manifest import Import, Piece

_KINDS = {"events": events, "shots": shots, "tables": tables_settle, "attributes": tables_settle}
_USERS_FACTS = ("pins", "competitions")
_LISTING = pl.Schema(
    {"import_id": pl.Int64(), "files": pl.String(), "date": pl.Date()}
    | dict.fromkeys(["kind", "season", "competition"], pl.String())
    | {"rows": pl.Int64(), "in_use": pl.Int64(), "mapping": pl.String()}
)


def listing(snapshot: Snapshot) -> pl.DataFrame:
    imports = snapshot.manifest.imports or [
        _described(one, pieces) for one, pieces in format_1.imports(snapshot)
    ]
    rows = [
        (
            *(one.number, ", ".join(one.files), one.day, one.kind),
            *(", ".join(one.seasons) or None, ", ".join(one.competitions) or None),
            *(one.rows, one.in_use, one.mapping or None),
        )
        for one in imports
    ]
    return pl.DataFrame(rows, _LISTING, orient="row")


def is_the_last_change(snapshot: Snapshot, number: int) -> bool:
    """Whether `undo` would take this import back."""
    if not (changes := snapshot.manifest.changes):
        return False
    return number not in (one.number for one in snapshot.storage.state_before(changes[-1]).imports)


def add(draft: Draft, new: Import, pieces: list[Piece], summary: ImportSummary) -> None:
    """Put an import at the end of the list. The last one, brought again, changes nothing."""
    continues = bool(draft.manifest.imports)
    imports = _imports(draft)
    last = next((one for one in reversed(imports) if (one.kind == "prices") == (new.kind == "prices")), None)
    if last and last.overlap == new.overlap and _contents(draft.storage.pieces(last)) == _contents(pieces):
        summary.import_id = last.number
        summary.read.append(f"Nothing changed: this is import {last.number} again.")
        return
    new.number, new.day = max((one.number for one in imports), default=0) + 1, date.today()
    imports.append(_stored(new, pieces, draft))
    summary.import_id = new.number
    _settle(draft, new, summary, added=new, continues=continues)


def remove(draft: Draft, number: int, summary: ImportSummary) -> None:
    gone = _numbered(draft, number)
    draft.manifest.imports.remove(gone)
    _settle(draft, gone, summary)


def remove_prices(draft: Draft) -> None:
    draft.manifest.imports = [one for one in _imports(draft) if one.kind != "prices"]
    price_files.settle(draft, [])


def relabel(
    draft: Draft, number: int, summary: ImportSummary, season: str | None, competition: str | None
) -> None:
    """File an import under another season or competition, as if it had come with them."""
    one = _numbered(draft, number)
    labels = {"season": season and parse_season(season), "competition": competition and competition.strip()}
    for label, held in (("season", one.seasons), ("competition", one.competitions)):
        if labels[label] and len(held) > 1:
            text = (
                "Import {number} holds several {label}s: {held}. "
                "To move one of its files, import that file again with {option:" + label + "}."
            )
            raise InputError(Notice("several_labels", text, number=number, label=label, held=listed(held)))
    given = {label: value for label, value in labels.items() if value}
    if not given:
        raise InputError(Notice("no_label", "Give a new {option:season} or {option:competition}."))
    reader = price_files if one.kind == "prices" else _KINDS[one.kind]
    _stored(one, [reader.relabelled(draft, piece, given) for piece in draft.storage.pieces(one)], draft)
    _settle(draft, one, summary)


def _imports(draft: Draft) -> list[Import]:
    if not draft.manifest.imports:
        draft.manifest.imports = [_stored(one, pieces, draft) for one, pieces in format_1.imports(draft)]
    return draft.manifest.imports


def _numbered(draft: Draft, number: int) -> Import:
    by_number = {one.number: one for one in _imports(draft)}
    if number not in by_number:
        known = listed([str(other) for other in by_number], 20) or "none"
        raise NotFoundError(f"Dataset '{draft.name}' has no import {number}. It has {known}.")
    return by_number[number]


def _contents(pieces: list[Piece]) -> bytes:
    return msgspec.json.encode([(piece.tables, piece.parts, piece.facts) for piece in pieces], order="sorted")


def _stored(one: Import, pieces: list[Piece], draft: Draft) -> Import:
    one.pieces = draft.storage.put_pieces(pieces)
    return _described(one, pieces)


def _described(one: Import, pieces: list[Piece]) -> Import:
    one.rows = one.in_use = sum(piece.facts["rows"] for piece in pieces)
    one.seasons = sorted({name for piece in pieces for name in piece.facts["seasons"]}, key=season_order)
    one.competitions = sorted({name for piece in pieces for name in piece.facts["competitions"]})
    return one


def _settle(
    draft: Draft,
    changed: Import,
    summary: ImportSummary,
    added: Import | None = None,
    continues: bool = False,
) -> None:
    manifest = draft.manifest
    imports = [one for one in manifest.imports if (one.kind == "prices") == (changed.kind == "prices")]
    if changed.kind == "prices":
        price_files.settle(draft, imports)
        return
    manifest.source = ""
    if not imports:
        manifest.tables, manifest.parts = {}, {}
        manifest.facts = {name: manifest.facts[name] for name in _USERS_FACTS if name in manifest.facts}
        return
    kind = _KINDS[imports[0].kind]
    if kind is tables_settle and _KINDS[changed.kind] is kind:
        tables_settle.settle(draft, imports, summary, added, continues)
        return
    for one in imports:
        assert one.kind != "prices"
        draft.declare(one.kind, one.source)
    new, updated, gone = kind.settle(draft, imports, summary)
    if added and len(imports) > 1:
        summary.changed("Matches" if kind is events else "Shots", new, updated, gone)
