"""Similar players, replacements and packs, beside SciPy and MiniSom."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import Bench
from scoutline import Workspace
from scoutline.data.similarity import Method, pool_of
from scoutline.domain.arrays import Array
from scoutline.models.similarity import som
from scoutline.models.similarity.ranking import nearest
from scoutline.models.similarity.style import StyleSpace

_PER_PROFILE = (
    "scores",
    "readable",
    "shift",
    "habit_counts",
    "minutes",
    "doubt",
    "regular",
    "seasons",
    "positions",
)


def enlarged(space: StyleSpace, size: int) -> StyleSpace:
    """Real profiles drawn again and again, each time with fresh noise."""
    rng = np.random.default_rng(0)
    rows = rng.integers(len(space.model.minutes), size=size)
    model = replace(space.model, **{name: getattr(space.model, name)[rows] for name in _PER_PROFILE})
    model.scores[:] += rng.standard_normal(model.scores.shape, np.float32)
    return StyleSpace(model, space.features, {}, space.reach[rows])


def with_scipy(vectors: Array) -> None:
    from scipy.spatial.distance import cdist

    for block in np.array_split(vectors, 30):
        np.argpartition(cdist(block, vectors, "cosine") + cdist(block, vectors, "braycurtis"), 10, axis=1)


def first_ranking(space: StyleSpace, everyone: Array) -> None:
    """A space keeps the profiles that it has placed, so a command's one query needs a new space."""
    nearest(StyleSpace(space.model, space.features, {}, space.reach), everyone[:1], everyone, 10)


def queries(bench: Bench) -> None:
    space = pool_of(bench.dataset("fbref").view, Method(), keepers=False).space
    for size, target in ((3000, "under 2 ms"), (300_000, "under 20 ms")):
        large, everyone = enlarged(space, size), np.arange(size)
        seconds = bench.seconds(partial(first_ranking, large, everyone), 9)
        bench.record(f"One ranking of {size:,} profiles, as a command does it", 1000 * seconds, "ms", target)
        seconds = bench.seconds(partial(nearest, large, everyone[:1], everyone, 10), 50)
        bench.record("The same in a server", 1000 * seconds, "ms", target)
    wyscout = bench.dataset("wyscout")
    seconds = bench.seconds(lambda: wyscout.similar("modric", position="any", min_minutes=0), repeat=31)
    bench.record("`dataset.similar` with confidence and reasons, Wyscout", 1000 * seconds, "ms", "8 ms")


def everyones_list(bench: Bench) -> None:
    """30,000 players in one season, made from FBref's and imported as a user's own table."""
    fbref, rng = bench.dataset("fbref"), np.random.default_rng(0)
    counts = [
        m.key for m in fbref.metrics if m.kind == "count" and m.style and m.shown and m.group != "goalkeeping"
    ]
    table = fbref.profiles.filter(pl.col("minutes") >= 450, pl.col("position") != "GK", ~pl.col("tournament"))
    table = table.sample(30_000, with_replacement=True, seed=0).select("team", "position", "minutes", *counts)
    whole = [key for key in counts if not (table[key] % 1).sum()]
    table = table.with_columns(pl.Series(key, rng.poisson(table[key].fill_null(0))) for key in whole)
    table.with_columns(player=pl.format("Made Up{}", pl.int_range(pl.len()))).write_parquet(
        bench.scratch / "large.parquet"
    )
    bench.workspace.import_files(bench.scratch / "large.parquet", "large", season="2023/24")
    vectors = pool_of(bench.workspace.dataset("large").view, Method("som"), keepers=False).space.vectors
    command = [
        "similar",
        "--all",
        "--position",
        "any",
        "--dataset",
        "large",
        "--output",
        bench.scratch / "all.parquet",
    ]
    cold, warm = bench.command(*command), bench.command(*command)
    theirs = bench.seconds(lambda: with_scipy(vectors))
    bench.record("`similar --all` on 30,000, first run with its fit", cold.seconds, "s")
    bench.record("`similar --all` on 30,000, whole process", warm.seconds, "s")
    bench.record("The same, peak memory", warm.peak_mb, "MB", "under 1,000 MB")
    bench.record("SciPy's cosine plus Bray-Curtis on the same players", theirs, "s")
    bench.record("Ours against SciPy", theirs / warm.seconds, "times", "10 times")


def maps(bench: Bench) -> None:
    from minisom import MiniSom

    def distance(vector: Array, weights: Array) -> Array:
        return som.cosine_plus_bray_curtis(vector[None], weights.reshape(6, -1)).reshape(2, 3)

    vectors = pool_of(bench.dataset("fbref").view, Method("som"), keepers=False).space.vectors[:2500]
    theirs = MiniSom(2, 3, vectors.shape[1], activation_distance=distance, random_seed=0)
    seconds = bench.seconds(lambda: theirs.train(vectors, 19_200, random_order=True))
    ours = bench.seconds(lambda: som.train_map(vectors, (2, 3), 0), repeat=3)
    bench.record("Training a map on 19,200 draws, against MiniSom", seconds / ours, "times", "2 times")


def commands(bench: Bench) -> None:
    bench.record("`--help`", bench.command("--help", repeat=5).seconds, "s", "under 0.2 s")
    cold = Workspace(bench.scratch / "cold")
    steps = [["import", bench.data / "wyscout"], ["similar", "modric"], ["ratings"], ["xg", "table"]]
    total = sum(
        bench.command(*step, "--dataset", "wyscout", "--workspace", cold.folder).seconds for step in steps
    )
    bench.record("Wyscout from its zip files to similarity, ratings and xG", total, "s", "under 90 s")
    for name, player in (("wyscout", "dzeko"), ("fbref", "harry kane"), ("fifa", "sofifa:188545")):
        dataset = bench.dataset(name)
        if name != "fifa":
            dataset.link(bench.data / "transfermarkt")
        dataset.replace(player)
        brief = ["replace", player, "--top", 5, "--max-age", 24, "--max-value", "15m"]
        timed = {"`similar`": (["similar", player], "under 0.7 s"), "`replace`": (brief, "under 1 s")}
        for kind in ("html", "pdf", "xlsx"):
            timed[f"A five-player pack as {kind}"] = (
                [*brief, "--report", Path(bench.scratch, f"pack.{kind}")],
                "under 5 s",
            )
        if name == "wyscout":
            timed |= {
                f"`{c[0]}`": (c, "")
                for c in (["players"], ["player", player], ["compare", player, "icardi"], ["clusters"])
            }
        for what, (arguments, target) in timed.items():
            bench.record(
                f"{what}, {name}, whole process",
                bench.command(*arguments, "--dataset", name, repeat=3).seconds,
                "s",
                target,
            )


def run(bench: Bench) -> None:
    for part in (queries, everyones_list, maps, commands):
        part(bench)
