"""Whom typed names mean: the rows of a user's sheet, or the names in a message."""

from datetime import date

import polars as pl

from scoutline.domain.series import each
from scoutline.people.descriptions import describe_people
from scoutline.people.evidence import compare
from scoutline.people.matching import SURE, with_chances
from scoutline.people.names import FITS, SHORT_FORMS, is_womens_side, name_keys

_FACTS = (
    "player",
    "team",
    "teams",
    "age",
    "birth_year",
    "birth_date",
    "nation",
    "positions",
    "gender",
    "as_of",
)
_ONE_FOR_A_MAN = ("player_id", "player", "birth_year", "value", "wage", "contract_until")
_UNKNOWN_PLAYER = 1e5  # Euros.
_REMOTE = 0.002
_RIVAL = 0.03  # With a second candidate as likely as this, the user is asked.


def typed_pairs(typed: pl.DataFrame, people: pl.DataFrame) -> pl.DataFrame:
    typed = typed.select(name for name in _FACTS if name in typed.columns)
    if "team" in typed.columns:
        gender = each(typed["team"], lambda team: "women" if is_womens_side(team) else None)
        typed = typed.with_columns(gender=pl.coalesce(pl.col("^gender$"), gender))
    if "age" in typed.columns and "as_of" not in typed.columns:
        # His age may be today's, or the one that the data shows.
        latest = people.select(pl.max("seen")).item() or 0
        behind = min(max(date.today().year + 0.5 - latest, 0), 6) / 2
        typed = typed.with_columns(
            pl.col("age") + behind, leeway=pl.when(pl.col("age") > 0).then(behind + 0.5)
        )
    return compare(describe_people(typed), people)


def candidates(typed: pl.DataFrame, people: pl.DataFrame) -> pl.DataFrame:
    """For each `row` that anyone fits: their `ids`, the likeliest first, and whether the first `is_sure`."""
    chance = pl.col("chance")
    # Among namesakes, a person more often means a well-known player.
    order = chance * (pl.col("value_right").fill_null(0) + _UNKNOWN_PLAYER).sqrt()
    # Of all who sound like Gruell, Grüll is by far the likeliest.
    surname = pl.col("names").str.extract(r"(\w*[aou]e\w*)$").str.replace_all("([aou])e", "$1")
    order *= pl.when(pl.col("short_name_right").str.ends_with(" " + surname)).then(100).otherwise(1)
    other_club = (pl.col("club").first() == "other").fill_null(False)
    # At another club, "J. Silva" is as likely a man whom the data does not have.
    is_vague = ~pl.col("name").first().is_in(FITS[:3]) & pl.col("birth").first().is_null()
    is_sure = (chance.first() >= SURE) & ((chance > _RIVAL).sum() == 1) & ~(other_club & is_vague)
    return (
        with_chances(typed_pairs(typed, people), "typed")
        .filter(pl.col("odds") > _REMOTE)
        .with_columns(is_sure=is_sure.over("row"), order=order)
        .filter((chance > _RIVAL) | (pl.col("order") > _RIVAL * pl.col("order").max().over("row")))
        .group_by("row")
        .agg(
            ids=pl.col("who_right").sort_by(
                pl.when("is_sure").then(chance).otherwise("order"), descending=True
            ),
            is_sure=pl.first("is_sure"),
            other_club=other_club,
        )
    )


def second_guesses(typed: pl.DataFrame, people: pl.DataFrame) -> pl.DataFrame:
    """Those to ask about if a first word that is nobody's name, as in "Cuti Romero", is a nickname."""
    name = name_keys(typed["player"])
    first = name.str.extract(r"^(\w\w+) ")
    is_nickname = ~first.is_in(people["names"].str.extract(r"(?:^|\|)(\w+) [^|]*$").drop_nulls().implode())
    is_nickname |= first.is_in(SHORT_FORMS)
    surnames = typed.with_columns(player=pl.when(is_nickname).then(name.str.replace(r"^\w+ ", "")))
    return candidates(surnames, people).with_columns(is_sure=False)


def find_in_sheet(sheet: pl.DataFrame, people: pl.DataFrame) -> pl.DataFrame:
    """
    The sheet with each row's `player_id` among the described `people`, or null and a `problem`. `other_club`
    marks the rows whose team he is not known to have played for.
    """
    has_id = sheet["player_id"].is_in(people["who"].implode()).fill_null(False)
    fits = candidates(sheet.with_columns(pl.when(~has_id).then("player")), people)
    rows = sheet.with_row_index("row").join(fits, on="row", how="left", maintain_order="left")
    him = pl.when(has_id).then("player_id").when("is_sure").then(pl.col("ids").list.first())
    # Rows of one file and day that disagree about a man are namesakes. One that has his club stands.
    # A sheet that an earlier release stored does not say which file a row came from.
    same_day: list[pl.Expr | str] = [him, *(name for name in ("season", "date") if name in sheet.columns)]
    same_day.append("turn" if "turn" in sheet.columns else "row")
    rows = rows.with_columns(is_outdone=pl.col("other_club") & ~pl.col("other_club").all().over(same_day))
    is_outdone = pl.col("is_outdone")
    told = [name for name in _ONE_FOR_A_MAN if name in sheet.columns]
    disagree = pl.any_horizontal(pl.col(told).filter(~is_outdone).drop_nulls().n_unique().over(same_day) > 1)
    is_shared = ~has_id & him.is_not_null() & (is_outdone | disagree)
    problem = (
        pl.when(is_shared)
        .then(pl.lit("fits the same man as another row"))
        .when(him.is_null())
        .then(pl.format("may be {}", pl.col("ids").list.head(4).list.join(" or ")).fill_null("fits nobody"))
    )
    return rows.with_columns(
        pl.col("other_club").fill_null(False) & problem.is_null(),
        player=pl.coalesce("player", "player_id"),
        player_id=pl.when(problem.is_null()).then(him),
        problem=problem,
    ).drop("row", "is_sure", "ids", "is_outdone")
