"""What is known of each person, in one form for every source."""

from datetime import date

import polars as pl

from scoutline.domain import schema
from scoutline.domain.nations import nation_code
from scoutline.domain.positions import covered_by
from scoutline.domain.seasons import UNDATED, season_end
from scoutline.domain.series import each
from scoutline.people import names

# A source gives those that it has. Without a season, a row is of today.
ROWS = pl.Schema(
    dict.fromkeys(("player", "full_name", "gender", "nation", "foot", "season"), pl.String())
    | dict.fromkeys(("team", "current_team", "country"), pl.String())  # The country is his league's.
    | dict.fromkeys(("passports", "positions", "teams"), pl.List(pl.String()))
    | dict.fromkeys(("birth_date", "as_of"), pl.Date())  # `as_of` is the day on which he had that age.
    | dict.fromkeys(("birth_year", "age", "height", "weight", "value"), pl.Float64())
    | {"leeway": pl.Float64(), "tournament": pl.Boolean()}  # By how many years `as_of` may be out.
)
_ANY_YEAR = 10
ROLES = ("GK", "CB", "LB", "RB", "DM", "CM", "AM", "LW", "RW", "ST")


def role_bits(positions: str) -> int:
    """A bit for each role that these positions cover."""
    roles = {role for position in positions.split(",") for role in covered_by(position)}
    return sum(1 << place for place, role in enumerate(ROLES) if role in roles)


def describe_people(rows: pl.DataFrame, who: pl.Series | None = None) -> pl.DataFrame:
    """One row for each `who`, in the order in which they first come. By default each row is a person."""
    lists = [name for name in ("passports", "positions") if rows.schema.get(name) == pl.String]
    rows = schema.conform(rows.with_columns(pl.col(lists).str.split(",")), ROWS)
    rows = rows.with_columns(who=pl.int_range(pl.len()) if who is None else who).with_row_index("row")
    seen = _years(pl.coalesce("as_of", each(rows["season"], season_end, pl.Date), pl.lit(date.today())))
    nation = each(rows["nation"], nation_code)
    is_undated = pl.all_horizontal(pl.col("season") == UNDATED, pl.col("as_of", "birth_year").is_null())
    rows = rows.with_columns(
        *(names.name_keys(rows[name]).str.replace(r"\bjr$", "junior") for name in ("player", "full_name")),
        seen=seen,
        born=pl.coalesce(
            _years(pl.col("birth_date")), pl.col("birth_year") + 0.5, seen - pl.col("age") - 0.5
        ),
        birth_year=pl.coalesce(pl.col("birth_date").dt.year(), "birth_year"),
        leeway=pl.coalesce("leeway", pl.when(is_undated).then(_ANY_YEAR), 0),
        nation=nation,
        passports=pl.col("passports").list.join(",").replace("", None).fill_null(nation),
        main_role=each(rows["positions"].list.first(), role_bits, pl.Int32),
        roles=each(rows["positions"].list.join(",").replace("", None), role_bits, pl.Int32),
        teams=pl.coalesce("teams", pl.concat_list("team")),
    )
    latest = [
        "birth_date",
        "birth_year",
        "gender",
        "nation",
        "passports",
        "foot",
        "height",
        "weight",
        "value",
    ]
    people = (
        rows.sort("seen", maintain_order=True)
        .group_by("who")
        .agg(
            pl.col(*latest, "current_team", "country", "leeway", "season", "seen").last(ignore_nulls=True),
            pl.col("main_role", "roles").bitwise_or(),
            pl.col("born").median(),
            pl.col("player").last().alias("short_name"),
            pl.col("row").min(),
        )
        .sort("row")
    )
    for part in (_spellings(rows), _clubs(rows)):
        people = people.join(part, on="who", how="left", maintain_order="left")
    return people.drop("row")


def _years(days: pl.Expr) -> pl.Expr:
    return 1970 + days.to_physical() / 365.2425


def _spellings(rows: pl.DataFrame) -> pl.DataFrame:
    found = pl.concat(rows.select("who", name=column) for column in ("player", "full_name")).drop_nulls()
    name = pl.col("name")
    found = found.filter(name != "").unique().sort(name.str.contains(r"^\w\w+ "), name.str.len_bytes(), name)
    return found.group_by("who").agg(names=name).with_columns(pl.col("names").list.join("|"))


def _clubs(rows: pl.DataFrame) -> pl.DataFrame:
    at_clubs = rows.filter(pl.col("tournament").ne_missing(True))
    played = at_clubs.select("who", "season", team="teams").explode("team")
    now = at_clubs.select("who", season=pl.lit(None, pl.String), team="current_team")
    found = pl.concat([played, now]).drop_nulls("team").unique()
    return (
        found.with_columns(
            club=each(found["team"], names.club_name),
            age_limit=each(found["team"], names.age_limit, pl.Int32),
        )
        .group_by("who")
        .agg(pl.col("age_limit").min(), clubs=pl.struct("club", "season"))
    )


def search_keys(people: pl.DataFrame, sounds: pl.Series | None = None) -> pl.DataFrame:
    """
    Each person's `row` with every `word` of his names, its `sound` and the `initial` of another word.
    Two spellings of one name nearly always share such a key. A name of one word has no initial.
    With `sounds`, names that have none of them are passed over.
    """
    spelt = people.select(row=pl.int_range(pl.len(), dtype=pl.UInt32), name=pl.col("names").str.split("|"))
    spelt = spelt.explode("name")
    if sounds is not None:
        own = names.sound(pl.col("name")).str.split(" ")
        spelt = spelt.filter(own.list.eval(pl.element().is_in(sounds.unique().implode())).list.any())
    words, place, size = pl.col("words"), pl.col("place"), pl.col("words").list.len()
    keys = (
        spelt.select(pl.col("name").unique())
        .with_columns(words=pl.col("name").str.split(" "))
        .with_columns(word=words, place=pl.int_ranges(size))
        .explode("word", "place")
        .filter((size == 1) | ((pl.col("word").str.len_bytes() > 1) & ~pl.col("word").is_in(names.PARTICLES)))
        .with_columns(sound=names.sound(pl.col("word")))
    )
    # The first word, the one before it, and the second, which is the first where the surname leads.
    others = (pl.when(place > 0).then(0).otherwise(-1), pl.when(place > 1).then(place - 1).otherwise(1))
    keyed = pl.concat(
        keys.filter(other != place).select(
            "name",
            "word",
            "sound",
            initial=pl.when(size > 1).then(_initial(words.list.get(other, null_on_oob=True))).fill_null(""),
        )
        for other in others
    )
    return spelt.join(keyed, on="name").drop("name").unique()


def _initial(word: pl.Expr) -> pl.Expr:
    """A number is not shortened, or each "Player 1…" of an anonymised table would be paired with all."""
    return pl.when(word.str.contains(r"\d")).then(word).otherwise(word.str.head(1))
