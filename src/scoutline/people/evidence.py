"""
The evidence on whether two descriptions are of one person: each fact's level of agreement, and its weight.

`pairs` has a row for each pair that is worth comparing. The columns of its second person end in `_right`.
"""

import json
from functools import cache
from importlib.resources import files
from typing import Any

import polars as pl
from rapidfuzz.fuzz import ratio
from rapidfuzz.process import cpdist

from scoutline.domain.series import each
from scoutline.people import names
from scoutline.people.descriptions import role_bits, search_keys

FACTS = ("name", "birth", "nationality", "build", "footed", "position", "club", "club_now", "league", "price")
# The logarithms of how many people have his surname: with his initial, in all, and in his nation.
COUNTS = ("namesakes", "of_surname", "compatriots")
MOST_YEARS_APART = 1.75  # Two ages, each a whole number and of a day that is only roughly known.
# These weights are fitted by moving dates of birth, which teaches nothing about people who have none.
_WITHOUT_AGES = {"exports years apart": "exports", "transfermarkt": "records"}
_KEEPER, _BACKS, _CENTRE_BACK, _STRIKER, _ATTACKERS = map(role_bits, ("GK", "DF", "CB", "ST", "AM,FW"))


def _other(fact: str) -> pl.Expr:
    return pl.col(f"{fact}_right")


def _same(fact: str) -> pl.Expr:
    """Null where either is unknown."""
    return pl.col(fact) == _other(fact)


def _gap(fact: str) -> pl.Expr:
    return (pl.col(fact) - _other(fact)).abs()


def _first(**tests: pl.Expr) -> pl.Expr:
    """The name of the first test that holds."""
    levels = pl.Enum(level.replace("_", " ") for level in tests)
    return pl.coalesce(
        pl.when(test).then(pl.lit(level, levels))
        for level, test in zip(levels.categories, tests.values(), strict=True)
    )


def _agreement(fact: str) -> pl.Expr:
    return _first(same=_same(fact), other=~_same(fact))


def _years_apart() -> pl.Expr:
    return (_gap("born") - _gap("leeway")).clip(0)


def _plays_only(these: int, those: int) -> pl.Expr:
    """Whether one of the two has only these roles, and the other only those."""
    return pl.any_horizontal(
        ((one | these) == these) & ((other | those) == those)
        for one, other in ((pl.col("roles"), _other("roles")), (_other("roles"), pl.col("roles")))
    )


def clearly_differ() -> pl.Expr:
    """Gender, age or position rule a man out, whatever else agrees."""
    is_typed = pl.col("season").is_null()
    too_old = (_other("seen") - _other("born") > pl.col("age_limit") + 2).fill_null(True)
    return pl.any_horizontal(
        ~_same("gender"),
        _years_apart() > MOST_YEARS_APART,
        _plays_only(_KEEPER, ~_KEEPER),
        # A striker may become a defender, but not at once.
        (is_typed | _same("season")) & _plays_only(_CENTRE_BACK, _STRIKER),
        is_typed & (_plays_only(_BACKS, _STRIKER) | _plays_only(_CENTRE_BACK, _ATTACKERS)),
        is_typed & pl.col("age_limit").is_not_null() & _other("age_limit").is_null() & too_old,
    ).fill_null(False)


def _levels() -> dict[str, pl.Expr]:
    """Null where a fact is unknown."""
    days = [pl.col("birth_date").dt, _other("birth_date").dt]
    slips = pl.sum_horizontal(
        getattr(days[0], n)() != getattr(days[1], n)() for n in ("year", "month", "day")
    )
    swapped = _same("birth_year") & (days[0].day() == days[1].month()) & (days[0].month() == days[1].day())
    centimetres, same_weight, price = (
        _gap("height"),
        _same("weight"),
        (pl.col("value") / _other("value")).log(),
    )
    passports = [column.str.split(",") for column in (pl.col("passports"), _other("passports"))]
    return {
        "birth": _first(
            same_day=_same("birth_date"),
            mistyped_day=~_same("birth_date") & ((slips == 1) | swapped),
            other_day=~_same("birth_date"),
            same_year=_same("birth_year"),
            other_year=~_same("birth_year"),
            other_age_on_one_day=_same("seen") & (_years_apart() > 0.99) & _same("season"),
            **{
                f"within_{months}_months": _years_apart() <= (months + 0.5) / 12
                for months in (3, 6, 9, 12, 15, 24)
            },
        ),
        "nationality": _first(
            same_several=_same("passports") & (passports[0].list.len() > 1),
            same=_same("nation"),
            shared=passports[0].list.set_intersection(passports[1]).list.len() > 0,
            other=~_same("nation"),
        ),
        "build": _first(
            same_height_and_weight=(centimetres < 1) & same_weight,
            same_height_only=(centimetres < 1) & ~same_weight,
            same_height=centimetres < 1,
            same_weight_only=(centimetres >= 1) & same_weight,
            **{f"within_{most}_cm": centimetres <= most for most in (2, 5, 9)},
            other=centimetres > 9,
        ),
        "footed": _agreement("foot"),
        "position": _first(
            same=(pl.col("main_role") & _other("main_role")) > 0,
            shared=(pl.col("roles") & _other("roles")) > 0,
            opposite=_plays_only(_BACKS, _STRIKER) | _plays_only(_CENTRE_BACK, _ATTACKERS),
            near=pl.any_horizontal(
                ((pl.col("roles") & group) > 0) & ((_other("roles") & group) > 0)
                for group in map(role_bits, ("DF", "CB,DM", "MF", "AM,FW"))
            ),
            other=_gap("roles").is_not_null(),
        ),
        "club_now": _agreement("current_team"),
        "league": _agreement("country"),
        "price": _first(
            same=price == 0, near=price.abs() < 0.7, apart=price.abs() < 1.6, far=price.abs() > 0
        ),
    }


def compare(ours: pl.DataFrame, theirs: pl.DataFrame, wanted: pl.Expr | None = None) -> pl.DataFrame:
    """The pairs, by `row` and `row_right`, that may be one person, with a column for each of FACTS."""
    pairs = _candidates(ours, theirs, pl.lit(True) if wanted is None else wanted)
    pairs = pairs.hstack(ours.drop("clubs")[pairs["row"]]).hstack(
        theirs.drop("clubs").select(pl.all().name.suffix("_right"))[pairs["row_right"]]
    )
    pairs = pairs.filter(~clearly_differ())
    pairs = (pairs.filter(_may_be_renamed()) if ours is theirs else pairs).with_columns(**_levels())
    spellings = pl.concat_str("names", "names_right", separator="/")
    fit = each(pairs.select(spellings).to_series(), lambda both: names.name_fit(*both.split("/", 1)))
    # Only a date of birth can show that another first name, or a single word, is a nickname.
    is_one_word = pl.concat_str("names", "names_right", separator="|").str.contains(r"(^|\|)\w+(\||$)")
    may_be_nickname = _same("birth_date") & ((pl.col("name") != "unlike") | is_one_word)
    compatriots = pl.when(pl.col("nationality") == "other").then("of_surname").otherwise("compatriots")
    pairs = pairs.with_columns(name=fit, compatriots=compatriots).filter(
        ~pl.col("name").is_in(["unlike", "other first name"]) | may_be_nickname
    )
    return with_clubs(pairs, ours, theirs, {})


def _may_be_renamed() -> pl.Expr:
    """Names are slow to compare, and a provider seldom changes a surname together with other facts."""
    one, other = pl.col("short_name"), _other("short_name")
    same_surname = pl.any_horizontal(
        this.str.contains(that.str.split(" ").list.last(), literal=True)
        for this, that in ((one, other), (other, one))
    )
    share_a_nation = _other("passports").str.contains(pl.col("passports").str.head(3), literal=True)
    looks_the_same = (_gap("height") < 1).fill_null(True) & ((pl.col("roles") & _other("roles")) > 0)
    return (one == other) | (share_a_nation & (same_surname | looks_the_same)).fill_null(True)


def _candidates(ours: pl.DataFrame, theirs: pl.DataFrame, wanted: pl.Expr) -> pl.DataFrame:
    """Those that share a search key, with the COUNTS of the rarest."""

    def keyed(people: pl.DataFrame, sounds: pl.Series | None = None) -> pl.DataFrame:
        keys = search_keys(people, sounds)
        # A man without an id may have a row for each season. By these facts he counts once, or nearly.
        person = pl.struct((pl.col("born") / 2).floor(), "nation", "height").hash()
        return keys.hstack(people.select("who", "born", "leeway", "nation", person=person)[keys["row"]])

    left = keyed(ours)
    right = left if ours is theirs else keyed(theirs, left["sound"]).join(left, on="sound", how="semi")
    people = pl.col("person").n_unique().log()
    right = right.with_columns(
        namesakes=people.over("word", "initial"),
        of_surname=people.over("word"),
        compatriots=people.over("word", "nation"),
    )
    one, other, is_one_word = left.lazy(), right.lazy(), pl.col("initial") == ""
    by_word, alone = other.with_columns(namesakes="of_surname"), "word" if ours is theirs else "sound"
    found = pl.concat(
        pairs.filter(wanted, (_years_apart() <= MOST_YEARS_APART).fill_null(True)).select(
            "row", "row_right", "word", "word_right", *COUNTS
        )
        for pairs in (
            one.join(other, on=["sound", "initial"]),
            one.filter(is_one_word).join(by_word, on=alone, coalesce=False),
            one.join(by_word.filter(is_one_word), on=alone, coalesce=False),
        )
    ).collect()
    found = found.join(spelt_alike(found), on=["word", "word_right"], how="semi")
    if ours is not theirs:
        # A nickname may have nothing of the name in it.
        days = [side.select("birth_date").with_row_index("row") for side in (ours, theirs)]
        found = pl.concat([found, days[0].join(days[1], on="birth_date")], how="diagonal")
    pairs = found.group_by("row", "row_right").agg(pl.col(COUNTS).min().fill_null(0))
    return pairs.sort("row", "row_right")


def spelt_alike(pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs of `word` and `word_right` that may be two spellings of one word."""
    spelt = pairs.select("word", "word_right").unique()
    return spelt.filter(cpdist(*(words.to_list() for words in spelt), scorer=ratio) >= names.LEAST_LIKENESS)


def with_clubs(
    pairs: pl.DataFrame, ours: pl.DataFrame, theirs: pl.DataFrame, known_as: dict[str, str]
) -> pl.DataFrame:
    """With the level of `club`. `known_as` has their names for some of our clubs."""

    def spells(people: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
        own = pl.DataFrame([rows, people["clubs"].gather(rows)])
        return own.explode("clubs").unnest("clubs").drop_nulls("club")

    keys = ["row", "row_right"]
    both = pairs.select(keys)
    for people, key in zip((ours, theirs), keys, strict=True):
        both = both.join(spells(people, pairs[key].unique()), on=key)
    same = _same("club")
    if ours is not theirs:
        spelt = both.select(pl.concat_str("club", "club_right", separator="/")).to_series()
        same = (pl.col("club").replace(known_as) == _other("club")) | each(
            spelt, lambda both: names.clubs_fit(*both.split("/", 1)), pl.Boolean
        )
    found = (
        both.with_columns(same=same, together=_same("season").fill_null(False))
        .group_by(keys)
        .agg(pl.col("same", "together").any(), then=(pl.col("same") & pl.col("together")).any())
    )
    level = _first(
        same_in_one_season=pl.col("then"),
        same=pl.col("same"),
        other_in_one_season=pl.col("together"),
        other=pl.lit(True),
    )
    return pairs.drop("club", strict=False).join(
        found.select(*keys, club=level), on=keys, how="left", maintain_order="left"
    )


@cache
def weights() -> dict[str, dict[str, Any]]:
    return json.loads(files(__package__).joinpath("weights.json").read_text("utf-8"))  # type: ignore[no-any-return]


def log_odds(sources: str) -> pl.Expr:
    """That a pair is one person, against his not being in the second list. `sources` names the weights."""
    if other := _WITHOUT_AGES.get(sources):
        return pl.when(pl.col("birth").is_null()).then(_weighed(other)).otherwise(_weighed(sources))
    return _weighed(sources)


def _weighed(sources: str) -> pl.Expr:
    return pl.sum_horizontal(
        pl.col(fact).cast(pl.String).replace_strict(weight, default=0.0, return_dtype=pl.Float64)
        if isinstance(weight, dict)
        else weight * (pl.lit(1.0) if fact == "base" else pl.col(fact))
        for fact, weight in weights()[sources].items()
    )
