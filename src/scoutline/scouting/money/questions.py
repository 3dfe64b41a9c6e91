"""Questions about what players are worth, and what they would cost."""

from pathlib import Path
from typing import ClassVar

from scoutline.scouting.filters import Filters
from scoutline.scouting.options import Options, Texts, argument, option
from scoutline.scouting.question import Question, season_option, seed_option

CHEAP = "What became of the cheapest tenth"
WAYS, ALIKE = "Other ways to sign him", "Past deals like it"


class Values(Filters, Question):
    """Say what players are worth today, and whether their prices are fair.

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


class DealTerms(Options):
    """What the club knows or assumes of one deal. The board keeps these for each target."""

    kind: str | None = option(
        None,
        "The kind of deal. Default: free if his contract ends, else a transfer.",
        choices=("transfer", "free", "loan"),
    )
    asking_price: str | None = option(None, "The fee, such as 12m, £10m or free.", metavar="AMOUNT")
    wage: str | None = option(None, "A week, such as 40k.", label="Wage a week", metavar="AMOUNT")
    years: int | None = option(
        None, "The length of his contract. Default: as is usual at his age.", label="Years", least=1, most=10
    )
    agent_share: float | None = option(
        None,
        "What the agent gets, in per cent of the fee. Default: 10.",
        label="Agent's share, %",
        least=0,
        most=100,
    )


class WageFigures(Options):
    section = "money"

    usual_wage: str | None = option(
        None, "What the club's usual regular earns a week.", label="A usual regular's wage", metavar="AMOUNT"
    )
    top_wage: str | None = option(
        None, "What its best player earns a week.", label="The best player's wage", metavar="AMOUNT"
    )


class Deal(WageFigures, DealTerms, Question):
    """Say what a player would cost a club: the fee, the wage, and the whole contract.

    Terms that you do not give come from the board, if he is on it, and are otherwise estimated.
    """

    name = command = "deal"
    answered_by = "deal.deal"
    topic, example = "window", "deal modric --for Liverpool --years 2"
    needs = ("players", "performances")
    tables: ClassVar = {"ways": WAYS, "deals": ALIKE}

    player: str | None = argument("An id or a name.", default=None)
    for_team: str | None = option(
        None, "The club that would sign him. Default: ours.", label="For", flag="for", metavar="TEAM"
    )
    league: str | None = option(
        None, "That club's league next season, if it changes or the dataset lacks the club.", label="League"
    )
    season: str | None = season_option("Price the move after this season. Default: now.")
    moves: Path | None = option(
        None, "Price many at once: a table of player_id and team, and perhaps competition."
    )


class EvaluateValues(Question):
    """Test fair values on prices that are hidden from the model, and see what became of the cheap."""

    name, command = "values.evaluate", "evaluate values"
    example = "evaluate values"
    answered_by = "evaluation.evaluate"
    needs = ("players", "performances")
    tables: ClassVar = {"cheap": CHEAP}

    season: str | None = season_option("The season to test on. Default: the one with the most prices.")
    seed: int = seed_option()
