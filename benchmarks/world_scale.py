"""The world data against ten copies of it, each with other leagues, clubs and people."""

import polars as pl

COPIES = 10
NAMED = ("Player", "Full name", "Team", "Team within selected timeframe", "Competition")


def run(bench):
    for path in bench.world_files():
        rows, (league, season) = pl.read_csv(path, infer_schema=False), path.stem.rsplit(" ", 1)
        for copy in range(COPIES):
            mark = f" Zone{chr(ord('a') + copy)}" * bool(copy)
            ids = pl.col("Wyscout id").cast(pl.Float64).cast(pl.Int64) + copy * 10**8
            text = rows.with_columns(pl.col(NAMED) + mark, ids).write_csv().replace("_duplicated_0", "")
            (target := bench.scratch / "large" / f"{league}{mark} {season}.csv").parent.mkdir(exist_ok=True)
            target.write_text(text, "utf-8")
    who = bench.dataset("world").find("F. Wirtz")["player_id"]
    bench.workspace.remove("world")
    usages = {
        name: [
            bench.command(*step, "--dataset", name)
            for step in (("import", folder), ("replace", who), ("replace", who))
        ]
        for name, folder in (("small", bench.world_files()[0].parent), ("large", bench.scratch / "large"))
    }
    for what, small, large in zip(("Import", "The first replace", "The next"), *usages.values(), strict=True):
        bench.record(f"{what}, ten times the rows, CPU", large.cpu_seconds, "s")
        bench.record("The same, growth", large.cpu_seconds / small.cpu_seconds, "times", "10.5 times")
        bench.record("The same, peak memory", large.peak_mb, "MB", "6 GB")
