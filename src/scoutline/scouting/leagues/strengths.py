"""The strengths of the leagues. Any that the user gives replace the estimates."""

from polars import col

from scoutline.data.ability import league_strengths, set_strengths
from scoutline.data.competitions import named
from scoutline.data.view import View
from scoutline.domain.notices import Notice, tagged
from scoutline.models.ability.scale import INTERVAL_WIDTH, POINTS, to_level
from scoutline.profiles.competitions import open_questions
from scoutline.scouting.answer import Answer
from scoutline.scouting.leagues.corrections import FACTS, after_corrections
from scoutline.scouting.leagues.questions import Leagues

_FIRST = ("competition", "strength", "basis", "estimate", "error", "moves")
_HEADLINE = ("competition", *FACTS, "level", "strength", "error", "basis", "moves", "prices")
_UNIT = tagged(
    "unit",
    "Level is that of a typical regular. Strength says the same on another scale: 0 is the average league "
    f"here, and +1 is {POINTS:g} points of level higher.",
)
_FROM_GAME = tagged(
    "method", "It is from the game's ratings, which already compare across leagues. Levels do not use it."
)
_ESTIMATE = (
    "The estimate combines a table of well-known leagues, the tier and age group, prices, and players who "
    "moved. Where none of these is known, it is a guess, and nobody from that league is called an upgrade."
)
_FROM_PLAY = Notice(
    "method", _ESTIMATE + " To use your own figure, give {option:strengths} 'NAME=-0.5'.", in_short=_ESTIMATE
)


def leagues(data: View, asked: Leagues) -> Answer:
    data, only = after_corrections(data, asked)
    if data.kind == "shots":
        return Answer("Competitions", data.competitions, tuple(open_questions(data.competitions)))
    if asked.strengths or asked.unset or asked.reset:
        strengths = {named(data, name)["competition"]: figure for name, figure in asked.strengths.items()}
        set_strengths(
            data, strengths, [named(data, name)["competition"] for name in asked.unset], reset=asked.reset
        )
        data = data.reopened()
    score, margin = col("score"), INTERVAL_WIDTH * col("error")
    found = league_strengths(data).with_columns(
        level=to_level(score), low=to_level(score - margin), high=to_level(score + margin)
    )
    table = found.select(*_FIRST, "level", "low", "high", "known", "prices").join(
        data.competitions, on="competition"
    )
    table = table.sort("gender", "strength", "competition", descending=[False, True, False])
    table = table.filter(competition=only) if only else table
    headline = tuple(name for name in _HEADLINE if table[name].count())
    notes = (_UNIT, _FROM_GAME if data.kind == "attributes" else _FROM_PLAY, *open_questions(table))
    return Answer("League strengths", table, notes, headline)
