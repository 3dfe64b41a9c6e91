"""The strengths of the leagues. Any that the user gives replace the estimates."""

from scoutline.data.levels import league_strengths, set_strengths
from scoutline.data.view import View
from scoutline.domain.notices import Notice
from scoutline.ratings.leagues import FEWEST_MOVES
from scoutline.scouting.answer import Answer
from scoutline.scouting.ratings.questions import Leagues


def leagues(data: View, asked: Leagues) -> Answer:
    if asked.is_a_change:
        set_strengths(data, asked.strengths, reset=asked.reset)
        data = data.reopened()
    unit = "Strength is in standard deviations of the players in one position; 0 is the average league here."
    method = (
        "It is the mean overall rating of the league's players. Levels do not use it: the game's ratings "
        "already compare across leagues."
        if data.kind == "attributes"
        else Notice(
            "method",
            "It is added to a player's score before his level is found. The estimate assumes that a "
            "man is as good after a move as before it, so any change in his numbers is the league's doing. "
            f"A league with under {FEWEST_MOVES} moves counts as average until you "
            "{option:strengths} 'NAME=-0.5'.",
        )
    )
    table = league_strengths(data).sort("strength", "competition", descending=[True, False], nulls_last=True)
    return Answer("League strengths", table, (unit, method))
