"""A dataset of format 1 has no list of imports. One is worked out from what it holds."""

from collections.abc import Iterator

from scoutline.importing import price_files, tables_settle
from scoutline.importing.pieces import about_rows
from scoutline.store.datasets import Snapshot
from scoutline.store.manifest import Import, Piece


def imports(snapshot: Snapshot) -> list[tuple[Import, list[Piece]]]:
    found = [*_data(snapshot), *_prices(snapshot)] if snapshot.manifest.tables else []
    for number, (one, _) in enumerate(found, 1):
        one.number, one.files = number, ["(file names not kept)"]
    return found


def _data(snapshot: Snapshot) -> Iterator[tuple[Import, list[Piece]]]:
    """Each player table is an import. Events and shots were merged, so they are one."""
    manifest = snapshot.manifest
    for name in manifest.facts.get("tables") or ["matches" if manifest.kind == "events" else "shot_rows"]:
        rows = snapshot.storage.get_frame(manifest.tables[name])
        piece = Piece("an earlier import", {"rows": manifest.tables[name]}, facts=about_rows(rows))
        if manifest.kind == "events":
            piece.tables["players"], piece.parts = manifest.tables["players"], manifest.parts
            piece.facts["unrecorded"] = manifest.facts["unrecorded"]
        elif manifest.kind == "shots":
            piece.facts["file"] = name
        else:
            _, file, *season = name.split("-")
            own = manifest.facts["metrics"]
            piece.facts |= tables_settle.about_table(
                rows, own, bool(season), rows["competition_stated"].any()
            )
            piece.facts |= {"file": file, "header": file, "provider": manifest.facts["provider"]}
            piece.facts |= {"kind": manifest.kind, "source": manifest.source}
        yield Import(kind=manifest.kind, source=manifest.source), [piece]


def _prices(snapshot: Snapshot) -> Iterator[tuple[Import, list[Piece]]]:
    for source, kinds in (("transfermarkt", ("players", "valuations")), ("own sheet", ("sheet",))):
        held = {kind: snapshot.manifest.attachments.get(price_files.attachment(kind)) for kind in kinds}
        pieces = [
            Piece(kind, {"rows": file}, facts=about_rows(snapshot.storage.get_frame(file)))
            for kind, file in held.items()
            if file
        ]
        if pieces:
            yield Import(kind="prices", source=source), pieces
