"""
Who each person of one list is in another.

His candidates compete with each other, and with the chance that he is not in the other list at all.
"""

import polars as pl

from scoutline.people.descriptions import describe_people
from scoutline.people.evidence import compare, log_odds, with_clubs

SURE = 0.9  # The chance from which a match is a link.
DOUBTFUL = 0.1
LINKS = pl.Schema({"player_id": pl.String(), "candidate_id": pl.Int64(), "score": pl.Float64()})
_FEWEST_TEAM_MATES = 3


def with_chances(pairs: pl.DataFrame, sources: str, times: pl.Expr | float = 1) -> pl.DataFrame:
    """Each of our people's pairs, the likeliest first. `times` is for evidence that only the caller has."""
    return _ranked(pairs.with_columns(odds=log_odds(sources).exp() * times))


def _ranked(pairs: pl.DataFrame) -> pl.DataFrame:
    chance = pl.col("odds") / (1 + pl.col("odds").sum().over("row"))
    return pairs.with_columns(chance=chance).sort("row", -pl.col("chance"), "row_right")


def match_people(profiles: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    """Each person's best candidate in Transfermarkt's `players`, and the chance that it is he."""
    ours = describe_people(profiles.drop("value", "current_team"), profiles["player_id"])
    theirs = listed_people(players)
    pairs = compare(ours, theirs)
    pairs = with_squads(pairs, ours, theirs, linked_squads(pairs, ours, theirs))
    # Where the list has nearly all his team-mates, he is hardly absent from it.
    pairs = with_chances(pairs, "transfermarkt", 1 / (1 - pl.col("coverage")))
    # A man is not two people, though a dataset may hold him twice: only a far better fit takes him away.
    best, odds = pl.col("odds").max().over("row_right"), pl.col("odds")
    pairs = _ranked(
        pairs.with_columns(odds=pl.when(best > 10 * odds).then(odds / (1 + best)).otherwise(odds))
    )
    return (
        pairs.unique("row", keep="first", maintain_order=True)
        .select(player_id="who", candidate_id="who_right", score=pl.col("chance").round(3))
        .cast(LINKS)
    )


def listed_people(players: pl.DataFrame) -> pl.DataFrame:
    """Transfermarkt lists only men, each with his last club and season in the leagues that it covers."""
    listed = players.select(
        *("birth_date", "nation", "height", "foot"),
        player="name",
        full_name=pl.concat_str("first_name", "last_name", separator=" "),
        passports=pl.concat_list("nation", "birth_nation").list.drop_nulls().list.unique(maintain_order=True),
        positions="position",
        team="club",
        season=pl.col("last_season").add(1).cast(pl.String),
        gender=pl.lit("men"),
    )
    return describe_people(listed, players["transfermarkt_id"])


def linked_squads(pairs: pl.DataFrame, ours: pl.DataFrame, theirs: pl.DataFrame) -> pl.DataFrame:
    """Each of our people at each of his clubs, with `their_club` for him if a first pass surely finds him."""
    sure = with_chances(pairs, "records").filter(pl.col("chance") >= SURE)
    squads = ours.select("who", "clubs").explode("clubs").unnest("clubs").drop_nulls()
    return squads.join(
        sure.select("who", their_club=theirs["clubs"].gather(sure["row_right"]).list.first().struct["club"]),
        on="who",
        how="left",
    )


def with_squads(
    pairs: pl.DataFrame, ours: pl.DataFrame, theirs: pl.DataFrame, squads: pl.DataFrame
) -> pl.DataFrame:
    """The `squads` show which club is which, and how much of each squad the list covers."""
    votes = squads.drop_nulls().unique(["who", "club"]).group_by("club", "their_club").len()
    known_as = votes.filter(pl.col("len") >= _FEWEST_TEAM_MATES).sort("len", "their_club").drop("len")
    found = pl.col("their_club").is_not_null()
    # Of his team-mates, with one more who is as likely found as not.
    share = (found.sum().over("club", "season") - found + 0.5) / pl.len().over("club", "season")
    coverage = squads.with_columns(coverage=share).group_by("who").agg(pl.max("coverage"))
    years = (pl.col("seen") - pl.col("seen_right")).clip(0, 4)
    return (
        with_clubs(pairs, ours, theirs, dict(known_as.rows()))
        .join(coverage, on="who", how="left")
        .with_columns(pl.col("coverage").fill_null(0.5))
        .with_columns(years_unlisted=years * pl.col("coverage"))
    )
