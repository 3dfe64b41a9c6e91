"""From a dataset's imports of player tables to the tables that are still in use, and on to its profiles."""

import re
from typing import Any

import polars as pl

from scoutline.domain.competitions import describe
from scoutline.domain.errors import InputError
from scoutline.domain.metrics import METRICS
from scoutline.domain.notices import Notice, kind_of
from scoutline.domain.seasons import UNDATED, season_order
from scoutline.domain.text import fold, listed, plural
from scoutline.importing import rows_in_use
from scoutline.importing.overlaps import Sheet, Trust
from scoutline.importing.pieces import rows_of, stored_piece, with_labels
from scoutline.importing.summary import ImportSummary
from scoutline.importing.tables_build import rebuild
from scoutline.store.datasets import Draft
from scoutline.store.manifest import Import, Piece

_SAYS_NOTHING = re.compile(r"search.?results?|export|download|untitled|^(table|data|players?|sheet|book)\b")


def about_table(
    rows: pl.DataFrame, own_metrics: list[dict[str, Any]], season_given: bool, competition_given: bool
) -> dict[str, Any]:
    """What is needed to set a table against others."""
    season, competition = rows["season"].first(), rows["competition"].first()
    named = competition and not _SAYS_NOTHING.search(fold(str(competition)))
    own = [metric for metric in own_metrics if metric["key"] in rows]
    return {
        "metrics": [key for key in rows.columns if key in METRICS] + [metric["key"] for metric in own],
        "own_metrics": own,
        "season_trust": int(Trust.STATED if season_given else Trust(season != UNDATED)),
        "competition_trust": int(Trust.STATED if competition_given else Trust(bool(named))),
    }


def relabelled(draft: Draft, piece: Piece, labels: dict[str, str]) -> Piece:
    rows = with_labels(rows_of(draft.storage, piece), labels)
    if name := labels.get("competition"):
        rows = rows.with_columns(competition_stated=True, tournament=describe(name).tournament)
        if describe(name).gender == "women":
            rows = rows.with_columns(gender=pl.lit("women"), gender_assumed=False)
    if season := labels.get("season"):
        # The user's word on who is who names rows by their season.
        pins, was = draft.manifest.facts.get("pins", {}), piece.facts["seasons"][0]
        pins |= {season + key[len(was) :]: pin for key, pin in pins.items() if key.startswith(f"{was}|")}
    trust = {f"{label}_trust": int(Trust.STATED * (labels[label] != UNDATED)) for label in labels}
    return stored_piece(draft.storage, piece.label, rows, facts=piece.facts | trust | {"start": 0})


def settle(
    draft: Draft, imports: list[Import], summary: ImportSummary, added: Import | None, continues: bool
) -> None:
    """With `continues`, the rows in use before `added` are taken as stored, and not worked out again."""
    pieces: list[Piece] = []
    numbers = []
    for one in imports:
        pieces += (own := draft.storage.pieces(one))
        numbers.append(range(len(pieces) - len(own), len(pieces)))
    held = draft.table(rows_in_use.TABLE) if continues else None
    if held is not None and "name" not in held.columns:
        held = None  # An earlier release kept less of each row.
    for one, tables in list(zip(imports, numbers, strict=True))[0 if held is None else -1 :]:
        new = rows_in_use.outline(draft.storage, {number: pieces[number] for number in tables})
        outcome = rows_in_use.after(new.clear() if held is None else held, new, pieces, one.overlap)
        held = outcome.rows
    assert held is not None
    live = held["table"].unique().sort().to_list()
    as_read = {*imports[-1].seasons, *imports[-1].competitions}
    for one, tables in zip(imports, numbers, strict=True):
        its = held.filter(pl.col("table").is_between(tables.start, tables.stop, closed="left"))
        one.in_use = its.height
        if its.height:
            one.seasons = sorted(its["season"].unique(), key=season_order)
            one.competitions = its["competition"].drop_nulls().unique().sort().to_list()
    _declare(draft, [pieces[number] for number in live])
    if added and len(imports) > 1:
        _report(outcome, added, summary)
        _report_lacking(outcome, draft, summary)
        if not as_read.issuperset(added.seasons + added.competitions):
            # What was assumed from the file's name gave way to the labels of what it updates.
            summary.read = [line for line in summary.read if kind_of(line) != "assumed"]
            summary.read.append(f"It is filed under {listed(added.competitions + added.seasons, 6)}.")

    manifest = draft.manifest
    for name in manifest.facts.get("tables", []):
        del manifest.tables[name]
    in_use = dict.fromkeys(pieces[number].tables["rows"] for number in live)
    manifest.facts["tables"] = [f"table{place}" for place in range(len(in_use))]
    manifest.tables |= dict(zip(manifest.facts["tables"], in_use, strict=True))
    own_metrics = {metric["key"]: metric for n in live for metric in pieces[n].facts["own_metrics"]}
    manifest.facts |= {"metrics": list(own_metrics.values()), "provider": pieces[live[-1]].facts["provider"]}
    draft.put_table(rows_in_use.TABLE, held.sort("line"))
    rebuild(draft, summary, set(numbers[-1] if added else ()))


def _declare(draft: Draft, pieces: list[Piece]) -> None:
    """The kind follows from the tables in use, so correcting a mapping can change it."""
    last = pieces[-1].facts
    stale = [
        p.label for p in pieces if p.facts["header"] == last["header"] and p.facts["kind"] != last["kind"]
    ]
    if stale:
        raise InputError(
            f"{listed(stale, 3)} came in with the same columns read in another way. Import all such files "
            "again together, or remove the earlier imports."
        )
    for piece in pieces:
        draft.declare(piece.facts["kind"], piece.facts["source"])


def _report(outcome: rows_in_use.Outcome, added: Import, summary: ImportSummary) -> None:
    def named(sheet: Sheet) -> str:
        return (
            f"{sheet.label.rpartition('/')[2]} ({', '.join(filter(None, [sheet.competition, sheet.season]))})"
        )

    updates = {id(new) for _, new in outcome.verdicts.get("update", [])}
    for old, new in outcome.verdicts.get("unclear", []):
        if id(new) not in updates:
            text = (
                "{new} lists the same players as {old}, but their figures do not follow on from it. If it is "
                "an update, set {option:overlap} to replace. If it is another competition, set it to add. "
                "If it is another season, give {option:season}."
            )
            raise InputError(Notice("unclear_overlap", text, new=named(new), old=named(old)))
    for verdict, words in (
        ("update", "This updates {}."),
        ("other competition", "This is another competition than {}, so a player's minutes in both add up."),
    ):
        if earlier := list(dict.fromkeys(named(old) for old, _ in outcome.verdicts.get(verdict, []))):
            summary.read.append(words.format(listed(earlier, 3)))
    lacking = {key for old, new in outcome.verdicts.get("update", []) for key in old.metrics - new.metrics}
    if labels := sorted(METRICS[key].label if key in METRICS else key for key in lacking):
        summary.warnings.append(
            f"The update lacks {listed(labels)}, so the earlier file's rates stay for those."
        )
    summary.changed("Rows", added.in_use - outcome.updated, outcome.updated, outcome.gone.height)


def _report_lacking(outcome: rows_in_use.Outcome, draft: Draft, summary: ImportSummary) -> None:
    if names := [
        name
        for (file,), rows in outcome.gone.group_by("file", maintain_order=True)
        for name in draft.storage.scan(str(file)).select("player").collect().to_series()[rows["row"]]
    ]:
        summary.warnings.append(f"Removed, because the update no longer lists them: {listed(names, 10)}.")
    if outcome.spared:
        text = (
            "The update lacks {count} of the earlier file, so it may be cut off or filtered. They stay, with "
            "their earlier figures. If they should go, undo this import and repeat it with {option:overlap} "
            "set to replace."
        )
        summary.warnings.append(Notice("spared_rows", text, count=plural(outcome.spared, "player")))
