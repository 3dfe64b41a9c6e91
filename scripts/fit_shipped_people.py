"""
Fit the weights of the evidence that two descriptions are of one person, for each pair of sources.

    python -m scripts.fit_shipped_people WORLD_FOLDER LATER_FOLDER TRANSFERMARKT_FOLDER

The world exports have Wyscout's ids, which are the truth. Their rows are rewritten as other sources would
give them. Only the leagues of half the countries are used, so that the others can test the result.

Nothing says who is who in the later exports or in Transfermarkt's list. There the pairs are set against
decoys: the same comparison with every date of birth moved by some years, which can only find namesakes.
"""

import json
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from importlib.resources import files
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from scipy import optimize, sparse, special

from scoutline import Workspace
from scoutline.domain.positions import LINE
from scoutline.domain.seasons import parse_season
from scoutline.domain.series import each, folded
from scoutline.importing.tables_build import build_spells
from scoutline.people import evidence
from scoutline.people.careers import stint_pairs
from scoutline.people.descriptions import describe_people
from scoutline.people.matching import linked_squads, listed_people, with_squads
from scoutline.people.sheets import typed_pairs
from scoutline.profiles.competitions import with_countries
from scoutline.readers.sources import gathered
from scoutline.readers.tables.prices import read_prices

BEYOND_THE_ORDINARY = ("Wyscout id", "Full name", "Birthday", "Competition")
ROW = ["player", "team", "season", "minutes"]
BIG_FIVE = ("ENG", "ESP", "FRA", "GER", "ITA")
NUMBERS = ("base", *evidence.COUNTS, "coverage", "years_unlisted")
LIBRARY_SIZES = (3, 10, 40)  # Countries. The largest has all the others to look among.
DECOY_YEARS = (-4, 4)
RANDOM = np.random.default_rng(0)


def is_for_fitting(countries: pl.Series) -> pl.Series:
    fits = each(
        countries, lambda code: code not in BIG_FIVE and zlib.crc32(code.encode()) % 5 < 3, pl.Boolean
    )
    return fits.fill_null(False)


def write_ordinary(path: Path, folder: Path, edit: Callable[..., pl.DataFrame] | None = None) -> pl.DataFrame:
    """Write a world export as an ordinary one, in a folder for its season. Returns the truth of its rows."""
    league, season = re.findall(r"(.*) (\S+)", path.stem)[0]
    rows = pl.read_csv(path, infer_schema=False)
    rows = edit(rows) if edit else rows
    target = folder / season.replace("-", " ") / f"{league}.csv"
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(rows.drop(BEYOND_THE_ORDINARY).write_csv().replace("_duplicated_0", ""), "utf-8")
    return rows.select(
        id="Wyscout id",
        player=pl.col("Player").str.replace_all(r"\s+", " ").str.strip_chars(),
        team=pl.col("Team within selected timeframe").str.strip_chars(),
        minutes=pl.col("Minutes played").cast(pl.Float64),
        season=pl.lit(parse_season(season)),
    )


def stints_of(workspace: Workspace, name: str, *folders: Path) -> pl.DataFrame:
    for folder in folders:
        workspace.import_files([folder], name)
    spells = with_countries(build_spells(workspace.dataset(name).snapshot, None), {})
    return spells.select(pl.exclude(pl.Float64), "height", "weight", "value", "minutes")


def now_and_then(share: float, rows: pl.DataFrame, column: str, other: pl.Expr | None = None) -> pl.DataFrame:
    """With `other` in place of a share of the column."""
    chosen = pl.Series(RANDOM.random(rows.height) < share)
    return rows.with_columns(pl.when(chosen).then(other).otherwise(column).alias(column))


def spelt_out(rows: pl.DataFrame) -> pl.DataFrame:
    """`Matías Galarza` for `M. Galarza`."""
    first = pl.col("full_name").str.extract(r"^(\S+)")
    has_initial = pl.col("player").str.head(2) == first.str.head(1) + "."
    name = pl.when(has_initial).then(first + pl.col("player").str.slice(2)).otherwise("player")
    return rows.with_columns(player=name).drop("full_name")


def respelt(rows: pl.DataFrame) -> pl.DataFrame:
    return now_and_then(
        0.03, rows, "player", pl.col("player").str.replace(r"(\w{3})[aeio](\w*)$", "${1}y${2}")
    )


def as_fbref(rows: pl.DataFrame) -> pl.DataFrame:
    lines = each(
        rows["positions"], lambda text: ",".join(dict.fromkeys(map(LINE.__getitem__, text.split(","))))
    )
    kept = (
        "id",
        "player",
        "team",
        "season",
        "country",
        "gender",
        "birth_year",
        "nation",
        "club",
        "key",
        "matches",
    )
    # A provider gives one nation, and not always the first passport's.
    return (
        spelt_out(rows)
        .select(*kept, positions=lines)
        .with_columns(
            nation=pl.when(pl.col("id").hash() % 2 == 0)
            .then(rows["passports"].str.tail(3))
            .otherwise("nation")
        )
    )


def career_pairs(rows: pl.DataFrame, marks: pl.Series | None = None) -> pl.DataFrame:
    if "is_present" not in rows:
        rows = rows.with_columns(is_present=False, as_of=pl.lit(None, pl.Date))
    rows = rows.with_row_index("stint").with_columns(mark=pl.lit(None, pl.String) if marks is None else marks)
    firsts = rows.select(
        pl.when(pl.col("mark").is_null()).then("stint").otherwise(pl.min("stint").over("mark"))
    )
    pairs = stint_pairs(rows, firsts.to_series())
    ids = [rows["id"].gather(pairs[side]) for side in ("who", "who_right")]
    # A rule keeps apart those who together played more than a season, so the weights need not.
    played = rows["matches"].gather(pairs["who"]) + rows["matches"].gather(pairs["who_right"])
    is_too_much = (pl.col("season") == pl.col("season_right")) & (pl.lit(played) > 43)
    return pairs.with_columns(true=ids[0] == ids[1], group=pl.int_range(pl.len())).filter(
        ~is_too_much.fill_null(False),
        is_for_fitting(pairs["country"]) | (marks is not None),
        is_for_fitting(pairs["country_right"]),
    )


def table_pairs(world: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Libraries of a few countries, with full names and years of birth, or with only names and ages."""
    countries = world["country"].unique().sort().to_numpy()
    for size in (1, 2, 4, 8) * 6:
        rows = world.filter(pl.col("country").is_in(RANDOM.choice(countries, size, replace=False)))
        yield career_pairs(as_fbref(rows))
        age = pl.col("season").str.head(4).cast(int) - pl.col("birth_year")
        # Each season's table gives the ages on another day.
        age += (pl.col("id").hash() % 4 < pl.col("season").rank("dense") % 3).cast(int)
        bare = as_fbref(rows).with_columns(age=age, positions=rows["positions"]).drop("birth_year")
        bare = now_and_then(0.1, bare, "age")
        yield career_pairs(bare.with_columns(rows["player"]).drop("nation") if size == 2 else bare)


def lookups(
    ours: pl.DataFrame, theirs: pl.DataFrame, absent: float, size: int
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Some of our rows, and a library of few or many countries in which a share of them are missing."""
    countries = ours["country"].unique().sort().sample(size, seed=int(RANDOM.integers(99)))
    ours = ours.filter(pl.col("country").is_in(countries.implode()), is_for_fitting(ours["country"]))
    ours = ours.sample(min(3000, ours.height // 4), seed=0)
    if len(countries) < 40:
        theirs = theirs.filter(pl.col("country").is_in(countries.implode()))
    theirs = theirs.join(ours.sample(fraction=absent, seed=0), on="id", how="anti")
    # The library may have only other seasons of his.
    others = theirs.join(ours.sample(fraction=0.4, seed=1), on=["id", "season"], how="anti")
    theirs = pl.concat([others, theirs.join(others, on="id", how="anti")]).drop("country")
    # One source may know him by a single word.
    for word in (r"^(\w\w+) ", r" (\w+)$"):
        ours = now_and_then(
            0.05, ours, "player", pl.col("player").str.extract(word).fill_null(pl.col("player"))
        )
    ours = now_and_then(0.1, respelt(ours), "team", pl.lit("Another name"))
    ours = now_and_then(0.1, ours, "positions", pl.col("positions").shuffle(0))
    if "birth_year" in ours:
        ours = now_and_then(0.01, ours, "birth_year", pl.col("birth_year") + 1)
    return ours.drop("country"), describe_people(theirs, theirs["id"])


def with_truth(pairs: pl.DataFrame, ours: pl.DataFrame) -> pl.DataFrame:
    return pairs.with_columns(true=pl.col("who_right") == ours["id"].gather(pairs["row"]), group="row")


def record_pairs(sources: list[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    for stored in sources:
        for held, size in product(sources, LIBRARY_SIZES):
            ours, theirs = lookups(stored, held, absent=0.25, size=size)
            ours = ours.drop("weight", "foot", "passports", "value", "current_team", strict=False)
            if "height" in ours:
                ours = now_and_then(
                    0.05, ours, "height", pl.col("height") + RANDOM.integers(-7, 8, ours.height)
                )
            ours = now_and_then(0.03, ours, "nation", pl.col("nation").shuffle(0))
            is_ageless = pl.col("id").hash() % 10 == 0
            ours = ours.with_columns(pl.when(~is_ageless).then(pl.col("^(age|birth_date|birth_year)$")))
            ours = ours.with_columns(pl.col("positions").str.extract(r"^(\w+)"))
            yield with_truth(evidence.compare(describe_people(ours), theirs), ours)


def name_pairs(world: pl.DataFrame, sources: list[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Names as people type them: in full, with an initial or as a surname, with or without other facts."""
    typed = spelt_out(world).with_columns(short=world["player"], positions=pl.col("positions").str.head(2))
    for held, size in product(sources, LIBRARY_SIZES):
        ours, theirs = lookups(typed.drop("birth_date", "gender"), held, absent=0.08, size=size)
        ours = now_and_then(0.15, ours, "player", pl.col("short"))
        ours = now_and_then(0.3, ours, "player", pl.col("player").str.replace(r"^\S+ ", ""))
        for column, unknown in (("team", 0.4), ("positions", 0.7), ("nation", 0.85), ("age", 0.7)):
            ours = now_and_then(unknown, ours, column)
        yield with_truth(typed_pairs(now_and_then(0.85, ours, "birth_year"), theirs), ours)


def older(rows: pl.DataFrame, years: int) -> pl.DataFrame:
    shifts = {"age": pl.col("age") + years, "birth_year": pl.col("birth_year") - years}
    shifts["birth_date"] = pl.col("birth_date").dt.offset_by(f"{-years}y")
    return rows.with_columns(shift for name, shift in shifts.items() if name in rows)


def later_pairs(both: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The later rows against the world's, with and without its ids and dates of birth."""
    earlier, later = both.drop_nulls("source_id"), both.filter(pl.col("source_id").is_null())
    plain = earlier.with_columns(pl.col("full_name", "birth_date", "birth_year").shift(earlier.height))
    for rows in (earlier, plain):
        for years in (0, *DECOY_YEARS):
            library = pl.concat([rows, older(later, years)]).with_columns(id="source_id")
            pairs = career_pairs(library, library["source_id"]).filter(sources="exports years apart")
            yield pairs.filter(pl.col("who") < rows.height).with_columns(decoy=years != 0)


def listed_pairs(sources: list[pl.DataFrame], players: pl.DataFrame) -> Iterator[pl.DataFrame]:
    for rows in sources:
        rows = rows.filter(is_for_fitting(rows["country"]))
        ours = describe_people(rows.drop("value", "current_team", "country", strict=False), rows["id"])
        real = listed_people(players)
        squads = linked_squads(evidence.compare(ours, real), ours, real)
        for years in (0, *DECOY_YEARS):
            theirs = listed_people(older(players, years))
            pairs = with_squads(evidence.compare(ours, theirs), ours, theirs, squads)
            yield pairs.with_columns(decoy=years != 0)


def fit(samples: dict[str, list[pl.DataFrame]]) -> dict[str, dict[str, object]]:
    """Each pair of sources has the weights that all share, plus its own, which are drawn toward 0."""
    pairs = pl.concat(
        [
            part.select(
                pl.col(f"^({'|'.join((*evidence.FACTS, *NUMBERS))}|true|decoy|group)$"), base=1.0
            ).with_columns(pl.col(evidence.FACTS).cast(pl.String), sources=pl.lit(sources), part=number)
            for sources, parts in samples.items()
            for number, part in enumerate(parts)
        ],
        how="diagonal_relaxed",
    ).with_columns(pl.coalesce(pl.col(f"^{number}$").cast(float), 0.0).alias(number) for number in NUMBERS)
    pairs = pairs.filter(pl.col("decoy").is_null() | pl.col("birth").is_not_null())
    # Each fact is sometimes hidden, so that an unknown one weighs nothing.
    lot = pl.struct("part", pl.coalesce("group", pl.int_range(pl.len())))
    pairs = pairs.with_columns(
        pl.when(lot.hash(n) % 8 > 0).then(fact) for n, fact in enumerate(evidence.FACTS[2:])
    )
    levels = [(fact, level) for fact in evidence.FACTS for level in pairs[fact].drop_nulls().unique().sort()]
    columns = [(pairs[fact] == level).fill_null(False) for fact, level in levels] + [
        pairs[n] for n in NUMBERS
    ]
    x = sparse.hstack(
        [sparse.csc_array(column.cast(float).to_numpy()[:, None]) for column in columns]
    ).tocsr()
    own = [sparse.diags((pairs["sources"] == sources).to_numpy() * 1.0) @ x for sources in samples]
    x = sparse.hstack([x, *own]).tocsr()
    penalty = np.r_[np.full(len(columns), 0.05), np.full(len(columns) * len(own), 0.3)]
    is_known, true, decoy = (
        flags.fill_null(False).to_numpy()
        for flags in (pairs["decoy"].is_null(), pairs["true"], pairs["decoy"])
    )
    group = (
        pairs.filter(is_known)
        .select(pl.struct("sources", "part", "group").rank("dense") - 1)
        .to_numpy()[:, 0]
    )

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((x @ weights).clip(-40, 40))
        # With the truth: one of a group's pairs is right, or none is.
        total, slope = 1 + np.bincount(group, odds[is_known]), np.zeros(len(odds))
        value = np.log(total).sum() - np.log(odds[is_known & true]).sum()
        slope[is_known] = odds[is_known] / total[group] - true[is_known]
        # With decoys: for each false pair there are as many decoys as shifts, and `odds` true pairs.
        rest, real = odds[~is_known], ~decoy[~is_known]
        value += (np.log(1 + rest + len(DECOY_YEARS)) - real * np.log1p(rest)).sum()
        slope[~is_known] = rest / (1 + rest + len(DECOY_YEARS)) - real * special.expit(np.log(rest))
        return value + (penalty * weights**2).sum() / 2, x.T @ slope + penalty * weights

    found = optimize.minimize(
        loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B", options={"maxiter": 700}
    ).x
    shared, *deviations = found.reshape(-1, len(columns))
    fitted: dict[str, dict[str, object]] = {}
    for sources, deviation in zip(samples, deviations, strict=True):
        weights, used = (shared + deviation).round(2).tolist(), pairs.filter(sources=sources)
        fitted[sources] = {
            n: w for n, w in zip(NUMBERS, weights[len(levels) :], strict=True) if used[n].sum()
        }
        for fact in evidence.FACTS:
            fitted[sources][fact] = {
                level: weights[n] for n, (own, level) in enumerate(levels) if own == fact
            }
    return fitted


def save(weights: dict[str, dict[str, object]]) -> None:
    Path(str(files("scoutline.people") / "weights.json")).write_text(json.dumps(weights, indent=1) + "\n")
    evidence.weights.cache_clear()


def libraries(world_folder: Path, later_folder: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The world exports with the later ones, and the world exports as ordinary ones. `id` is the truth."""
    with TemporaryDirectory() as scratch:
        workspace, copies = Workspace(Path(scratch) / "workspace"), Path(scratch) / "ordinary"
        truth = pl.concat(write_ordinary(path, copies) for path in sorted(world_folder.glob("*.csv")))
        both = stints_of(workspace, "both", world_folder, later_folder)
        ordinary = stints_of(workspace, "ordinary", copies).join(
            truth.select(*ROW, "id").unique().unique(ROW, keep="none"), on=ROW
        )
    return both, ordinary


def true_ids(world: pl.DataFrame) -> pl.Series:
    """Wyscout has given a few hundred young players a second id."""
    words = folded(world["player"]).str.split(" ").list.sort().list.join(" ")
    first = pl.when(pl.col("birth_date").is_not_null()).then(pl.min("source_id").over("words", "birth_date"))
    world = world.with_columns(words=words).with_columns(id=first.otherwise("source_id"))
    return world.select(pl.min("id").over("source_id")).to_series()


def fit_all(both: pl.DataFrame, ordinary: pl.DataFrame, players: pl.DataFrame) -> None:
    world = both.drop_nulls("source_id").with_columns(id=true_ids(both.drop_nulls("source_id")))
    ordinary = ordinary.with_columns(pl.col("id").replace(dict(world["source_id", "id"].rows())))
    sources = [world, ordinary, as_fbref(world)]
    repriced = now_and_then(
        0.05, ordinary, "value", pl.col("value") * RANDOM.lognormal(0, 0.8, ordinary.height)
    )
    samples = {
        "exports": [career_pairs(repriced).filter(sources="exports")],
        "exports years apart": list(later_pairs(both)),
        "tables": list(table_pairs(world.filter(is_for_fitting(world["country"])))),
        "records": list(record_pairs(sources)),
        "typed": list(name_pairs(world, sources)),
    }
    # The links to Transfermarkt start from a pass with the weights for records.
    save(fit(samples))
    save(fit(samples | {"transfermarkt": list(listed_pairs(sources, players))}))


def main(world_folder: str, later_folder: str, transfermarkt: str) -> None:
    with gathered([transfermarkt]) as sources:
        players = dict(filter(None, (read_prices(source, []) for source in sources)))["players"]
    fit_all(*libraries(Path(world_folder), Path(later_folder)), players)


if __name__ == "__main__":
    main(*sys.argv[1:])
