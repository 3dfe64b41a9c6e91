"""The ratings of FIFA and EA FC, as Kaggle's files, sofifa and EA's own site lay them out."""

import re
from functools import cache

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.metrics.attributes import ATTRIBUTES, SUMMARY_RATINGS
from scoutline.domain.seasons import spanning
from scoutline.domain.series import each
from scoutline.readers.grids import Grid
from scoutline.readers.sources import Source
from scoutline.readers.tables.fields import Fields, field_rules
from scoutline.readers.tables.formats.base import Format, Given
from scoutline.readers.tables.layout import IGNORE, Column, ColumnRule, Layout, name_key, without_copy_number

# Beside each rating's own name.
_OTHER_NAMES = {
    "overall": "ova, ovr, overall rating, rating",
    "game_potential": "potential, pot, potential rating",
    "weak_foot": "w/f, weak foot rating, weak foot 1-5, weak foot ability",
    "skill_moves": "sm, skill moves 1-5",
    "reputation": "ir, international reputation, international reputation 1-5",
    "rating_pace": "pac, pace total, pace / diving",
    "rating_shooting": "sho, shooting total, shooting / handling",
    "rating_passing": "pas, passing total, passing / kicking",
    "rating_dribbling": "dri, dribbling total, dribbling / reflexes",
    "rating_defending": "def, defending total, defence, defense, defending / pace",
    "rating_physical": "phy, physic, physicality, physicality total, physical / positioning",
    "rating_heading": "heading accuracy",
    "rating_positioning": "att position, attack position, attacking position, attack positioning, att "
    "positioning",
    "rating_short_passing": "short pass",
    "rating_long_passing": "long pass",
    "rating_close_dribbling": "skill dribbling",
    "rating_marking": "marking awareness, defensive awareness, def awareness",
    "rating_free_kicks": "fk accuracy, free kick accuracy, free",
    "rating_sprint_speed": "speed, sprint",
    # One scraper kept only the first word of each name.
    "rating_shot_power": "shot",
    "rating_long_shots": "long",
    "rating_ball_control": "ball",
    "rating_standing_tackle": "standing",
    "rating_sliding_tackle": "sliding",
}
_KEY = {
    name_key(name): metric.key
    for metric in ATTRIBUTES
    for name in [metric.key.removeprefix("rating_"), *_OTHER_NAMES.get(metric.key, metric.key).split(", ")]
}
_SECTION = re.compile("^(attacking|skill|movement|power|mentality|defending)(?=.)")
# The ratings by position, the sums of a section, and what says nothing of how he plays.
_UNUSED = re.compile(
    r"[lrc]?(s|st|w|f|am|m|cm|wb|dm|b|cb)(rating)?|gk|attacking|skill|movement|power|mentality|goalkeeping|special|"
    r"rank|hits|bov|growth|[ad]perw|.*(stats|workrate|bodytype|face|clause|tags|traits|number|url|logo|flag|"
    r"joined|id|level|rank|position|kit|update|playstyles?|overallrating|version|date|asof).*"
)
_EDITION_IN_LINK = (r"/player/\d+/[^/]*/(\d\d)\d{4}", r"/(\d\d)_\d+\.png", r"/(\d\d)/(?:players/)?\d+\.png")
# A keeper's card shows these in the places of the six summary ratings.
_ON_A_KEEPERS_CARD = ("diving", "handling", "kicking", "reflexes", "speed", "positioning")


@cache
def _key(column: Column) -> str | None:
    name = re.sub("^(gk|goalkeeping|goalkeeper)(?=.)", "keeper", name_key(without_copy_number(column.name)))
    return _KEY.get(name) or _KEY.get(_SECTION.sub("", name))


class Fifa(Format):
    provider, name, source, credit = "sofifa", "FIFA", "fifa", "Data: EA Sports, through sofifa."
    id_in_link = r"(?:/player/|player-ratings/[^/]+/)(\d+)"
    telling_columns = ("nation", "age", "height")  # Two cards of one man differ in their ratings.

    def recognise(self, grid: Grid, columns: list[Column], given: Given) -> Layout | None:
        keys = {column: key for column in columns if (key := _key(column))}
        found = set(keys.values())
        skills = {key for key in found if key.startswith("rating_")}
        summary = {f"rating_{name}" for name in SUMMARY_RATINGS}
        if len(skills) < 15 and not summary <= skills and not (len(skills) > 4 and "overall" in found):
            if {"overall", "game_potential"} <= found:
                raise InputError(
                    f"{grid.label}: this FIFA table has no skill columns, so there is nothing to compare "
                    "players on. It needs the six summary ratings (pace, shooting, passing, dribbling, "
                    "defending, physical) or the detailed ones (crossing, finishing and so on)."
                )
            return None
        if not (grid.numbers(next(c for c in keys if keys[c] in skills).index, strict=False) > 20).any():
            return None  # Another game's scale.
        _tell_apart(grid, keys)
        rules = {column: IGNORE for column in columns if _UNUSED.fullmatch(name_key(column.name))}
        rules |= field_rules(columns)
        rules |= {column: ColumnRule("average", key) if key else IGNORE for column, key in keys.items()}
        return Layout(rules, "attributes")

    def competition(self, grid: Grid, source: Source) -> None:
        """A file of ratings covers every league."""

    def seasons(self, fields: Fields, source: Source) -> pl.Series:
        """Each row's season, from a column, its link or the file's name. FIFA 21 is 2020/21."""
        edition = fields.read(
            "url",
            lambda links: pl.select(
                pl.coalesce(links.str.extract(form) for form in _EDITION_IN_LINK)
            ).to_series(),
        )
        if fields.grid.has("fifa_version"):
            edition = fields.grid.text("fifa_version").str.extract(r"(\d{1,2})(?:\.0)?$")
        elif named := re.search(r"(?i)(?:fifa|fc|players)[ _-]?(?:20)?([012]\d)(?!\d)", source.name):
            edition = edition.fill_null(named[1])
        edition = edition.fill_null(edition.drop_nulls().mode().max() or pl.lit(None))
        return each(edition, lambda year: spanning(1999 + int(year)))

    def finish(self, rows: pl.DataFrame, fields: Fields) -> pl.DataFrame:
        if not rows["source_id"].has_nulls():
            # A file may hold every update of an edition, the latest first.
            rows = rows.unique(["source_id", "season"], keep="first", maintain_order=True)
        # Some files mark a card from an earlier edition as `22 Paulinho`.
        return _with_keepers_cards(rows).with_columns(pl.col("player").str.replace(r"^\d\d\s", ""))


def _tell_apart(grid: Grid, keys: dict[Column, str]) -> None:
    """`Dribbling` is a summary rating or a detailed one. `Defending` is one too, or the sum of a section."""
    dribbling = [column for column, key in keys.items() if key == "rating_dribbling"]
    plain = [column for column in dribbling if name_key(without_copy_number(column.name)) == "dribbling"]
    if plain and (len(dribbling) > 1 or "rating_pace" not in keys.values()):
        keys[plain[-1]] = "rating_close_dribbling"
    defending = {name_key(column.name): column for column, key in keys.items() if key == "rating_defending"}
    if (
        defending.keys() == {"defending", "def"}
        and "pac" not in (name_key(column.name) for column in keys)
        and "rating_marking" not in keys.values()
    ):
        keys[defending["def"]] = "rating_marking"  # Cut short from `Def Awareness`.
    for column, key in keys.items():
        if key == "rating_defending" and (grid.numbers(column.index, strict=False) > 99).mean() > 0.05:  # type: ignore[operator]
            keys[column] = ""


def _with_keepers_cards(rows: pl.DataFrame) -> pl.DataFrame:
    """Move a keeper's six summary ratings to the keeper's ratings that they are."""
    keeper = pl.col("positions").str.starts_with("GK").fill_null(False)
    moved = []
    for summary, keepers in zip(SUMMARY_RATINGS, _ON_A_KEEPERS_CARD, strict=True):
        if (face := f"rating_{summary}") in rows.columns:
            own = f"rating_keeper_{keepers}"
            known = [own] if own in rows.columns else []
            moved += [pl.coalesce(*known, pl.when(keeper).then(face)).alias(own), pl.when(~keeper).then(face)]
    return rows.with_columns(moved)
