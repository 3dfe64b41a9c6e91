"""Questions about clubs and their squads."""

from typing import Any, ClassVar

from scoutline.scouting.filters import Filters
from scoutline.scouting.money.questions import WageFigures
from scoutline.scouting.options import Options, Paths, Texts, argument, option
from scoutline.scouting.question import Question, season_option

DECISIONS = "Keep, renew, sell or release"
NEEDS, DEPTH, EFFECT = "Needs", "Each place against the league", "The side's level"
ALTERNATIVES, BUDGETS, SALES = "Alternatives for each place", "With less or more money", "Sales"
SQUAD_MOVES, LIMITS, OUTCOME = "Renewals and departures", "Limits", "The side before and after"
_FORMATIONS = ("4-3-3", "4-2-3-1", "4-4-2", "4-3-1-2", "3-5-2", "3-4-3", "3-4-2-1")


def _players(help: str, label: str, metavar: str = "PLAYER") -> Any:
    return option((), help, label=label, metavar=metavar, most_on_web=30)


def _amount(help: str, label: str, hint: str = "") -> Any:
    return option(None, help, label=label, metavar="AMOUNT", hint=hint)


class SquadOptions(Options):
    section = "club"

    team: str | None = argument("An id or a name. Default: our club.", default=None, label="Club")
    formation: str | None = option(None, "Default: the one that fits its minutes.", choices=_FORMATIONS)
    league: str | None = option(
        None, "Next season's league, if the club goes up or down.", label="League next season"
    )
    leaving: Texts = _players("Count this player as gone.", "Leaving")
    staying: Texts = _players("Keep him, though his loan or contract ends or he played elsewhere.", "Staying")
    let_expire: bool = option(False, "Count everyone whose contract ends as gone.", label="Nobody renews")


class FromScenario(Options):
    scenario: str | None = option(
        None, "Start from this saved scenario. Your other options overrule it.", metavar="NAME"
    )

    # An option overrules the scenario even when it is given at its default.
    __slots__ = ("typed",)
    typed: ClassVar[set[str]]

    def __init__(self, /, **given: Any) -> None:
        super().__init__(**given)
        object.__setattr__(self, "typed", {name for name, value in given.items() if value is not None})

    def overruling(self, part: type[Options]) -> dict[str, Any]:
        return {name: vars(self)[name] for name in self.typed if name in part.declared}


class Squad(FromScenario, SquadOptions, Question):
    """Show a club's squad: its depth, ages and contracts, where it needs a player, and whom to keep."""

    name = command = "squad"
    topic, example = "window", "squad Liverpool --leaving firmino"
    answered_by = "scenarios.squad"
    needs = ("players", "performances")
    picture = "the depth chart, and ages against minutes"
    tables: ClassVar = {"needs": NEEDS, "depth": DEPTH, "effect": EFFECT, "decisions": DECISIONS}

    signing: Texts = _players("Add this player, and see the effect.", "Signing")
    need: int | None = option(None, "List the players for the need of this rank.", least=1)


class Teams(Question):
    """Say how strong each team is and how it plays, and which teams play like ours."""

    name = command = "teams"
    topic, example = "analysis", "teams --like Liverpool --top 10"
    answered_by = "teams.teams"
    needs = ("players", "performances")

    like: str | None = option(
        None, "Order them by likeness to this club. Default: ours.", label="Plays like", metavar="TEAM"
    )
    competition: Texts = option((), "Only this competition.")
    season: str | None = season_option("Default: each league's latest.")
    max_strength: float | None = option(
        None, "Leave out stronger teams.", label="Strength up to", least=0, most=100
    )
    min_strength: float | None = option(
        None, "Leave out weaker teams.", label="Strength from", least=0, most=100
    )
    sort: str = option(
        "likeness", "Without a club, by strength.", label="Order", choices=("likeness", "strength")
    )
    top: int | None = option(None, "How many to list. Default: all.", label="Show", least=1)


class Registration(Options):
    """Who can be registered. Scoutline knows no country's rules, so the club says what holds for it."""

    section = "registration"

    max_squad: int | None = option(None, "The most players in the squad.", label="Squad up to", least=0)
    max_squad_foreign: int | None = option(
        None, "The most foreigners in the squad.", label="Foreigners in it up to", least=0
    )
    min_home_grown: int | None = option(
        None, "The fewest home-grown players in the squad.", label="Home-grown at least", least=0
    )
    home_grown: Texts = option((), "He is home-grown.", label="Home-grown", metavar="PLAYER", most_on_web=99)
    home_nation: Texts = option(
        (),
        "A passport that is also not foreign: a nation, or EU for the EU, the EEA and Switzerland.",
        label="Not foreign",
        commas=True,
    )
    exempt_age: int | None = option(
        None,
        "Players of this age or younger do not count toward these limits.",
        label="Exempt up to age",
        least=0,
    )


class Money(WageFigures):
    section = "money"

    budget: str | None = _amount("For fees, before sales, such as 40m. Required.", "Budget", "e.g. 40m")
    must_raise: str | None = _amount("Sales must bring this much that is not spent again.", "Must raise")
    wage_budget: str | None = _amount(
        "For the signings' wages a week. Those whom you sell or mark as leaving add theirs.",
        "New wages a week",
    )
    wage_bill: str | None = _amount(
        "For the whole squad's wages a week, with the renewals.", "Wage bill a week"
    )
    point_worth: str | None = _amount(
        "What one league point is worth to the club. With it, the plan also weighs resale.",
        "A point is worth",
    )
    cost: Texts = _players("His fee, in place of our estimate.", "Your fees", "PLAYER=AMOUNT")
    wage: Texts = _players("His wage a week, in place of our estimate.", "Your wages", "PLAYER=AMOUNT")


class Moves(Options):
    max_signings: int = option(
        5,
        "The most players to sign, with those signed on the board.",
        label="Signings up to",
        least=0,
        most=11,
    )
    max_loans: int = option(2, "The most of them on loan.", label="Loans up to", least=0, most=11)
    max_free: int | None = option(
        None, "The most of them who are free.", label="Free up to", least=0, most=11
    )
    max_foreign: int | None = option(None, "The most foreign signings.", label="Foreigners up to", least=0)
    sales: str | None = option(
        None,
        "Whom else the plan may sell: none, those whom we advise to sell, or any. Default: none, or any if "
        "you must raise money.",
        label="May also sell",
        choices=("none", "advised", "any"),
    )
    max_sales: int = option(3, "The most of those to sell.", label="Sales up to", least=0, most=30)
    sell: Texts = _players("Sell him, at his estimated fee or at AMOUNT.", "Sell", "PLAYER[=AMOUNT]")
    may_sell: Texts = _players("Sell him if that makes a better side.", "May be sold", "PLAYER[=AMOUNT]")
    pin: Texts = _players("Sign him whatever the filters say.", "Must sign", "PLAYER[=AMOUNT]")
    loan: Texts = _players("If he is signed, it is on loan.", "Only on loan")
    rule_out: Texts = _players("Never sign him.", "Ruled out")
    years: int = option(2, "Judge the side over this many seasons.", label="Seasons ahead", least=1, most=5)
    anywhere: bool = option(
        False, "Also look in countries that this league does not buy from.", label="Look in every country"
    )
    beyond_reach: bool = option(
        False,
        "Also take players who are hard to get, such as a bigger club's regulars.",
        label="Include those beyond reach",
    )


class Window(Registration, Moves, Money, Filters, SquadOptions):
    """All that a scenario holds."""

    defaults: ClassVar = {
        "min_minutes": "900, less in a short season",
        "gender": "the same as the club",
        "max_age": "29",
    }


class Plan(FromScenario, Window, Question):
    """Plan the window: the transfers, free signings, loans, renewals and sales that make the best side.

    The filters apply to each signing. Unless you say otherwise, he is 29 or younger and has played 900
    minutes.
    """

    name = command = "plan"
    topic, example = "window", "plan Liverpool --budget 40m --max-age 26"
    answered_by = "scenarios.plan"
    needs = ("players", "performances")
    picture = "the side with its signings"
    tables: ClassVar = {
        "alternatives": ALTERNATIVES,
        "budgets": BUDGETS,
        "sales": SALES,
        "squad": SQUAD_MOVES,
        "limits": LIMITS,
        "effect": OUTCOME,
    }

    report: Paths = option((), "Write the pack: .html, .pdf or .xlsx.", metavar="FILE")


class CompareScenarios(Question):
    """Set saved scenarios side by side: their signings, sales, money and points."""

    name, command = "scenario.compare", "scenario compare"
    example = 'scenario compare "Plan A" "Plan B"'
    answered_by = "scenarios.compare"
    needs = ("players", "performances")

    scenario: Texts = argument("Their names. Default: all.", default=(), metavar="[NAME]...", most_on_web=6)
