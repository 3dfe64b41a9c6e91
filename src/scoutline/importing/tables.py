"""
Importing tables of players.

Each table is stored as it was read. `tables_settle` then works out which rows are in use.
"""

from dataclasses import asdict, replace
from typing import Any

import polars as pl

from scoutline.domain import progress
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice, joined
from scoutline.domain.seasons import UNDATED, season_order
from scoutline.domain.text import listed, plural
from scoutline.importing.genders import settle_genders
from scoutline.importing.pieces import stored_together
from scoutline.importing.summary import ImportSummary, about
from scoutline.importing.tables_settle import about_table
from scoutline.readers.grids import column_key
from scoutline.readers.plan import ImportOptions
from scoutline.readers.sources import Source
from scoutline.readers.tables.fields import HEADER_WORDS
from scoutline.readers.tables.layout import ColumnRule, name_key
from scoutline.readers.tables.mapping import read_mapping, write_mapping
from scoutline.readers.tables.reader import NotPlayersError, PlayerTable, read_each
from scoutline.readers.tables.tidying import contradicting_ages
from scoutline.store import files
from scoutline.store.datasets import Draft
from scoutline.store.manifest import Import, Piece

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", ".html", ".htm", ".rtf")
_HEADERS = set(map(column_key, HEADER_WORDS))
_MOST_ASSUMPTIONS = 3
# About fifteen libraries of all the world's leagues. All of it is held in memory at once.
MAX_MEGABYTES = 1500


def recognises(source: Source, header: set[str]) -> bool:
    """Any table. One that lists no players is refused later, with the reason."""
    return source.suffix in _SUFFIXES or len(header & _HEADERS) > 1


def run(
    draft: Draft, sources: list[Source], options: ImportOptions, summary: ImportSummary
) -> tuple[Import, list[Piece]]:
    if (megabytes := sum(source.size for source in sources) / 1e6) > MAX_MEGABYTES:
        raise InputError(
            f"These tables are {megabytes:,.0f} MB, and the limit of one import is {MAX_MEGABYTES:,} MB. "
            "Split them over several datasets, for example by season."
        )
    mapping = read_mapping(options.mapping) if options.mapping else {}
    tables = _read_all(sources, options, mapping, summary)
    if not options.mapping_remembered:
        _check_mapping_fits(mapping, list(tables.values()), options)
    ask_about_columns(draft, list(tables.values()))
    _share_kind(list(tables.values()))
    _share_season(list(tables.values()))
    settle_genders(draft, list(tables.values()), options.gender)
    summary.details += [about(table.label, line) for table in tables.values() for line in table.assumed]
    for column, given in (("season", options.season), ("competition", options.competition)):
        if given:
            _overrule(list(tables.values()), column, given, options.overrules, summary)
    for table in tables.values():
        _check_season(table)
    read = [(table.label, table.rows, _facts(content, table)) for content, table in tables.items()]
    pieces = stored_together(draft.storage, read)
    summary.read += _describe(list(tables.values()))
    summary.warnings += [about(table.label, line) for table in tables.values() for line in table.warnings]
    _write_assumptions(draft, list(tables.values()), options, summary)
    last = list(tables.values())[-1]
    return Import(kind=last.layout.kind, source=last.format.source), pieces


def _facts(content: str, table: PlayerTable) -> dict[str, Any]:
    own = [asdict(metric) for metric in table.layout.metrics.values()]
    from_a_name = any(remark.field == "competition" for remark in table.assumed)
    stated = "competition" in table.from_options or (
        table.rows["competition_stated"].any() and not from_a_name
    )
    facts = about_table(table.rows, own, "season" in table.from_options, stated)
    header = files.digest(repr(sorted(column.label for column in table.layout.rules)).encode())
    facts |= {"file": content, "header": header, "kind": table.layout.kind, "partial": table.is_partial}
    return facts | {"provider": table.format.provider, "source": table.format.source}


def _read_all(
    sources: list[Source], options: ImportOptions, mapping: dict[str, ColumnRule], summary: ImportSummary
) -> dict[str, PlayerTable]:
    """The tables, by a checksum of their file."""
    tables: dict[str, PlayerTable] = {}
    refusals = []
    read = dict(progress.track(read_each(sources, options, mapping), "Reading tables", len(sources)))
    for source in sources:
        if isinstance(found := read[source], NotPlayersError):
            refusals.append(found)
            continue
        content = files.digest(source.read())
        if twin := tables.get(f"{content}0"):
            text = "{file}: it is the same file as {other}, and counts once."
            summary.skipped.append(Notice("same_file", text, file=twin.label, other=source.name))
        tables |= {f"{content}{number}": table for number, table in enumerate(found)}
    if not tables:
        raise refusals[0]
    summary.skipped += [refusal.notice for refusal in refusals]
    known = {content: table for content, table in tables.items() if table.format.known}
    for content in tables.keys() - known.keys() if known else ():
        summary.skipped.append(
            f"{tables[content].label}: its layout is not the others'. Import it into a dataset of its own."
        )
    summary.skipped.sort()
    return known or tables


def _check_mapping_fits(
    mapping: dict[str, ColumnRule], tables: list[PlayerTable], options: ImportOptions
) -> None:
    present = {name_key(column.label) for table in tables for column in table.layout.rules}
    if absent := [
        label for label in mapping if name_key(label) not in present and mapping[label].role != "ignore"
    ]:
        raise InputError(
            f"{options.mapping}: it names columns that the table does not have: {listed(absent)}."
        )


def _share_kind(tables: list[PlayerTable]) -> None:
    """A sheet of ratings beside one with minutes adds columns to the same players."""
    if any(table.layout.kind == "tables" for table in tables) and len({t.format for t in tables}) == 1:
        for table in tables:
            table.layout = replace(table.layout, kind="tables")


def _share_season(tables: list[PlayerTable]) -> None:
    """A table too small to date, such as the keepers', takes the season of those that it came with."""
    dated = {season for table in tables for season in table.rows["season"].unique()} - {UNDATED}
    undated = [table for table in tables if (table.rows["season"] == UNDATED).all()]
    for table in undated:
        if len(dated) == 1 and table.format.comes_in_categories:
            table.rows = table.rows.with_columns(season=pl.lit(min(dated)))
            text = "season {season} from {clue} (change it with {option:season})"
            table.assumed.append(Notice("assumed_season", text, season=min(dated), clue="the other files"))
        else:
            text = "no season, so it is filed as '{season}' (import it again with {option:season})"
            table.assumed.append(Notice("no_season", text, season=UNDATED))


def _overrule(tables: list[PlayerTable], column: str, given: str, may: bool, summary: ImportSummary) -> None:
    """An option renames the files' one season or competition. It does not fold several into one."""
    own = sorted({name for table in tables for name in table.rows[column].unique()})
    filled_in = [column in table.from_options for table in tables]
    if all(filled_in) and (len(own) == 1 or column == "season"):
        return
    if len(own) > 1 or any(filled_in):
        text = f"The files name their own {column}s, so {{option:{column}}} only fills in where they do not."
        summary.warnings.append(Notice("own_labels", text))
        return
    if own != [given] and not may:
        text = f"The files say {{own}}, so {{option:{column}}} was not used."
        summary.warnings.append(Notice("label_not_used", text, own=own[0]))
        return
    if own != [given]:
        text = f"The files say {{own}}. They are filed under {{given}}, as {{option:{column}}} says."
        summary.read.append(Notice("overruled", text, own=own[0], given=given))
    for table in tables:
        table.rows = table.rows.with_columns(pl.lit(given).alias(column))
        table.from_options.add(column)


def _check_season(table: PlayerTable) -> None:
    """The user's own word stands, with a warning."""
    if shown := contradicting_ages(table):
        text = "it is labelled {season}, but its players have the ages that they had in {shown}."
        notice = Notice("season_and_ages", text, season=table.rows["season"][0], shown=shown)
        if "season" not in table.from_options:
            advice = Notice("option", "Say which season it is with {option:season}.")
            raise InputError(joined([about(table.label, notice), advice], kind=notice.kind))
        table.warnings.append(notice)


def _describe(tables: list[PlayerTable]) -> list[str]:
    seasons = sorted({s for table in tables for s in table.rows["season"].unique()}, key=season_order)
    rows = plural(sum(table.rows.height for table in tables), "row")
    lines = [
        f"Read {plural(len(tables), f'{tables[0].format.name} table')} with {rows}: {listed(seasons, 12)}."
    ]
    # Those of one kind, and from one clue, are told together.
    kinds: dict[tuple[str, str], dict[str, list[str]]] = {}
    for table in tables:
        for assumption in table.assumed:
            alike = kinds.setdefault((assumption.kind, assumption.values.get("clue", "")), {})
            alike.setdefault(assumption, []).append(table.label.rpartition("/")[2])
    for alike in kinds.values():
        if len(alike) > _MOST_ASSUMPTIONS:
            what, [file, *_] = next(iter(alike.items()))
            text = "Assumed for {count} files, as for {file}: {what}."
            lines.append(Notice("assumed", text, count=sum(map(len, alike.values())), file=file, what=what))
        else:
            text = "Assumed for {files}: {what}."
            lines += [
                Notice("assumed", text, files=listed(names, 3), what=what) for what, names in alike.items()
            ]
    return lines


def _guessed_rules(tables: list[PlayerTable]) -> dict[str, ColumnRule]:
    return {
        column.label: ColumnRule(rule.role) if rule.key in table.layout.metrics else rule
        for table in tables
        if not table.format.known
        for column, rule in table.layout.rules.items()
    }


def _saved(draft: Draft, mapping: str) -> str:
    path = draft.storage.folder.parents[1] / "mappings" / f"{draft.name}.toml"
    # The file that is there may hold the user's corrections.
    if path.exists() and path.read_bytes() != mapping.encode():
        path = path.with_stem(f"{draft.name}-{files.digest(mapping.encode())[:6]}")
    files.write_atomically(path, mapping.encode())
    return str(path)


def ask_about_columns(draft: Draft, tables: list[PlayerTable]) -> None:
    """Stop, where a guess would change the answers and the evidence for it is weak."""
    doubtful = [table for table in tables if table.layout.unsure and not table.format.known]
    if not doubtful:
        return
    rules, labels = (
        _guessed_rules(tables),
        list(dict.fromkeys(c.label for t in doubtful for c in t.layout.unsure)),
    )
    mapping = write_mapping(rules, labels)
    text = (
        "{file}: its headers and numbers do not show what these columns hold: {guesses}. A total, a rate per "
        "90 and a rate per match give different answers, so nothing was imported."
    )
    guesses = listed([f"{label} (perhaps {rules[label].role})" for label in labels], 12)
    asked = Notice(
        "unclear_columns", text, field="mapping", file=doubtful[0].label, guesses=guesses, mapping=mapping
    )
    advice = Notice(
        "mapping_file",
        "Check them in {path}, and give that file as {option:mapping}.",
        path=_saved(draft, mapping),
    )
    raise InputError(joined([asked, advice], kind="unclear_columns"))


def _write_assumptions(
    draft: Draft, tables: list[PlayerTable], options: ImportOptions, summary: ImportSummary
) -> None:
    if not (rules := _guessed_rules(tables)):
        return
    by_role: dict[str, list[str]] = {}
    for label, rule in rules.items():
        by_role.setdefault(rule.role, []).append(label)
    taken = "".join(f"\n  {role}: {listed(labels, 12)}" for role, labels in by_role.items())
    text = "The layout is not a known one. Its columns were taken as:{taken}"
    summary.read.append(Notice("columns_taken", text, taken=taken))
    summary.mapping = write_mapping(rules)
    if not options.mapping:
        text = "To correct that, edit {path} and import again with {option:mapping} and that path."
        summary.read.append(Notice("mapping_file", text, path=_saved(draft, summary.mapping)))
