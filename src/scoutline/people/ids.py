"""A `player_id` for each person. Once given it stays, because shortlists and links refer to it."""

from collections import Counter

import polars as pl


def give_ids(
    stints: pl.DataFrame, provider: str, before: pl.DataFrame, aliases: pl.DataFrame
) -> tuple[pl.Series, pl.DataFrame]:
    """
    The id of each stint's `person`, and the other ids (`alias`, `player_id`) that lead to him.
    `before` has the `key` and `player_id` of the stints as they were, and `aliases` is as it was.
    """
    stints = stints.select(
        *("person", "key", "name", "club", "birth_year", "minutes"), own=f"{provider}:" + pl.col("source_id")
    ).join(
        before.select("key", earlier="player_id").unique("key", keep="first"),
        on="key",
        how="left",
        maintain_order="left",
    )
    claims = (
        stints.drop_nulls("earlier")
        .group_by("person", "earlier")
        .agg(is_own=(pl.col("own") == pl.col("earlier")).any(), minutes=pl.col("minutes").sum())
        .sort("is_own", "minutes", "earlier", "person", descending=True)
    )
    wishes = pl.concat([claims.select("person", wanted="earlier"), stints.select("person", wanted="own")])
    wishes = wishes.drop_nulls().unique(maintain_order=True)
    is_plain = pl.col("person").is_unique() & pl.col("wanted").is_unique()
    granted, wishes = wishes.filter(is_plain), wishes.filter(~is_plain)
    ids: dict[int, str] = {}
    taken: set[str] = set()
    for person, wanted in wishes.iter_rows():
        if person not in ids and wanted not in taken:
            ids[person] = wanted
            taken.add(wanted)
    given = pl.concat([granted, pl.DataFrame(list(ids.items()), granted.schema, orient="row")])
    if (unnamed := stints.join(given, on="person", how="anti")).height:
        derived = _derived(unnamed, provider, {*given["wanted"].to_list(), *aliases["alias"].to_list()})
        given = pl.concat([given, pl.DataFrame(list(derived.items()), given.schema, orient="row")])
    player_ids = stints["person"].replace_strict(given["person"], given["wanted"]).alias("player_id")
    is_in_use = pl.col("alias").is_in(given["wanted"].implode())

    stints = stints.with_columns(player_ids)
    moved = pl.concat(
        stints.select(alias=column, player_id="player_id") for column in ("own", "earlier")
    ).drop_nulls()
    moved = moved.filter(~is_in_use).unique("alias", keep="first", maintain_order=True)
    followed = aliases.with_columns(pl.col("player_id").replace(moved["alias"], moved["player_id"]))
    known = pl.concat([moved, followed.filter(~is_in_use)])
    return player_ids, known.unique("alias", keep="first").sort("alias")


def _derived(stints: pl.DataFrame, provider: str, taken: set[str]) -> dict[int, str]:
    """`fbref:aaron-ramsey-1990`, with his first club added if that fits two people."""
    firsts = (
        stints.sort("key")
        .group_by("person", maintain_order=True)
        .agg(
            stem=pl.concat_str(
                pl.col("name").first(),
                pl.col("birth_year").first(ignore_nulls=True),
                separator=" ",
                ignore_nulls=True,
            ),
            club=pl.col("club").first(),
        )
    )
    namesakes, ids = Counter(firsts["stem"]), {}
    for person, stem, club in firsts.iter_rows():
        plain, at_club = (f"{provider}:{'-'.join(words.split())}" for words in (stem, f"{stem} {club}"))
        wanted, number = plain if namesakes[stem] == 1 and plain not in taken else at_club, 1
        while wanted in taken:
            number += 1
            wanted = f"{at_club}-{number}"
        ids[person] = wanted
        taken.add(wanted)
    return ids
