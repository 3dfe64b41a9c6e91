"""A club's whole library of exports: how fast it imports, and how often a row lands where it belongs."""

import re
import shutil
import time

import polars as pl

from scoutline.domain.seasons import parse_season
from scoutline.domain.text import fold

BEYOND_THE_ORDINARY = ("Wyscout id", "Full name", "Birthday", "Competition")
ROW = ["player", "team", "season", "minutes"]


def run(bench):
    shutil.unpack_archive(bench.data / "world/exports.tar.xz", bench.scratch)
    paths = sorted((bench.scratch / "exports").glob("*.csv"))
    polars = cpu_seconds(lambda: [pl.read_csv(path, infer_schema_length=None) for path in paths])
    ours = cpu_seconds(lambda: bench.workspace.import_files(paths, "rich"))
    bench.record("Polars reads the files with full type inference, CPU", polars, "s")
    bench.record("Import them, CPU", ours, "s", "twice Polars")
    paths[0].write_bytes(paths[0].read_bytes().replace(b",183,", b",184,"))
    bench.record(
        "Import one again, CPU", cpu_seconds(lambda: bench.workspace.import_files(paths[0], "rich")), "s"
    )

    truth = pl.concat(as_ordinary(path, bench.scratch / "ordinary") for path in paths).unique(ROW)
    bench.workspace.import_files(bench.scratch / "ordinary", "ordinary")
    for name in ("rich", "ordinary"):
        stints = bench.workspace.dataset(name).snapshot.table("stints")
        rows = truth.join(stints, on=ROW, how="left")
        in_place = rows["competition"].map_elements(fold, pl.String).eq_missing(rows["league"])
        bench.record(f"Rows in their file's league and season, {name}", 100 * in_place.mean(), "%", "99.5")
    rows = rows.select("id", "player_id", "season").with_row_index()
    merged, true = (
        rows.join(rows, on=key).filter(pl.col("index") < pl.col("index_right")) for key in ("player_id", "id")
    )
    true = true.filter(pl.col("season") != pl.col("season_right"))
    bench.record(
        "Merges without ids that are right", 100 * (merged["id"] == merged["id_right"]).mean(), "%", "99"
    )
    found = true["player_id"].eq(true["player_id_right"]).fill_null(False)
    bench.record("True pairs across seasons that are found", 100 * found.mean(), "%", "90")
    names = truth.select("id", "player").with_row_index()
    namesakes = names.join(names, on="player").filter(pl.col("index") < pl.col("index_right"))
    bench.record(
        "Merges by name alone that are right", 100 * (namesakes["id"] == namesakes["id_right"]).mean(), "%"
    )


def cpu_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def as_ordinary(path, folder):
    """Write the file as an ordinary export, in a folder for its season. Returns the truth of its rows."""
    league, season = re.fullmatch(r"(.*) (\S+)", path.stem).groups()
    rows = pl.read_csv(path, infer_schema=False)
    target = folder / season.replace("-", " ") / f"{league}.csv"
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(rows.drop(BEYOND_THE_ORDINARY).write_csv().replace("_duplicated_0", ""), "utf-8")
    return rows.select(
        id="Wyscout id",
        player=pl.col("Player").str.replace_all(r"\s+", " ").str.strip_chars(),
        team=pl.col("Team within selected timeframe").str.strip_chars(),
        minutes=pl.col("Minutes played").cast(pl.Float64),
        season=pl.lit(parse_season(season)),
        league=pl.lit(fold(league)),
    )
