"""The question about offered players."""

from pathlib import Path

from scoutline.scouting.options import Texts, argument, option
from scoutline.scouting.question import Question


class Assess(Question):
    """Judge the players whom an agent has offered: who each is, whether he would start, and his price.

    Give names, with or without clubs and prices, or a whole message.
    """

    name = command = "assess"
    topic = "department"
    example = 'assess "Rashford (Man Utd) 40m" "Vinicius Jr" --for Liverpool\nassess --file message.txt'
    answered_by = "assessing.assess"
    needs = ("players", "performances")

    names: Texts = argument("Names, or a message.", default=(), metavar="[NAME]...", label="Message or names")
    file: Path | None = option(None, "A message saved as text, or a sheet with a column Player.")
    for_team: str | None = option(
        None, "The club that would sign them. Default: ours.", label="For", flag="for", metavar="TEAM"
    )
    choose: Texts = option(
        (), "Say who a row's player is, where several fit: the row's number and his id.", metavar="ROW=ID"
    )
