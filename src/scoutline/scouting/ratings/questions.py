"""Questions about how good players are."""

from pathlib import Path
from typing import ClassVar

from scoutline.domain.needs import Need
from scoutline.scouting.filters import Filters
from scoutline.scouting.options import Texts, argument, option
from scoutline.scouting.question import Question, season_option, seed_option


class _Rated(Question):
    needs: ClassVar[tuple[Need, ...]] = ("events",)

    method: str | None = option("adjusted", "The rating.", choices=("adjusted", "playerank"))
    goal_weight: float = option(
        0.0, "For playerank: how much his share of the team's goals counts.", least=0, most=1
    )
    seed: int = seed_option()


class RatingTable(_Rated):
    """Every rated profile, however few his minutes, unranked."""

    name = "ratings.table"
    answered_by = "ranking.table"
    by_place = ("method",)


class Ratings(Filters, _Rated):
    """Rank players by level, or by potential."""

    name = command = "ratings"
    topic, example = "search", "ratings --method potential --max-age 21 --top 20"
    answered_by = "ranking.ranking"
    by_place = ("method",)
    needs = ("performances",)
    picture = "the top of the table"

    method: str | None = option(
        None,
        "What to rank by. Default: adjusted for match events, else level.",
        choices=("level", "potential", "adjusted", "playerank"),
    )
    role: str | None = option(
        None, "A role profile; or, with match events, one of the eight pitch roles, such as left-forward."
    )
    position: Texts = option(
        (), "Only this position, such as CB, or this line, such as DF.", section="players"
    )
    within_reach: bool = option(
        False, "Only players whom our club could get.", label="Within our reach", section="players"
    )
    season: str | None = season_option()
    top: int | None = option(
        None, "Only the best so many of each season. Default: all.", label="Show", least=1
    )
    zones: Texts = option(
        (),
        "Rank by rating times presence in these cells of a 10 by 10 pitch, such as H1:J3,J4. "
        "A to J run from his own goal line, and 1 to 10 from the left touchline.",
    )


class Form(_Rated):
    """Show a player's rating match by match."""

    name, command = "ratings.form", "form"
    topic, example = "analysis", "form modric --plot form.png"
    answered_by = "ranking.form"
    by_place = ("season", "method")
    picture = "his form, his rating's parts and where he played"

    player: str = argument("An id or a name.")
    season: str | None = season_option()


class Roles(Question):
    """Map the eight areas of the pitch that players act in."""

    name, command = "ratings.roles", "roles"
    topic, example = "analysis", "roles --plot pitch.png"
    answered_by = "ranking.role_table"
    needs = ("events",)
    picture = "the roles on a pitch"


class Weights(Question):
    """List the weights that PlayeRank learns from your results."""

    name, command = "ratings.weights", "weights"
    topic, example = "analysis", "weights --plot weights.png"
    answered_by = "ranking.weights"
    needs = ("events",)
    by_place = ("seed",)
    picture = "the weights"

    seed: int = seed_option()


class EvaluateRatings(Question):
    """Test whether the ratings repeat, forecast results, survive a move, and agree with your scouts."""

    name, command = "ratings.evaluate", "evaluate ratings"
    example = "evaluate ratings"
    answered_by = "evaluation.evaluate"
    needs = ("events",)

    competitions: Texts = option((), "Only this competition.", flag="competition")
    judgements: Path | None = option(
        None, "Your scouts' verdicts: a table with the columns better and worse."
    )
    seed: int = seed_option()
