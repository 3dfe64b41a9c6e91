"""From a dataset's stored tables to its people and profiles."""

from datetime import date

import polars as pl

from scoutline.data.importing.summary import ImportSummary
from scoutline.domain.metrics import METRICS, Catalogue, Metric
from scoutline.domain.notices import Notice
from scoutline.domain.seasons import ended_by
from scoutline.domain.text import listed, plural
from scoutline.profiles.identity import Doubt, find_people
from scoutline.profiles.identity.ids import give_ids
from scoutline.profiles.tables import audit, clashes_with_club_season, table_profiles
from scoutline.profiles.tables.stints import Stints, join_tables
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


def stored_profiles(snapshot: Snapshot, until: date | None = None) -> pl.DataFrame:
    """With `until`, they are built again from the earlier seasons alone, which later ones help to fill in."""
    if until is None:
        return snapshot.storage.get_frame(snapshot.manifest.tables["profiles"])
    joined, people, _, catalogue = _people(snapshot, until)
    return table_profiles(people.hstack(joined.totals), catalogue)


def _people(snapshot: Snapshot, until: date | None) -> tuple[Stints, pl.DataFrame, pl.DataFrame, Catalogue]:
    facts = snapshot.manifest.facts
    catalogue = Catalogue([*METRICS, *(Metric(**fields) for fields in facts["metrics"])])
    tables = [snapshot.storage.get_frame(snapshot.manifest.tables[name]) for name in facts["tables"]]
    if until:
        tables = [rows for table in tables if (rows := table.filter(ended_by(table["season"], until))).height]
    joined = join_tables(tables, {metric.key for metric in catalogue if metric.kind == "count"})
    persons, doubts = find_people(joined.people, facts.get("pins", {}))
    people = joined.people.with_columns(person=pl.Series(persons))
    ids, aliases = give_ids(
        people, facts["provider"], _held(snapshot, "stints", "key"), _held(snapshot, "aliases", "alias")
    )
    people = people.with_columns(ids)
    return joined, people.with_columns(_remarks(people, doubts)), aliases, catalogue


def rebuild(draft: Draft, summary: ImportSummary, fresh: set[int]) -> None:
    """Store `stints`, `aliases` and `profiles`. The audit covers the tables whose numbers are in `fresh`."""
    joined, people, aliases, catalogue = _people(draft, None)
    is_fresh = pl.col("tables").list.eval(pl.element().is_in(list(fresh))).list.any()
    people = people.with_columns(fresh=is_fresh)
    stints = people.hstack(joined.totals)
    draft.put_table(
        "stints",
        people.select(*_OF_A_STINT, "age", "matches", "minutes", "merged", "doubt").sort(
            "key", "competition"
        ),
    )
    draft.put_table("aliases", aliases)
    draft.put_table("profiles", table_profiles(stints, catalogue))

    _report_people(people.filter(pl.col("fresh").any().over("player_id")), summary)
    summary.warnings += audit.out_of_step(joined.out_of_step.filter(is_fresh))
    summary.warnings += audit.audit(stints.filter("fresh"), catalogue)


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

    if moved := named(
        people.filter(pl.col("club").n_unique().over("player_id", "season") > 1), ["player_id", "season"]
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
            summary.warnings.append(Notice("doubtful_identity", text, players=listed(doubtful, 5)))
    if clashing := named(people.filter(clashes_with_club_season()), ["player_id"]):
        summary.warnings.append(
            f"The tournament rows of {listed(clashing, 3)} are left out, because their clubs' season has "
            "the same year. Import the tournament into a dataset of its own."
        )
