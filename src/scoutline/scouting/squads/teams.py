"""`teams`: how strong each is, how it plays, and which play like ours."""

import polars as pl
from polars import col

from scoutline.data import derived
from scoutline.data.ability import club_strengths
from scoutline.data.clubs import club_or_ours, our_club
from scoutline.data.names import spelt_as_in
from scoutline.data.view import View
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.notices import tagged
from scoutline.domain.seasons import season_order
from scoutline.domain.series import each
from scoutline.models.ability.scale import POINTS
from scoutline.models.squads.styles import TEAM, TRAITS, in_words, likeness, team_styles
from scoutline.scouting.answer import Answer
from scoutline.scouting.squads.questions import Teams

_STRENGTH = "Strength: the level of the team's usual regular, from 0 to 100. Edge: that less its league's."
_STYLE = (
    "Likeness: 100 is the same style, 50 that of any two teams. "
    "Each trait is in standard deviations from the dataset's usual team."
)
_HEADLINE = ("team", "competition", "season", "strength", "edge", "likeness", "style")


def teams(data: View, asked: Teams) -> Answer:
    table, title = _teams(data), "Teams"
    traits = [name for name in TRAITS if name in table.columns]
    season = data.season(asked.season) if asked.season else None
    club = club_or_ours(data, asked.like, "like") if asked.like else our_club(data)
    own = table.filter(col("club_id") == (club or {}).get("club_id", ""), col("style").is_not_null())
    if asked.like and own.is_empty():
        raise UnsupportedError("This dataset has too little of that club's play to say what its style is.")
    if own.height:
        model = own.sort(col("season") == (season or ""), "end").tail(1)
        scores = likeness(table.select(traits).to_numpy(), model.select(traits).to_numpy()).round(1)
        table = table.with_columns(likeness=pl.Series(scores).fill_nan(None))
        table = table.filter((col("gender") == model["gender"].first()).fill_null(True))
        if asked.sort == "likeness":
            title = f"Teams that play like {model['team'][0]} ({model['season'][0]}): it {model['style'][0]}"
            title = title.removesuffix(": it nothing marked")

    if asked.competition:
        names = spelt_as_in(data.competitions["competition"], "competition", asked.competition)
        table = table.filter(col("competition").is_in(names))
    if season:
        table = table.filter(season=season)
    else:
        table = table.filter(col("end") == col("end").max().over("competition"))
        table = table.filter(col("end") == col("end").max().over("club_id"))
    table = table.filter(col("strength").is_between(asked.min_strength or 0, asked.max_strength or 100))
    order = ["likeness"] * (asked.sort == "likeness") + ["strength", "club_id", "competition"]
    table = table.sort(order, descending=True, nulls_last=True).drop("end", "gender")[: asked.top]
    notes = (tagged("meaning", _STRENGTH), *[tagged("meaning", _STYLE)] * bool(traits))
    return Answer(title, table, notes, tuple(n for n in _HEADLINE if table[n].count() or table.is_empty()))


@derived.frame()
def _teams(data: View) -> pl.DataFrame:
    styles = team_styles(data.spells)
    words = pl.Series([in_words(team) for team in styles.to_dicts()], dtype=pl.String)
    clubs = club_strengths(data).drop_nulls("club_id").with_columns(col("competition").replace("", None))
    genders = data.clubs.select("club_id", "gender").unique("club_id")
    return (
        clubs.select(
            *("club_id", "team", "competition", "season"),
            strength=col("level"),
            edge=(POINTS * col("edge")).round(1),
            likeness=pl.lit(None, pl.Float64),
            end=each(clubs["season"], season_order, pl.Date),
        )
        .join(genders, on="club_id", how="left")
        .join(
            styles.select(*TEAM, words.alias("style"), pl.exclude(TEAM).round(2)),
            on=TEAM,
            how="left",
            nulls_equal=True,
        )
    )
