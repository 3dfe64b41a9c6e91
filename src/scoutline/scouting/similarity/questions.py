"""Questions about style."""

from typing import ClassVar

from scoutline.scouting.filters import Filters
from scoutline.scouting.options import Numbers, Options, Size, Texts, argument, option
from scoutline.scouting.question import Question, peers_option, season_option, seed_option, top_option

DECISION, AT_WHAT = "Who is better for us", "At what"
METHODS = ("style", "som", "kmeans")
_CONTEXT = "style: what to take out, of season, league, team and possession, or none. Default: season,team."


class ClassicSettings(Options):
    section = "methods"

    k: int | None = option(
        None, "kmeans: the number of clusters. Default: the elbow.", label="Groups", least=1, most=100
    )
    scale: bool | None = option(None, "kmeans: standardise. Default: all but game ratings.")
    grid: Size | None = option(None, "som: the map's size. Default: 2x3.")
    columns: Texts = option((), "som and kmeans: the metrics to use, with commas.", commas=True)
    seed: int = seed_option()


class SearchOptions(ClassicSettings, Filters):
    section = "ranking"
    defaults: ClassVar = {"gender": "the same as the player", "position": "those like the player's"}

    season: str | None = season_option(
        "The season that his style is taken from. Default: his latest of 900 minutes, else his longest."
    )
    top: int = top_option()
    method: str = option("style", "How players are compared.", choices=METHODS, section="methods")
    weights: Numbers = option(
        {},
        "Stress or mute a group of metrics: passing=2, set-pieces=0.",
        label="What matters",
        flag="weight",
        metavar="GROUP=N",
        least=0,
        most=100,
    )
    mirror: bool = option(False, "Look for the same player on the other flank.", label="On the other flank")
    context: Texts | None = option(None, _CONTEXT, commas=True, section="methods")


class Similar(SearchOptions, Question):
    """The players who play most like one, or like the blend of several, with confidence and reasons."""

    name = route = "similar"
    answered_by = "nearest.similar"
    picture = "his radar against each match"

    player: Texts = argument("An id or a name. Several are blended.", most_on_web=6)


class WhyNotSimilar(Similar):
    """The filter that kept the other player out of the list, or his rank and the gaps that cost him most."""

    name, route = "similar.why_not", "similar/why-not"
    answered_by = "nearest.why_not_similar"

    other: str = argument("The player who is missing from the list.", label="Another player")


class EveryonesSimilar(SearchOptions, Question):
    """The nearest players of everyone."""

    name = "similar.all"
    answered_by = "nearest.for_everyone"

    explain: bool = option(False, "For everyone's lists: add confidence and reasons, which takes longer.")


class Compare(Question):
    """Say who is better for us, at what and at what cost.

    Every metric then stands side by side.
    """

    name = command = "compare"
    topic, example = "search", "compare modric kroos --for Liverpool"
    answered_by = "comparing.compare"
    picture = "their radars, one on another"
    tables: ClassVar = {"decision": DECISION, "qualities": AT_WHAT}

    player: Texts = argument("Two to four ids or names.", metavar="A B [C [D]]")
    season: Texts = option((), "One season for all, or one for each player.")
    peers: str | None = peers_option()
    for_team: str | None = option(
        None,
        "The club that would field them. Default: ours, else each one's own.",
        label="For",
        flag="for",
        metavar="TEAM",
    )


class Clusters(ClassicSettings, Question):
    """Group the players, and describe each group."""

    name = command = "clusters"
    topic, example = "analysis", "clusters --k 8 --plot groups.png"
    answered_by = "clusters.clusters"
    picture = "the explained variance, the elbow or the map's errors, and the groups"

    method: str = option("kmeans", "How they are grouped.", choices=("som", "kmeans"))
    season: str | None = season_option()
    keepers: bool = option(False, "Group the keepers, not the outfield players.", label="Keepers instead")


class EvaluateSimilarity(Question):
    """Can each method find a player again from another sample of him?"""

    name, command = "similar.evaluate", "evaluate similarity"
    example = "evaluate similarity --method style"
    answered_by = "evaluation.evaluate"

    methods: Texts = option(
        (), "Default: all.", flag="method", choices=(*METHODS, "cosine", "same-features", "player-vectors")
    )
    season: str | None = season_option("The season to split in halves; for tables, the later of the two.")
    competition: Texts = option((), "Test only this competition's players, against the whole pool.")
    pairs: bool = option(True, "Tables: learn from earlier pairs of seasons, or not.")
    context: Texts | None = option(None, _CONTEXT, commas=True)
    seed: int = seed_option()
