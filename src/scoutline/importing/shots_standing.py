"""
Which shots still stand after a further table. A match is known by its id, but only among its own teams and
season: every season's file may number its matches from 1.
"""

import polars as pl

from scoutline.domain.seasons import UNDATED

_MATCHES = ["match", "match_old"]
_SAME_LIST = 2 / 3
# Two rows of one match are one shot if they agree in any of these, so a corrected name or unit adds none.
_ONE_SHOT = (["shot_id"], ["minute", "player_id"], ["minute", "x", "y"], ["player_id", "x", "y"])


def outlined(rows: pl.DataFrame, table: int) -> pl.DataFrame:
    """`line` numbers a row among all tables, and `match` a match of one table. `own_id` is its file's id."""
    return rows.with_columns(
        table=pl.lit(table, pl.Int64),
        line=pl.int_range(pl.len()) + table * 2**32,
        own_id=pl.col("match_id").fill_null(""),
    ).with_columns(match=pl.col("line").min().over("own_id", "season"))


def after(held: pl.DataFrame, new: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
    """The rows that stand, and the lines of the new ones that replace another."""
    old = held.filter(pl.col("own_id").is_in(new["own_id"].unique().implode()))
    pairs = _same_shots(old, new) if old.height else pl.DataFrame(schema=_PAIRS)
    shared = pairs.group_by(_MATCHES).agg(shared=pl.n_unique("line_old"))
    matches = _matches(new)
    both = matches.join(_matches(old), "own_id", suffix="_old").join(shared, _MATCHES, how="left")
    alike = (2 * pl.col("shared") >= pl.min_horizontal("size", "size_old")).fill_null(False)
    could_be = (
        ((pl.col("season") == pl.col("season_old")) | pl.any_horizontal(pl.col("^season.*$") == UNDATED))
        & (pl.col("date") == pl.col("date_old")).fill_null(True)
        & (pl.col("teams").list.set_union("teams_old").list.len() <= 2)
    )
    # Tables of one team's or one player's shots are parts of a match. They share no shots, and no team.
    rival = (pl.col("teams").list.len() == 2) & (pl.col("teams_old").list.len() == 2)
    undated_rival = rival & pl.any_horizontal(pl.col("^season.*$") == UNDATED) & pl.col("date").is_null()
    same = both.filter(alike | (could_be & ~undated_rival & (pl.col("own_id") != "")))
    pairs = pairs.join(same, _MATCHES, how="semi")
    whole = same.filter(pl.col("shared") >= _SAME_LIST * pl.col("size_old"))["match_old"]
    replaced = pl.col("line").is_in(pairs["line_old"].implode()) | pl.col("match").is_in(whole.implode())
    new = new.update(_ids(matches, same, held), on="match")
    return pl.concat([held.filter(~replaced), new]), pairs["line"].unique()


_PAIRS = dict.fromkeys(["line", "line_old", *_MATCHES], pl.Int64)


def _same_shots(old: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    def alike(rows: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
        return rows.join(old, ["own_id", *keys], suffix="_old")

    # Outside a match, two tables may well hold shots that look alike, but not in the same order.
    found = [alike(new, ["index", "x", "y"]).select(*_PAIRS)]
    for keys in _ONE_SHOT:
        pairs = alike(new.filter(pl.col("own_id") != ""), keys)
        if "shot_id" in keys:
            # Some files number their rows, so an id alone is no proof.
            pairs = pairs.filter(
                pl.any_horizontal(pl.col(n) == pl.col(f"{n}_old") for n in ("player_id", "x"))
            )
        found.append(pairs.select(*_PAIRS))
    return pl.concat(found)


def _matches(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.group_by("match", maintain_order=True).agg(
        pl.first("own_id", "match_id", "season", "date"),
        size=pl.len(),
        teams=pl.col("team").drop_nulls().unique(),
    )


def _ids(matches: pl.DataFrame, same: pl.DataFrame, held: pl.DataFrame) -> pl.DataFrame:
    """A match keeps the id that it had. Another whose id is taken has its season added."""
    known = dict(same.sort("shared", nulls_last=False).select("match", "match_id_old").rows())
    taken, ids = set(held["match_id"].unique()), []
    for match, own, season in matches.drop_nulls("match_id").select("match", "own_id", "season").rows():
        wanted, number = known.get(match) or own, 0
        while match not in known and wanted in taken:
            number += 1
            wanted = f"{own} ({season})" if number == 1 and season != UNDATED else f"{own} ({number + 1})"
        taken.add(wanted)
        ids.append((match, wanted))
    return pl.DataFrame(ids, {"match": pl.Int64, "match_id": pl.String}, orient="row")
