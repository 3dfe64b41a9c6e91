"""Questions about clubs and their squads."""

from typing import Any, ClassVar

from scoutline.scouting.filters import Filters
from scoutline.scouting.options import REQUIRED, Options, Paths, Texts, argument, option
from scoutline.scouting.question import Question, season_option

NEEDS, DEPTH, EFFECT = "Needs", "Each place against the league", "The side's level"
ALTERNATIVES, BUDGETS, SALES = "Alternatives for each place", "With less or more money", "Sales"
_FORMATIONS = ("4-3-3", "4-2-3-1", "4-4-2", "4-3-1-2", "3-5-2", "3-4-3", "3-4-2-1")


def _players(help: str, label: str, metavar: str = "PLAYER") -> Any:
    return option((), help, label=label, metavar=metavar, most_on_web=30)


class SquadOptions(Options):
    section = "club"

    team: str | None = argument("An id or a name. Default: our club.", default=None, label="Club")
    formation: str | None = option(None, "Default: the one that fits its minutes.", choices=_FORMATIONS)
    league: str | None = option(
        None, "Next season's league, if the club goes up or down.", label="League next season"
    )
    leaving: Texts = _players("Count this player as gone.", "Leaving")
    staying: Texts = _players("Keep him, though his loan or contract ends.", "Staying")
    let_expire: bool = option(False, "Count everyone whose contract ends as gone.", label="Nobody renews")


class Squad(SquadOptions, Question):
    """Show a club's squad: its depth, ages, contracts and levels, and where it needs a player."""

    name = command = "squad"
    topic, example = "window", "squad Liverpool --leaving firmino"
    answered_by = "review.squad"
    needs = ("players", "performances")
    picture = "the depth chart, and ages against minutes"
    tables: ClassVar = {"needs": NEEDS, "depth": DEPTH, "effect": EFFECT}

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


class Plan(Filters, SquadOptions, Question):
    """Find the signings that raise the side most, within a budget.

    The filters apply to each signing. Unless you say otherwise, he is 29 or younger and has played 900
    minutes.
    """

    name = command = "plan"
    topic, example = "window", "plan Liverpool --budget 40m --max-age 26"
    answered_by = "planning.plan"
    needs = ("players", "performances")
    picture = "the side with its signings"
    defaults: ClassVar = {
        "min_minutes": "900, less in a short season",
        "gender": "the same as the club",
        "max_age": "29",
    }
    tables: ClassVar = {"alternatives": ALTERNATIVES, "budgets": BUDGETS, "sales": SALES}

    budget: str = option(REQUIRED, "For fees, before sales, such as 40m.", metavar="AMOUNT", hint="e.g. 40m")
    wage_budget: str | None = option(
        None,
        "For the signings' wages a week. Those who leave add theirs.",
        label="Wages a week",
        metavar="AMOUNT",
    )
    max_signings: int = option(5, "The most players to sign.", label="Signings up to", least=0, most=11)
    max_foreign: int | None = option(None, "The most foreign signings.", label="Foreigners up to", least=0)
    home_nation: Texts = option(
        (),
        "Also not foreign: a nation, or EU for the EU, the EEA and Switzerland.",
        label="Not foreign",
        commas=True,
    )
    sell: Texts = _players("Sell him, at his value or at AMOUNT.", "Sell", "PLAYER[=AMOUNT]")
    may_sell: Texts = _players("Sell him if that makes a better side.", "May be sold", "PLAYER[=AMOUNT]")
    pin: Texts = _players("Sign him whatever the filters say.", "Must sign", "PLAYER[=AMOUNT]")
    rule_out: Texts = _players("Never sign him.", "Ruled out")
    years: int = option(2, "Judge the side over this many seasons.", label="Seasons ahead", least=1, most=5)
    anywhere: bool = option(
        False, "Also look in countries that this league does not buy from.", label="Look in every country"
    )
    beyond_reach: bool = option(
        False,
        "Also take players who are too good, or at too big a club, to come.",
        label="Include those beyond reach",
    )
    report: Paths = option((), "Write the pack: .html, .pdf or .xlsx.", metavar="FILE")
