"""
Which rows of player tables are in use after a further import. A player's latest row for a period wins.

The work is done on a few columns of each row. `table` numbers the dataset's tables in the order of import,
and `row` is the row's place in the stored `file`.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import polars as pl

from scoutline.importing.overlaps import Evidence, Sheet, judge, share_labels
from scoutline.people.descriptions import describe_people
from scoutline.people.evidence import compare
from scoutline.people.matching import SURE, with_chances
from scoutline.store.datasets import Storage
from scoutline.store.manifest import Piece

TABLE = "standing"  # The name under which workspaces store these rows.
_OF_A_SHEET = ("season", "competition", "competition_stated", "tournament", "gender", "gender_assumed")
LABELS = (*_OF_A_SHEET, "team", "exact_minutes")
_FACTS = ("player", "source_id", "age", "birth_year", "height", "positions", "minutes", "matches")
_SHEETS = ["sheet_old", "sheet"]
# A table that has this much of an earlier one's players is the same list, so those that it lacks are gone.
_SAME_LIST = 2 / 3
# But nobody loses the minutes that he has played, so a list that lacks more than this was cut or filtered.
_MOST_GONE, _ALWAYS_FEW = 0.05, 2
_SAME_COLUMNS = 0.8
_METRICS_COMPARED = 12  # Enough to know a row that comes again.


@dataclass
class Outcome:
    rows: pl.DataFrame
    updated: int = 0
    gone: pl.DataFrame = field(default_factory=pl.DataFrame)  # The rows that the update dropped.
    spared: int = 0  # The rows that it lacks, and that stay because it seems to be cut off.
    # Pairs of an earlier import's sheet and a new one, by verdict.
    verdicts: dict[str, list[tuple[Sheet, Sheet]]] = field(default_factory=dict)


def squeezed(column: str) -> pl.Expr:
    """A name without its capitals, accents and spaces."""
    return pl.col(column).str.normalize("NFKD").str.to_lowercase().str.replace_all(r"[^\pL\pN]", "")


def outline(storage: Storage, pieces: dict[int, Piece]) -> pl.DataFrame:
    """The columns that say who and when each row of these tables is about."""
    by_file: dict[str, dict[int, Piece]] = defaultdict(dict)
    for number, piece in pieces.items():
        by_file[piece.tables["rows"]][number] = piece

    rows = pl.concat([_narrow(storage, *stored) for stored in by_file.items()], how="vertical_relaxed")

    def short(column: str) -> pl.Expr:
        names = rows.select(pl.col(column).unique())
        return pl.col(column).replace(names[column], names.select(squeezed(column))[column])

    return (
        rows.with_columns(
            pl.col("positions").str.head(2), name="player", player=short("player"), club=short("team")
        )
        .with_columns(line=pl.col("table") * 2**32 + pl.col("row"))
        .with_columns(sheet=pl.col("line").min().over("table", "season"))
        .sort("line")
    )


def _narrow(storage: Storage, file: str, pieces: dict[int, Piece]) -> pl.DataFrame:
    """The tables of one file have the same columns."""
    rows, facts = storage.scan(file), [piece.facts for piece in pieces.values()]
    if "gender_assumed" not in rows.collect_schema():
        rows = rows.with_columns(gender_assumed=False)
    metrics, sizes = sorted(facts[0]["metrics"]), [own["rows"] for own in facts]
    places = np.concatenate([own.get("start", 0) + np.arange(own["rows"]) for own in facts])
    trust = {
        name: np.repeat([own[name] for own in facts], sizes).astype(np.int8)
        for name in ("season_trust", "competition_trust")
    }
    narrow = rows.select(
        *LABELS,
        *_FACTS,
        goals=pl.col("goals") if "goals" in metrics else pl.lit(None, pl.Float64),
        figures=pl.sum_horizontal("minutes", *metrics[:_METRICS_COMPARED]).round(4),
        file=pl.lit(file),
    )
    return narrow.collect()[places].with_columns(table=np.repeat(list(pieces), sizes), row=places, **trust)


def after(held: pl.DataFrame, new: pl.DataFrame, pieces: list[Piece], answer: str | None) -> Outcome:
    """The rows in use when one import's rows are added to those held."""
    rows, first = pl.concat([held, new]), new["table"][0]
    rivals = _with_rivals(rows, pieces, first)
    people = _of_one_category(_same_people(rivals, rivals.filter(pl.col("table") >= first), first), pieces)
    pairs = _same_rows(people, rows)
    sheets, outcome = _sheets(rows, pieces), Outcome(rows)
    updates, apart, relabelled = [], set(), set()
    for old, later, *figures in _evidence(pairs).iter_rows():
        seen, earlier, together = Evidence(*figures), sheets[old], old >> 32 >= first
        columns = _compare_columns(pieces[old >> 32], pieces[later >> 32])
        # Files that come together have no order in time, so there the one with more minutes is the later.
        if together and (earlier.season != sheets[later].season or seen.none_fewer < 0.5):
            continue
        verdict = judge(earlier, sheets[later], seen, None if together else answer)
        if not together:
            outcome.verdicts.setdefault(verdict, []).append((earlier, sheets[later]))
        if verdict == "other competition":
            apart |= {old, later}
        elif verdict == "update":
            most = seen.is_most_of(earlier, sheets[later])
            updates.append((old, later, columns == "all", most, columns != "some" and not together))
            if most:
                share_labels(earlier, sheets[later])
                relabelled |= {old, later}
    schema = dict.fromkeys(_SHEETS, pl.Int64) | dict.fromkeys(["replaces", "most", "prunes"], pl.Boolean)
    related = pl.DataFrame(updates, schema, orient="row")
    matched = _matched(people.join(related, _SHEETS), pairs, rows)

    read_again = {piece.facts["file"] for piece in pieces[first : new["table"][-1] + 1]}
    same_file = [number for number, piece in enumerate(pieces[:first]) if piece.facts["file"] in read_again]
    partial = [number for number, piece in enumerate(pieces) if piece.facts.get("partial")]
    lacking = _lacking(rows, matched, partial)
    is_gone = pl.col("are_few") | (answer == "replace")
    outcome.spared = lacking.filter(~is_gone)["line"].n_unique()
    missing = pl.concat(
        [lacking.filter(is_gone)["line"], held.filter(pl.col("table").is_in(same_file))["line"]]
    )
    dropped = pl.concat([matched.filter("replaces")["line_old"], missing]).unique()
    followed = people.join(related, _SHEETS).filter(
        pl.col("line_old").is_in(pl.concat([matched["line_old"], missing]).implode()),
        pl.col("table_old") < first,
    )
    outcome.updated = followed["line"].n_unique()
    outcome.gone = held.filter(pl.col("line").is_in(list(set(missing) - set(followed["line_old"]))))
    rows = _outdated(rows.filter(~pl.col("line").is_in(dropped.implode())), matched)
    rows = _in_earlier_leagues(rows, matched)
    outcome.rows = _labelled(rows, {number: sheets[number] for number in relabelled}, apart)
    return outcome


def _agree(name: str, within: int = 0) -> pl.Expr:
    new, old = pl.col(name), pl.col(f"{name}_old")
    return (new.cast(pl.Float64) - old).abs() <= within if within else new == old


def _with_rivals(rows: pl.DataFrame, pieces: list[Piece], first: int) -> pl.DataFrame:
    """The rows of tables that a new one may update, and of those new ones, each with its `category`."""
    kinds: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for number in rows["table"].unique():
        kinds[pieces[number].facts["header"], *pieces[number].facts["metrics"]].append(number)
    categories: list[list[list[int]]] = []
    for kind in kinds.values():
        files = {pieces[number].facts["file"] for number in kind}

        def is_near(other: list[int], kind: list[int] = kind, files: set[str] = files) -> bool:
            pair = pieces[kind[0]], pieces[other[0]]
            has_its_file = any(pieces[number].facts["file"] in files for number in other)
            return bool(has_its_file or _compare_columns(*pair) or _compare_columns(*pair[::-1]))

        near = [category for category in categories if any(map(is_near, category))]
        categories = [*(other for other in categories if other not in near), [kind, *chain(*near)]]
    numbers = {
        table: number
        for number, tables in enumerate(list(chain(*category)) for category in categories)
        for table in (tables if len(tables) > 1 and max(tables) >= first else ())
    }
    category = pl.col("table").replace_strict(numbers, default=None, return_dtype=pl.Int32)
    return rows.with_columns(category=category.cast(pl.Int32)).drop_nulls("category")


def _same_people(rows: pl.DataFrame, new: pl.DataFrame, first: int) -> pl.DataFrame:
    """Each new row beside the rows of earlier tables that may be the same man's."""
    old = rows.lazy().select(pl.all().name.suffix("_old"))
    earlier = pl.col("table_old") < pl.col("table")
    # Another season's row matters only if it is the same row under another label.
    comparable = _agree("season") | _agree("figures") | (pl.min_horizontal("^season_trust.*$") == 0)
    facts = _agree("birth_year").fill_null(_agree("age", 1)), _agree("height", 2)
    # A sheet of one's own may number its rows afresh each week.
    renumbered = ~_agree("source_id") & _agree("club")
    by_id, by_name = (
        new.lazy()
        .join(old, left_on=[key, "category"], right_on=[f"{key}_old", "category_old"], coalesce=False)
        .filter(earlier, comparable, *conditions)
        for key, conditions in (
            ("source_id", [_agree("player") | (_agree("club") & _agree("age")) | _agree("birth_year")]),
            (
                "player",
                [_agree("source_id").is_null() | renumbered, *(fact.fill_null(True) for fact in facts)],
            ),
        )
    )
    found = pl.concat([by_id, by_name]).collect()
    return pl.concat(
        [found, _respelt(rows.filter(pl.col("table") < first), new, found).select(found.columns)]
    )


def _respelt(old: pl.DataFrame, new: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """The same for those of one squad who are left over, as when a name or a height has been corrected."""
    squad = ["season", "club"]
    old = old.filter(~pl.col("line").is_in(found["line_old"].implode()))
    new = new.filter(~pl.col("line").is_in(found["line"].implode())).join(old, on=squad, how="semi")
    old = old.join(new, on=squad, how="semi")
    links = pl.DataFrame(schema={"row": pl.UInt32, "row_right": pl.UInt32})
    if new.height:
        ours, theirs = (describe_people(side.with_columns(player="name")) for side in (new, old))
        pairs = compare(ours, theirs)
        links = with_chances(pairs, "records").filter(pl.col("chance") >= SURE, club="same in one season")
    both = new[links["row"]].hstack(old[links["row_right"]].select(pl.all().name.suffix("_old")))
    return both.filter(_agree("source_id").fill_null(True), _agree("club"))


def _of_one_category(people: pl.DataFrame, pieces: list[Piece]) -> pl.DataFrame:
    """A table of passes cannot update a table of shots, and most pairs of FBref's tables are like that."""
    tables = people.select("table_old", "table").unique()
    alike = [bool(_compare_columns(pieces[old], pieces[new])) for old, new in tables.iter_rows()]
    return people.join(
        tables.filter(pl.Series(alike, dtype=pl.Boolean)), tables.columns, how="semi", maintain_order="left"
    )


def _same_rows(people: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """The pairs that are of one spell: at one club, or with the same minutes under another club's name."""
    untimed = pl.col("minutes").is_null() & pl.col("minutes_old").is_null()
    same_time = _agree("minutes") & _agree("matches").fill_null(True)
    spell = _agree("club").fill_null(True) | same_time | (untimed & _agree("source_id"))
    # A table may give a man's league and cup on two rows. Each goes with its like.
    listed = rows.select(pl.struct("sheet", "competition").unique()).to_series().implode()
    has_its_like = pl.any_horizontal(
        pl.struct(sheet=sheet, competition=competition).is_in(listed)
        for sheet, competition in (("sheet", "competition_old"), ("sheet_old", "competition"))
    )
    return (
        people.filter(spell, untimed | _agree("competition").fill_null(True) | ~has_its_like)
        .sort((pl.col("minutes") - pl.col("minutes_old")).abs(), ~_agree("age"), "line", "line_old")
        .filter(
            ~(_twice("line", "sheet_old") & _twice("line_old", "sheet")) | _agree("age") | _agree("minutes")
        )
        .unique(["line", "sheet_old"], keep="first", maintain_order=True)
    )


def _twice(*columns: str) -> pl.Expr:
    return pl.struct(columns).is_duplicated()


def _evidence(pairs: pl.DataFrame) -> pl.DataFrame:
    counts = ("minutes", "matches", "goals")
    none_fewer = pl.all_horizontal((pl.col(n) >= pl.col(f"{n}_old") - 0.1).fill_null(True) for n in counts)
    timed = pl.col("minutes").is_not_null() & pl.col("minutes_old").is_not_null()
    return (
        pairs.group_by(_SHEETS)
        .agg(
            pl.len(),
            _agree("club").fill_null(True).mean(),
            pl.col("competition").eq_missing(pl.col("competition_old")).mean(),
            _agree("figures").mean(),
            _agree("minutes").fill_null(False).mean(),
            none_fewer=none_fewer.mean(),
            correlation=pl.corr("minutes", "minutes_old", method="spearman").fill_nan(0).fill_null(0),
            growth=pl.when(timed.any()).then(pl.col("minutes").median() / pl.col("minutes_old").median()),
        )
        .sort(_SHEETS[::-1])
    )


def _sheets(rows: pl.DataFrame, pieces: list[Piece]) -> dict[int, Sheet]:
    found = rows.group_by("sheet").agg(
        pl.first("table", "season", "season_trust", "competition_trust"),
        pl.all("competition_stated", "tournament", "gender_assumed"),
        *(pl.when(pl.n_unique(name) == 1).then(pl.first(name)) for name in ("competition", "gender")),
        size=pl.len(),
    )
    sheets = {}
    for facts in found.iter_rows(named=True):
        number, piece = facts.pop("sheet"), pieces[facts.pop("table")]
        sheets[number] = Sheet(piece.label, piece.facts["file"], set(piece.facts["metrics"]), **facts)
    return sheets


def _compare_columns(old: Piece, new: Piece) -> str | None:
    """Whether the new table has `all`, `most` or `some` of the old one's metrics. None: another category."""
    had, has = set(old.facts["metrics"]), set(new.facts["metrics"])
    if had <= has or old.facts["header"] == new.facts["header"] or old.facts["file"] == new.facts["file"]:
        return "all"
    shared = len(had & has) / _SAME_COLUMNS
    return "most" if shared >= len(had) else "some" if shared >= len(has) else None


def _matched(people: pl.DataFrame, pairs: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """The old rows that an update speaks of, with those of men whom it now lists at another club."""
    lines = ["line", "line_old"]
    moved = (
        people.filter(
            "most",
            pl.any_horizontal(map(_agree, ("source_id", "birth_year", "height"))),
            pl.col("minutes") >= pl.col("minutes_old"),
        )
        .join(rows, left_on=["sheet", "club_old"], right_on=["sheet", "club"], how="semi")
        .join(pairs, ["line", "sheet_old"], how="anti")
        .join(pairs, ["line_old", "sheet"], how="anti")
    )
    return pl.concat([people.join(pairs, lines, how="semi"), moved])


def _lacking(rows: pl.DataFrame, matched: pl.DataFrame, partial: list[int]) -> pl.DataFrame:
    """The old rows that a newer copy of the same list no longer has. `partial` tables end early."""
    matched = matched.filter("prunes")
    leagues = matched.select(*_SHEETS, competition="competition_old").unique()
    scope = leagues.join(rows.rename({"sheet": "sheet_old"}), ["sheet_old", "competition"], nulls_equal=True)
    scope = scope.join(
        matched.select("sheet", line="line_old", found=True).unique(), ["sheet", "line"], how="left"
    )
    lacks = pl.col("found").is_null()
    is_the_end = pl.col("line").filter(lacks).min() > pl.col("line").filter(~lacks).max()
    are_few = (lacks.sum() <= (_MOST_GONE * pl.len()).clip(_ALWAYS_FEW)) & ~(is_the_end & (lacks.sum() > 1))
    scope = scope.with_columns(are_few=are_few.over(_SHEETS))
    scope = scope.filter((~lacks).mean().over(_SHEETS) >= _SAME_LIST)
    # A list that leaves out a whole club or position says nothing of them.
    whole = rows.filter(~pl.col("table").is_in(partial))
    for column in ("club", "positions"):
        scope = scope.join(whole, ["sheet", column], how="semi", nulls_equal=True)
    return scope.filter(lacks).select("line", "are_few")


def _outdated(rows: pl.DataFrame, matched: pl.DataFrame) -> pl.DataFrame:
    """A row stays for the metrics that its update lacks, but the update says where and how long he played."""
    later = matched.filter(~pl.col("replaces"), ~(_agree("minutes") & _agree("club")))
    later = later.sort("line").select(line="line_old", team="team", club="club", exact_minutes=False)
    return rows.update(later.unique("line", keep="last"), on="line")


def _in_earlier_leagues(rows: pl.DataFrame, matched: pl.DataFrame) -> pl.DataFrame:
    """An update that does not name its leagues leaves each club in the one that it was in."""
    named = matched.filter(~pl.col("competition_stated"), pl.col("competition_stated_old"), _agree("club"))
    leagues = named.select("sheet", "club", competition="competition_old", competition_stated=True)
    return rows.update(leagues.unique(["sheet", "club"], keep="first"), on=["sheet", "club"])


def _labelled(rows: pl.DataFrame, sheets: dict[int, Sheet], apart: set[int]) -> pl.DataFrame:
    names = [*_OF_A_SHEET, "season_trust", "competition_trust"]
    labels = pl.DataFrame(
        [(number, *(getattr(sheet, name) for name in names)) for number, sheet in sheets.items()],
        rows.select("sheet", *names).schema,
        orient="row",
    )
    # A sheet of several competitions keeps each row's own.
    labels = labels.with_columns(
        pl.when(pl.col("competition").is_not_null()).then(pl.col("competition_stated", "tournament"))
    )
    is_apart = pl.col("sheet").is_in(list(apart)) & pl.col("competition").is_not_null()
    return rows.update(labels, on="sheet").with_columns(pl.col("competition_stated") | is_apart)
