"""A plan in words: for a terminal, a page and the director's pack."""

from textwrap import fill
from typing import TYPE_CHECKING

import polars as pl
from polars import col

from scoutline.data.today import last_seen
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.text import format_money, in_a_sentence, listed, plural
from scoutline.models.money.fees import FREE, LOAN
from scoutline.models.squads.advice import RENEW, SELL
from scoutline.models.squads.signings import SECONDS
from scoutline.scouting.answer import Answer
from scoutline.scouting.money.worth import price_caveats
from scoutline.scouting.reports.dossiers import dossiers
from scoutline.scouting.reports.views import would_pass
from scoutline.scouting.squads.deals import BY_CONTRACT, ESTIMATE, NO_CLUB
from scoutline.scouting.squads.planning import Planner
from scoutline.scouting.squads.questions import ALTERNATIVES, BUDGETS, LIMITS, OUTCOME, SALES, SQUAD_MOVES
from scoutline.scouting.squads.review import STRENGTH, points_meaning
from scoutline.scouting.squads.roster import SIGNED

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COSTS = (
    "A plan takes one player from a club at most, besides those pinned. A cost is the fee that we estimate "
    "for that move, unless you have given one. Agents' fees are not counted. A loan counts as if another as "
    "good followed it."
)
_WORTH_MORE_MONEY = 0.15  # League points.
_HEADLINE = (
    *("player", "team", "position", "age", "projected_level", "kind", "cost", "cost_basis", "wage"),
    "points_gain",
)


def summary(planner: Planner) -> str:
    signings, sales, limits = planner.signings, planner.sales, planner.limits
    kinds = [
        words
        for kind, name in ((FREE, "free"), (LOAN, "on loan"))
        if (count := signings.filter(kind=kind).height) and (words := f"{count} {name}")
    ]
    fees = f"{about(signings)}{format_money(float(signings['cost'].sum()))}"
    deals = plural(signings.height, "signing") + f" ({', '.join(kinds)})" * bool(kinds)
    deals += f", for {fees} in fees." if signings["cost"].sum() else ", with no fees."
    sentences = [deals if signings.height else "No signing within these limits raises the side."]
    if limits.committed:
        names = listed(limits.signed["player"].to_list(), 3)
        sentences.append(f"Another {format_money(limits.committed)} is already spent, on {names}.")
    if sales.height:
        raised = f"{about(sales)}{format_money(float(sales['fee'].sum()))}"
        sentences.append(f"{plural(sales.height, 'sale')}, for {raised}.")
    left = limits.budget - limits.committed + float(sales["fee"].sum()) - float(signings["cost"].sum())
    leaves = f"That leaves {about(signings) or about(sales)}{format_money(left)}"
    if limits.must_raise:
        sentences.append(f"{leaves}, against {format_money(limits.must_raise)} to raise.")
    elif limits.budget or sales.height:
        money = "the sales and " * bool(sales.height) + f"a budget of {format_money(limits.budget)}"
        sentences.append(f"{leaves} of {money}.")
    gain, low, high = planner.points_between(planner.before, planner.after).values()
    if signings.height or gain:
        change = f"{'gains' if gain >= 0 else 'loses'} about {abs(gain):.1f} league points a season"
        besides = ", on top of what those already signed bring" * bool(limits.signed.height)
        sentences.append(f"The side {change} ({low:+.1f} to {high:+.1f}){besides}.")
    return " ".join([*sentences, *[_what_holds_it_back(planner)] * (not limits.must_raise)])


def _what_holds_it_back(planner: Planner) -> str:
    reached = [
        f"{in_a_sentence(limit.label)} ({limit.show(limit.most)})"
        for limit, binds in zip(planner.limits.all[1:], planner.limits_used["binds"][1:], strict=True)
        if binds
    ]
    limits = f"has reached your {'limits' if reached[1:] else 'limit'} on {' and '.join(reached[::-1])}"
    if (more := planner.points_for_money) >= _WORTH_MORE_MONEY:
        return f"The plan {limits}. " * bool(reached) + f"More money could add up to {more:.1f} points."
    why = f"the plan {limits}" if reached else "nobody else within reach and your filters would add enough"
    return f"More money would add almost nothing, because {why}."


def about(deals: pl.DataFrame) -> str:
    return "about " * (ESTIMATE in deals["cost_basis"])


def further_advice(planner: Planner) -> list[tuple[str, str]]:
    """What we advise for our own players that the plan does not do, as a heading and the names."""
    moved = [*planner.own_moves["player_id"], *planner.sales["player_id"]]
    rest = planner.people.filter(col("stays"), ~col("player_id").is_in(moved))
    headings = {RENEW: "Also worth renewing early", SELL: "Also worth selling"}
    names = {label: rest.filter(advice=advice)["player"].to_list() for advice, label in headings.items()}
    return [(label, listed(players, 30)) for label, players in names.items() if players]


def warnings(planner: Planner) -> list[str]:
    """What a director must know before he acts on the plan, the gravest first."""
    data, signings, notes = planner.roster.data, planner.signings, list[str]()

    def say(words: str, names: "list[str] | pl.Series", kind: str = "plan") -> None:
        notes.extend([tagged(kind, words.format(listed(list(names), 11)))] * bool(len(names)))

    theirs = dossiers(data, [data.find(*key) for key in signings["player_id", "season"].rows()])
    passed = pl.Series([would_pass(dossier.reports) for dossier in theirs], dtype=pl.Boolean)
    say("The scouts would pass on {}.", signings.filter(passed)["player"], "scouts_pass")
    unseen = last_seen(data, signings["player_id"].to_list())
    say(
        "The latest data lacks these players, so their clubs, ages and contracts may have changed: {}.",
        [
            f"{name} (last seen in {unseen[who]:%B %Y})"
            for who, name in signings["player_id", "player"].rows()
            if who in unseen
        ],
    )
    say("Within these limits nobody can fill these places: {}.", planner.after.empty)
    if not planner.is_proven:
        notes.append(
            f"The solver stopped after {SECONDS:g} seconds. This plan keeps every limit, but a "
            "better one may exist."
        )
    say(
        "Free only by the contract dates in your data, which often miss a renewal: {}. Check them first.",
        signings.filter(cost_basis=BY_CONTRACT)["player"],
    )
    say(
        "Free only because your data names no club for them: {}.",
        signings.filter(cost_basis=NO_CLUB)["player"],
    )
    say(
        "We only guess that their clubs would lend them: {}. Ask first.",
        signings.filter(~col("pinned"), kind=LOAN, cost_basis=ESTIMATE)["player"],
    )
    say(
        "These sales are at our estimate, and not at an offer: {}.",
        planner.sales.filter(cost_basis=ESTIMATE)["player"],
        "estimated_sales",
    )
    starters = planner.own_moves.filter(col("place").str.ends_with("first choice"), move=RENEW)
    say("The plan counts on these starters renewing their contracts: {}.", starters["player"], "renewals")
    if held := [
        man["player"] for n in range(11) if (man := planner.after.man(n)) and man["status"] == SIGNED
    ]:
        words = "No starter who has just signed is replaced, unless you use {option:pin}: {who}."
        notes.append(Notice("just_signed", words, who=listed(held, 11)))
    return [*notes, *planner.roster.caveats(), *price_caveats(data)]


def binding(planner: Planner) -> list[str]:
    """The limits that the plan uses up."""
    tight = planner.limits_used.filter("binds").to_dicts()
    names = ", ".join(f"{{option:{limit['option']}}}" for limit in tight)
    return [Notice("binding", f"These limits hold the plan back: {names}.")] * bool(tight)


def meaning(planner: Planner) -> list[str]:
    seasons = "next season" if planner.asked.years == 1 else f"each of the next {planner.asked.years} seasons"
    gains = (
        f"Points gained are those to expect in {seasons}, on average, against the squad as it is "
        "without the plan. Their interval allows for our doubt about the players, and not for luck."
    )
    return [tagged("meaning", words) for words in (gains, points_meaning(planner.roster), STRENGTH, COSTS)]


def outcome(planner: Planner) -> pl.DataFrame:
    sides = {"without the plan": planner.before}
    if abs(planner.unsigned.strength - planner.before.strength) > 0.05 and planner.signings.height:
        sides["with the sales alone"] = planner.unsigned
    rows = [
        (when, round(side.strength, 2), *map(round, planner.roster.season.points(side.strength)))
        for when, side in (sides | {"with the plan": planner.after}).items()
    ]
    return pl.DataFrame(rows, ["when", "side", "points", "points_low", "points_high"], orient="row")


def answer_of(planner: Planner) -> Answer:
    roster, rows, verdict = planner.roster, planner.signings, summary(planner)
    notes = (
        tagged("verdict", verdict),
        *warnings(planner),
        *binding(planner),
        *planner.notes,
        *meaning(planner),
    )
    details = {
        SALES: planner.sales,
        SQUAD_MOVES: planner.own_moves.drop("season"),
        OUTCOME: outcome(planner),
        ALTERNATIVES: planner.alternatives.drop("season", "instead_of_id"),
        BUDGETS: planner.budgets,
        LIMITS: planner.limits_used.drop("is_money"),
    }

    def draw() -> "Figure":
        from scoutline.charts.squads import depth_chart

        return depth_chart(
            planner.after.chart(),
            roster.league_levels,
            planner.title,
            f"{fill(verdict, 120)}\n{roster.data.credit}",
        )

    headline = tuple(name for name in _HEADLINE if rows[name].count() or rows.is_empty())
    return Answer(
        planner.title, rows, notes, headline, {name: t for name, t in details.items() if t.height}, draw
    )
