"""What `link` brings: Transfermarkt's tables, the user's own sheets, and a second source's measures."""

import msgspec
import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.seasons import season_end
from scoutline.importing.pieces import rows_of, stored_piece, with_labels
from scoutline.store import files
from scoutline.store.datasets import Draft
from scoutline.store.manifest import MEASURES, Import, Piece

# A later row replaces an earlier one that agrees with it in these.
KEYS = {
    "players": ["transfermarkt_id"],
    "valuations": ["transfermarkt_id", "date"],
    "transfers": ["transfermarkt_id", "date", "from_club", "to_club", "is_loan", "is_arrival"],
    "sheet": None,
}


def attachment(kind: str) -> str:
    return f"market-{kind}.parquet"


def settle(draft: Draft, imports: list[Import]) -> None:
    held = [(one, piece) for one in imports for piece in draft.storage.pieces(one)]
    # A file that comes again replaces itself, whatever season it is given.
    held = [pair for n, pair in enumerate(held) if all(_differ(pair[1], later) for _, later in held[n + 1 :])]
    used = []
    for kind, keys in KEYS.items():
        draft.manifest.attachments.pop(attachment(kind), None)
        frames = [
            rows_of(draft.storage, piece).with_columns(import_id=one.number)
            for one, piece in held
            if piece.label == kind
        ]
        if frames:
            rows = pl.concat(frames, how="diagonal_relaxed")
            rows = rows.unique(keys or rows.columns[:-1], keep="last", maintain_order=True)
            used += [rows["import_id"]]
            rows = rows.rename({"import_id": "turn"}) if kind == "sheet" else rows.drop("import_id")
            draft.attach(attachment(kind), files.frame_to_bytes(rows))
    measures = [(one, piece) for one, piece in held if piece.label == MEASURES]
    _attach_measures(draft, [piece for _, piece in measures])
    used += [pl.repeat(one.number, piece.facts["rows"], eager=True) for one, piece in measures]
    for one in imports:
        one.in_use = sum(int((numbers == one.number).sum()) for numbers in used)


def _attach_measures(draft: Draft, pieces: list[Piece]) -> None:
    for suffix in ("parquet", "json"):
        draft.manifest.attachments.pop(f"{MEASURES}.{suffix}", None)
    if pieces:
        frames = (rows_of(draft.storage, piece).with_columns(turn=turn) for turn, piece in enumerate(pieces))
        metrics = {metric["key"]: metric for piece in pieces for metric in piece.facts["metrics"]}
        draft.attach(f"{MEASURES}.parquet", files.frame_to_bytes(pl.concat(frames, how="diagonal_relaxed")))
        draft.attach(f"{MEASURES}.json", msgspec.json.encode(list(metrics.values())))


def _differ(one: Piece, other: Piece) -> bool:
    return "file" not in one.facts or one.facts["file"] != other.facts.get("file")


def relabelled(draft: Draft, piece: Piece, labels: dict[str, str]) -> Piece:
    if piece.label not in ("sheet", MEASURES) or "competition" in labels:
        raise InputError("Of prices, only a sheet of your own can be relabelled, and only with a season.")
    rows = with_labels(rows_of(draft.storage, piece), labels)
    if piece.label == "sheet":
        rows = rows.with_columns(valid_from=pl.lit(season_end(labels["season"]), pl.Date))
    return stored_piece(draft.storage, piece.label, rows, piece.facts)
