"""Questions about the level."""

from scoutline.scouting.question import Question, season_option

MOVES = "Change of level after a move"


class EvaluateLevel(Question):
    """Test the level against valuations, the order of tiers, moves and results."""

    name, command = "level.evaluate", "evaluate level"
    example = "evaluate level"
    answered_by = "evaluation.evaluate"
    needs = ("performances",)
    tables = {"moves": MOVES}  # noqa: RUF012

    season: str | None = season_option("The season to test. Default: the latest that is well priced.")
