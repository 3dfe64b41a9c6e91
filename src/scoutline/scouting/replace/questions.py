"""Questions about successors."""

from scoutline.scouting.options import Texts, argument, option
from scoutline.scouting.question import Question, season_option, seed_option
from scoutline.scouting.similar.questions import SearchOptions


class Brief(SearchOptions, Question):
    """What a club wants in a successor."""

    level_weight: float | None = option(
        None,
        "Points of similarity that a step in level is worth. 0 ignores level. Default: 5.",
        label="Level, against style",
        least=0,
        most=100,
    )
    own_club: bool = option(False, "Let his team-mates be candidates.", label="Include his team-mates")


class Replace(Brief):
    """Shortlist a player's successors, by style and level."""

    name = route = "replace"
    answered_by = "successors.replace"
    picture = "his radar against each successor"

    player: Texts = argument("An id or a name. Several are blended.", metavar="PLAYER", most_on_web=6)


class WhyNotASuccessor(Replace):
    """Why the other player is not among the successors."""

    name, route = "replace.why_not", "replace/why-not"
    answered_by = "successors.why_not_a_successor"

    other: str = argument("The player who is missing from the list.", label="Another player")


class EvaluateReplace(Question):
    """Back-test: how did recommended players do the next season?"""

    name, command = "replace.evaluate", "evaluate replace"
    answered_by = "evaluation.backtest"

    season: str | None = season_option("The season to recommend after. Default: the last but one.")
    players: int = option(300, "How many to replace.", least=2)
    seed: int = seed_option()
