"""Questions about what players are worth."""

from typing import ClassVar

from scoutline.scouting.filters import Filters
from scoutline.scouting.options import Texts, argument, option
from scoutline.scouting.question import Question, season_option, seed_option

CHEAP = "What became of the cheapest tenth"


class Values(Filters, Question):
    """Estimate what players are worth, never from their own prices.

    With no PLAYER, list those who pass the filters and are cheapest for what they are.
    """

    name = command = "values"
    topic, example = "search", "values --position ST --max-age 23"
    answered_by = "worth.values"
    needs = ("players", "performances")
    picture = "prices against fair values"
    defaults: ClassVar = {"min_minutes": "900, less in a short season"}

    player: Texts = argument("Ids or names.", default=(), metavar="[PLAYER]...", most_on_web=50)
    season: str | None = season_option("Value them as they were in this season. Default: now.")
    all: bool = option(False, "Everyone who passes the filters given, with a price or without.")
    sort: str = option("cheap", "The order of a list.", label="Order", choices=("cheap", "resale", "worth"))
    top: int = option(20, "How many to list.", label="Show", least=1, most_on_web=200)


class EvaluateValues(Question):
    """Test fair values on prices that are hidden from the model, and see what became of the cheap."""

    name, command = "values.evaluate", "evaluate values"
    example = "evaluate values"
    answered_by = "evaluation.evaluate"
    needs = ("players", "performances")
    tables: ClassVar = {"cheap": CHEAP}

    season: str | None = season_option("The season to test on. Default: the one with the most prices.")
    seed: int = seed_option()
