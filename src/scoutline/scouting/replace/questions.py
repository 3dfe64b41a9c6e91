"""Questions about successors."""

from scoutline.scouting.options import Texts, argument, option
from scoutline.scouting.question import Question, season_option, seed_option
from scoutline.scouting.similarity.questions import SearchOptions

BECAME = "What became of them"


class Brief(SearchOptions, Question):
    """What a club wants in a successor."""

    section = "club"

    for_team: str | None = option(
        None,
        "The club that would sign him. Default: ours, else the outgoing player's.",
        label="For",
        flag="for",
        metavar="TEAM",
    )
    league: str | None = option(
        None, "That club's league next season, if it goes up or down.", label="League next season"
    )
    beyond_reach: bool = option(
        False, "Also list players whom that club is unlikely to get.", label="Include those beyond reach"
    )
    level_weight: float | None = option(
        None,
        "How much level and the club's reach count beside style. 0 ignores both. Default: 5.",
        label="Level, against style",
        section="ranking",
        least=0,
        most=100,
    )
    own_club: bool = option(
        False, "Let the club's own players be candidates.", label="Include the club's own players"
    )


class Replace(Brief):
    """Shortlist a player's successors, by what the club would get from each next season."""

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
    """Back-test: did the lists hold the men whom clubs signed, and how did the picks do?"""

    name, command = "replace.evaluate", "evaluate replace"
    example = "evaluate replace --players 100"
    answered_by = "evaluation.backtest"

    season: str | None = season_option("The season to recommend after. Default: the last but one.")
    players: int = option(300, "How many to replace.", least=2)
    seed: int = seed_option()
