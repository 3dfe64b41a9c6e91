"""From a dataset's stored tables to its people and profiles."""

from dataclasses import dataclass, replace
from datetime import date

import polars as pl

from scoutline.domain import progress
from scoutline.domain.metrics import METRICS, Catalogue, Metric
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import ended_by
from scoutline.domain.text import listed, plural
from scoutline.importing.rows_in_use import LABELS, TABLE
from scoutline.importing.summary import ImportSummary
from scoutline.people.careers import Doubt, find_people
from scoutline.people.ids import give_ids
from scoutline.profiles.competitions import competition_facts, open_questions, with_countries
from scoutline.profiles.tables import audit, clashes_with_club_season, table_spells
from scoutline.profiles.tables.stints import FACTS, Stints, Tables, join_tables
from scoutline.store.cache import SPELLS
from scoutline.store.datasets import Draft, Snapshot

_OF_A_STINT = [
    "key",
    "player_id",
    "player",
    "season",
    "team",
    "competition",
    "positions",
    "nation",
    "birth_year",
]


def build_spells(snapshot: Snapshot, until: date | None) -> pl.DataFrame:
    """Each spell with all that its tables say. With `until`, as if no later season had been imported."""
    return _build(snapshot, until, as_stored=until is None).spells


def rebuild(draft: Draft, summary: ImportSummary, fresh: set[int]) -> None:
    """Store `stints` and `aliases`. The audit covers the tables whose numbers are in `fresh`."""
    progress.report("Working out who is who")
    built = _build(draft, None)
    is_fresh = pl.col("tables").list.eval(pl.element().is_in(list(fresh))).list.any()
    people = built.people.with_columns(*_remarks(built.people, built.doubts), fresh=is_fresh)
    stints = people.select(*_OF_A_STINT, "age", "matches", "minutes", "merged", "doubt")
    draft.put_table("stints", stints.sort("key", "competition"))
    draft.put_table("aliases", built.aliases)
    draft.manifest.tables.pop("profiles", None)
    draft.storage.cache(draft.manifest.revision()).frame(SPELLS, lambda: built.spells)

    _report_people(people.filter(pl.col("fresh").any().over("player_id")), summary)
    competitions = competition_facts(built.spells, draft.manifest.facts.get("competitions", {}))
    summary.read += open_questions(competitions.join(people.filter("fresh"), on="competition", how="semi"))
    summary.warnings += audit.out_of_step(built.joined.out_of_step.filter(is_fresh))
    summary.warnings += audit.audit(people.hstack(built.joined.totals).filter("fresh"), _catalogue(draft))


@dataclass(frozen=True)
class _Built:
    joined: Stints
    people: pl.DataFrame
    doubts: list[Doubt]
    aliases: pl.DataFrame
    spells: pl.DataFrame


def _build(snapshot: Snapshot, until: date | None, *, as_stored: bool = False) -> _Built:
    facts, catalogue = snapshot.manifest.facts, _catalogue(snapshot)
    corrections = facts.get("competitions", {})
    tables = _rows_in_use(snapshot)
    if until:
        tables = [replace(one, rows=one.rows.filter(ended_by(one.rows["season"], until))) for one in tables]
        tables = [one for one in tables if one.rows.height]
    joined = join_tables(tables, {metric.key for metric in catalogue if metric.kind == "count"}, corrections)
    persons = _stored_people(snapshot, joined.people) if as_stored else None
    doubts: list[Doubt] = []
    if persons is None:
        persons, doubts = find_people(with_countries(joined.people, corrections), facts.get("pins", {}))
    people = joined.people.with_columns(person=persons)
    ids, aliases = give_ids(
        people, facts["provider"], _held(snapshot, "stints", "key"), _held(snapshot, "aliases", "alias")
    )
    people = people.with_columns(ids)
    stints = people.select("player_id", "key", "club", "tier", *FACTS).hstack(joined.totals)
    return _Built(joined, people, doubts, aliases, table_spells(stints, catalogue, corrections))


def _stored_people(snapshot: Snapshot, stints: pl.DataFrame) -> pl.Series | None:
    """Who was who at the last change, if that covers every stint. A new release alone changes nobody's id."""
    held = snapshot.table("stints")
    if held is None:
        return None
    found = stints.select("key", "competition")
    for by in (["key", "competition"], ["key"]):
        found = found.join(
            held.select(*by, "player_id").unique(by, keep="first"), by, how="left", maintain_order="left"
        )
    ids = found["player_id"].fill_null(found["player_id_right"])
    return None if ids.has_nulls() else ids.rank("dense")


def _rows_in_use(snapshot: Snapshot) -> list[Tables]:
    """Format 1 kept a file for each table, and no list of the rows in use."""
    held, found = snapshot.table(TABLE), []
    by_file = (
        {}
        if held is None
        else held.select(*LABELS, "table", "row", "file").partition_by("file", as_dict=True)
    )
    for number, name in enumerate(snapshot.manifest.facts["tables"]):
        whole = snapshot.storage.get_frame(file := snapshot.manifest.tables[name])
        whole = whole.rename({"potential": "game_potential"}, strict=False)  # Its name in formats 1 and 2.
        rows = by_file.get((file,), pl.select(table=number, row=pl.int_range(whole.height)))
        found.append(Tables.of(whole, rows))
    return found


def _catalogue(snapshot: Snapshot) -> Catalogue:
    return Catalogue([*METRICS, *(Metric(**fields) for fields in snapshot.manifest.facts["metrics"])])


def _held(snapshot: Snapshot, table: str, key: str) -> pl.DataFrame:
    held = snapshot.table(table)
    return pl.DataFrame(schema={key: pl.String, "player_id": pl.String}) if held is None else held


def _remarks(people: pl.DataFrame, doubts: list[Doubt]) -> list[pl.Series]:
    """For each stint in doubt, a sentence on the other stint, and whether the two were merged."""
    words = pl.repeat(None, people.height, dtype=pl.String).alias("doubt")
    remarks = pl.select(words, merged=pl.repeat(None, people.height, dtype=pl.Boolean))
    said: dict[int, tuple[str, bool]] = {}
    teams, seasons, ids = (people[column] for column in ("team", "season", "player_id"))
    for doubt in doubts:
        for stint, other in ((doubt.one, doubt.other), (doubt.other, doubt.one)):
            verb = "merged with" if doubt.merged else f"kept apart from {ids[other]},"
            said[stint] = (
                f"{verb} {teams[other] or 'no club'} {seasons[other]}: {doubt.reason}",
                doubt.merged,
            )
    return [
        column.scatter(sorted(said), [said[stint][place] for stint in sorted(said)]) if said else column
        for place, column in enumerate(remarks)
    ]


def _report_people(people: pl.DataFrame, summary: ImportSummary) -> None:
    def named(stints: pl.DataFrame, by: list[str]) -> list[str]:
        groups = (
            stints.sort("key")
            .group_by(by, maintain_order=True)
            .agg(
                pl.col("player").first(),
                pl.col("minutes").sum(),
                pl.col("team").drop_nulls().unique(maintain_order=True),
            )
        )
        most_played = groups.sort("minutes", descending=True, maintain_order=True)
        return (
            most_played.select(pl.format("{} ({})", "player", pl.col("team").list.head(4).list.join(", ")))
            .to_series()
            .to_list()
        )

    profile = ["player_id", "season"]
    if moved := named(
        people.filter(((pl.col("club").n_unique() > 1) & pl.col("fresh").any()).over(profile)), profile
    ):
        summary.read.append(
            f"Merged the clubs of {plural(len(moved), 'season')} into one profile each: {listed(moved, 3)}."
        )
    for merged, words in (
        (True, "Merged on thin evidence"),
        (False, "Kept apart, though they may be one person"),
    ):
        if doubtful := named(people.filter(merged=merged), ["player_id" if merged else "name"]):
            text = words + ": {players}. {command:identity} shows why, and can overrule it."
            summary.warnings.append(Notice("doubtful_identity", text, players=listed(doubtful, 3)))
    if clashing := named(people.filter(clashes_with_club_season()), ["player_id"]):
        summary.warnings.append(
            f"The tournament rows of {listed(clashing, 3)} are left out, because their clubs' season has "
            "the same year. Import the tournament into a dataset of its own."
        )
