"""From a dataset's stored tables to its people and profiles."""

from dataclasses import replace
from datetime import date

import polars as pl

from scoutline.domain import progress, schema
from scoutline.domain.metrics import METRICS, Catalogue, Metric
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import ended_by
from scoutline.domain.text import listed, plural
from scoutline.importing.rows_in_use import LABELS, TABLE
from scoutline.importing.summary import ImportSummary
from scoutline.people.careers import Doubt, find_newcomers, find_people
from scoutline.people.ids import give_ids
from scoutline.profiles.competitions import competition_facts, open_questions, with_countries
from scoutline.profiles.tables import audit, clashes_with_club_season, table_spells
from scoutline.profiles.tables.stints import FACTS, Stints, Tables, Totals, join_tables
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
_STORED = pl.Schema(
    dict.fromkeys(("key", "competition", "player_id", "doubt"), pl.String())
    | {"birth_year": pl.Int32(), "merged": pl.Boolean()}
)

# In a dataset of this size, an import that adds no more than this share of stints compares only those.
MANY_STINTS, _FEW_NEW = 20_000, 0.05


def build_spells(snapshot: Snapshot, until: date | None) -> pl.DataFrame:
    """Each spell with all that its tables say. With `until`, as if no later season had been imported."""
    joined = _joined(snapshot, until)
    # A new release alone changes nobody's id.
    known = None if until else _as_stored(snapshot, joined.people)["person"]
    if known is None or known.has_nulls():
        known, _ = find_people(*_to_compare(snapshot, joined.people))
    people, _ = _with_ids(snapshot, joined.people, known)
    return _spells(snapshot, people, joined.totals).drop("stint")


def rebuild(draft: Draft, summary: ImportSummary, fresh: set[int]) -> None:
    """Store `stints` and `aliases`. `fresh` has the numbers of the tables that an import has just added."""
    progress.report("Working out who is who")
    joined = _joined(draft, None)
    is_fresh = pl.col("tables").list.eval(pl.element().is_in(list(fresh))).list.any()
    people, aliases = _identified(draft, joined.people.with_columns(fresh=is_fresh))
    out_of_step = audit.out_of_step(joined.out_of_step.filter(is_fresh))
    spells = _spells(draft, people, joined.totals)
    del joined  # It holds every table that was read.
    stints = people.select(*_OF_A_STINT, "age", "matches", "minutes", "merged", "doubt")
    draft.put_table("stints", stints.sort("key", "competition"))
    draft.put_table("aliases", aliases)
    draft.manifest.tables.pop("profiles", None)
    draft.storage.cache(draft.manifest.revision()).frame(SPELLS, lambda: spells.drop("stint"))

    _report_people(
        people.filter(pl.col("player_id").is_in(pl.col("player_id").filter("fresh").implode())), summary
    )
    competitions = competition_facts(spells, draft.manifest.facts.get("competitions", {}))
    summary.read += open_questions(competitions.join(people.filter("fresh"), on="competition", how="semi"))
    summary.warnings += out_of_step
    summary.warnings += audit.audit(spells.filter(people["fresh"].gather(spells["stint"])), _catalogue(draft))


def _joined(snapshot: Snapshot, until: date | None) -> Stints:
    tables = _rows_in_use(snapshot)
    if until:
        tables = [replace(one, rows=one.rows.filter(ended_by(one.rows["season"], until))) for one in tables]
        tables = [one for one in tables if one.rows.height]
    counts = {metric.key for metric in _catalogue(snapshot) if metric.kind == "count"}
    return join_tables(tables, counts, snapshot.manifest.facts.get("competitions", {}))


def _spells(snapshot: Snapshot, people: pl.DataFrame, totals: Totals) -> pl.DataFrame:
    stints = people.select("stint", "player_id", "key", "club", "tier", *FACTS)
    return table_spells(stints, totals, _catalogue(snapshot), snapshot.manifest.facts.get("competitions", {}))


def _to_compare(snapshot: Snapshot, stints: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, str]]:
    facts = snapshot.manifest.facts
    is_open = stints["source_id"].has_nulls()
    return with_countries(stints, facts.get("competitions", {})) if is_open else stints, facts.get("pins", {})


def _identified(draft: Draft, stints: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The stints with `player_id`, `doubt` and `merged`, and the aliases."""
    stored = None
    if stints.height >= MANY_STINTS and stints["source_id"].has_nulls() and stints["fresh"].any():
        stored = _as_stored(draft, stints)
        # An update that corrects a year of birth, or brings an id, may show him to be someone else.
        own_id = (f"{draft.manifest.facts['provider']}:" + stints["source_id"]).to_frame("alias")
        led_to = own_id.join(_held(draft, "aliases", "alias"), "alias", "left", maintain_order="left")
        is_changed = stints["fresh"] & (
            stored["birth_year"].ne_missing(stints["birth_year"])
            | (led_to["player_id"].fill_null(led_to["alias"]) != stored["player_id"]).fill_null(False)
        )
        stored = stored.with_columns(pl.when(~is_changed).then(pl.col("person", "doubt", "merged")))
    if stored is None or stored["person"].null_count() > _FEW_NEW * stints.height:
        (persons, doubts), stored = find_people(*_to_compare(draft, stints)), None
    else:
        persons, doubts = find_newcomers(*_to_compare(draft, stints), stored["person"])
    people, aliases = _with_ids(draft, stints, persons)
    remarks = _remarks(people, doubts)
    if stored is not None:
        is_as_before = persons.eq_missing(stored["person"])
        remarks = [new.fill_null(stored[new.name].set(~is_as_before, None)) for new in remarks]
    return people.with_columns(remarks), aliases


def _with_ids(
    snapshot: Snapshot, stints: pl.DataFrame, persons: pl.Series
) -> tuple[pl.DataFrame, pl.DataFrame]:
    people, provider = stints.with_columns(person=persons), snapshot.manifest.facts["provider"]
    ids, aliases = give_ids(
        people, provider, _held(snapshot, "stints", "key"), _held(snapshot, "aliases", "alias")
    )
    return people.with_columns(ids), aliases


def _as_stored(snapshot: Snapshot, stints: pl.DataFrame) -> pl.DataFrame:
    """What the last change said of each stint, with its `person` as a number. Null for a new one."""
    if (held := snapshot.table("stints")) is None:
        held = _STORED.to_frame()
    held = schema.conform(held, _STORED).with_row_index("row")
    found = stints.select("key", "competition")
    for by in (["key", "competition"], ["key"]):
        found = found.join(
            held.select(*by, "row").unique(by, keep="first"), by, "left", maintain_order="left"
        )
    stored = held.select(pl.all().gather(found["row"].fill_null(found["row_right"])))
    return stored.with_columns(person=pl.col("player_id").rank("dense") - 1)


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
