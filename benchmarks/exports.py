"""Importing a library of Wyscout exports, as CSV files and as workbooks, and one league's weekly update."""

import shutil
import statistics
import sys

import polars as pl
import xlsxwriter

ROUNDS = 3
_POLARS = "import polars, sys; [polars.read_{}(path, infer_schema_length=None) for path in sys.argv[1:]]"
_LEAGUE, _PLAYER = "Eredivisie 22-23.csv", "F. Wirtz"


def run(bench):
    texts = [*bench.world_files(), *bench.later_files()]
    _beside_polars(bench, "CSV", "csv", texts, "2 times")
    _beside_polars(bench, "workbooks", "excel", [_as_workbook(bench, path) for path in texts], "1.5 times")
    for name, paths in (("world", bench.world_files()), ("world and later", texts)):
        _weekly_export(bench, name, paths)


def _beside_polars(bench, what, reader, paths, target):
    # A shared machine's speed drifts, so the two take turns, and each keeps its best.
    turns = []
    for _ in range(ROUNDS):
        theirs = bench.process(sys.executable, "-c", _POLARS.format(reader), *paths)
        turns.append((theirs, bench.command("import", *paths, "--dataset", "timed")))
        bench.workspace.remove("timed")
    polars, ours = (min(runs, key=lambda run: run.cpu_seconds) for runs in zip(*turns, strict=True))
    bench.record(f"{len(paths)} {what}: Polars only reads them, CPU", polars.cpu_seconds, "s")
    bench.record("Import them, CPU", ours.cpu_seconds, "s")
    bench.record("The same, by the clock", ours.seconds, "s")
    bench.record("The import's CPU over Polars'", ours.cpu_seconds / polars.cpu_seconds, "times", target)


def _as_workbook(bench, path):
    rows = pl.read_csv(path, infer_schema_length=None)
    (target := bench.scratch / "workbooks" / path.parent.name / f"{path.stem}.xlsx").parent.mkdir(
        parents=True, exist_ok=True
    )
    with xlsxwriter.Workbook(target, {"strings_to_urls": False}) as book:
        sheet = book.add_worksheet("Search results")
        for number, row in enumerate([_header(rows), *rows.iter_rows()]):
            sheet.write_row(number, 0, row)
    return target


def _header(rows):
    """Wyscout has two columns of one name, which Polars tells apart."""
    return [name.removesuffix("_duplicated_0") for name in rows.columns]


def _weekly_export(bench, name, paths):
    """Each week most of the league's players play another match, and three make their debut."""
    whole = pl.read_csv(next(path for path in paths if path.name == _LEAGUE), infer_schema_length=None)
    (path := bench.scratch / "weekly" / _LEAGUE).parent.mkdir(exist_ok=True)
    others = [other for other in paths if other.name != _LEAGUE]
    weeks = []
    for week in range(ROUNDS + 1):
        played = week * (pl.int_range(pl.len()) % 5 < 4).cast(pl.Int64)
        rows = whole.head(3 * (week - ROUNDS - 1)).with_columns(
            pl.col("Minutes played") + 90 * played, pl.col("Matches played") + played
        )
        path.write_text(rows.write_csv().replace("_duplicated_0", ""), "utf-8")
        steps = (("import", path, *(() if week else others)), ("replace", _PLAYER))
        weeks.append([bench.command(*step, "--dataset", name).seconds for step in steps])
    imports, answers = (statistics.median(times) for times in zip(*weeks[1:], strict=True))
    bench.record(f"{name}: import one league's newer export", imports, "s")
    bench.record("The same, to the next answer", imports + answers, "s", "3 s")
    shutil.rmtree(path.parent)
