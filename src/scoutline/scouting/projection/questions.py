"""Questions about next season."""

from pathlib import Path
from typing import ClassVar

from scoutline.scouting.options import argument, option
from scoutline.scouting.question import Question, season_option, seed_option

ALIKE = "The most alike past moves"
INTERVALS, CHANCES = "Outcomes inside the 80% interval", "The chance of being a regular, level and minutes"


class Project(Question):
    """Say what a player will do next season, at any club.

    It shows his level, his chance of being a regular, and the metrics that matter in his position, each with
    an 80% interval. CSV, JSON and saved files hold every metric.
    """

    name = command = "project"
    topic, example = "search", "project modric --to Liverpool"
    answered_by = "forecast.project"
    needs = ("players", "performances")
    picture = "now against projected"
    tables: ClassVar = {"moves": ALIKE}

    player: str | None = argument("An id or a name.", default=None)
    to: str | None = option(
        None, "The club that he joins. Default: ours, else his own.", label="Club", metavar="TEAM"
    )
    stay: bool = option(False, "Project him at his own club, though ours is set.", label="At his own club")
    to_competition: str | None = option(
        None, "Its league, if that changes or the dataset lacks the club.", label="League"
    )
    position: str | None = option(None, "Where he would play, such as CB or RW. Default: as he last did.")
    season: str | None = season_option("Project the season after this one. Default: his latest.")
    years: int = option(1, "How many seasons ahead.", least=1, most=5)
    moves: Path | None = option(
        None, "Project many at once: a table of player_id and team, and perhaps competition and position."
    )


class EvaluateProjection(Question):
    """Back-test: how near did the projections come to the next season?"""

    name, command = "project.evaluate", "evaluate projection"
    example = "evaluate projection"
    answered_by = "evaluation.evaluate"
    needs = ("players", "performances")
    tables: ClassVar = {"intervals": INTERVALS, "chance": CHANCES}

    season: str | None = season_option("Project the season after this one. Default: the last but one.")
    seed: int = seed_option()
