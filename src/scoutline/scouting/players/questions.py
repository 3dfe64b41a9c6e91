"""Questions about who is in the data."""

from scoutline.scouting.filters import Filters
from scoutline.scouting.options import Texts, argument, option
from scoutline.scouting.question import Question, peers_option, season_option, top_option

LEVEL_PARTS = "What his level is made of"
FUTURE, LIKE_HIM = "His level in the years to come", "Players who were like him at that age"


class Listing(Filters, Question):
    """List the players who pass some filters, with the columns and in the order that you choose."""

    name = route = "listing"
    answered_by = "listing.listing"

    column: Texts = option((), "A column or a metric to show.", label="Columns", most_on_web=300)
    sort: str | None = option(
        None, "A column or a metric. Default: value, or level where there are no prices.", label="Sort by"
    )
    order: str | None = option(None, "Default: the best first.", choices=("up", "down"))
    top: int | None = option(None, "How many to list. Default: all.", label="Show", least=1)


class Players(Listing):
    """List players, by name or by filters.

    QUERY is part of a name, or else of a club's. That gives one row a season, whatever his minutes. With a
    filter, a column or an order, it lists each player once, as he is today.
    """

    name = command = "players"
    topic, example = "search", "players kane\nplayers --position CB --max-age 21 --sort potential --top 20"
    answered_by = "browsing.players"
    by_place = ("season",)
    route = ""
    headline = (
        *("player_id", "player", "team", "competition", "season", "position", "age", "minutes"),
        *("goals", "value"),
    )

    query: str | None = argument("Part of a name.", default=None, flag="q")
    season: str | None = season_option()
    team: str | None = option(None, "Only those who played for this club.")
    metrics: str | None = option(None, "Add the level and every metric.", choices=("totals", "per90"))


class Player(Question):
    """Show a player's level, potential, metrics and percentiles."""

    name = command = "player"
    topic, example = "search", "player modric"
    answered_by = "browsing.player"
    by_place = ("season",)
    picture = "his percentile bars"
    tables = {"level": LEVEL_PARTS, "future": FUTURE, "alike": LIKE_HIM}  # noqa: RUF012

    player: str = argument("An id or a name.")
    season: str | None = season_option()
    peers: str | None = peers_option()


class Matches(Question):
    """List matches and their scores."""

    name = command = "matches"
    topic, example = "analysis", "matches --season 2017/18"
    answered_by = "browsing.matches"
    needs = ("matches",)
    by_place = ("season",)

    season: str | None = season_option()


class Passing(Filters, Question):
    """List the players who pass thresholds, those who clear them furthest first."""

    name = "search"
    route = "thresholds"
    answered_by = "listing.passing"
    by_place = ("top",)

    top: int = top_option()


class Identity(Question):
    """Show which rows of a table were taken for one person. With no PLAYER, list the people in doubt."""

    name = route = "identity"
    answered_by = "identity.identity"

    player: str | None = argument("A name or an id.", default=None)
    merged: bool = option(False, "List every season that was merged over several clubs.")


class Merge(Question):
    """Make two people one. The id of the one with more minutes stays, and the other's leads to it."""

    name, route, changes = "identity.merge", "identity/merge", True
    answered_by = "identity.merge"

    one: str = argument("A name or an id.")
    other: str = argument("A name or an id.")


class Split(Question):
    """Make another person of a player's rows at one club, of one season, or both."""

    name, route, changes = "identity.split", "identity/split", True
    answered_by = "identity.split"

    player: str = argument("A name or an id.")
    team: str | None = option(None, "The club of the rows that are someone else's.")
    season: str | None = season_option("The season of the rows that are someone else's.")


class Confirm(Question):
    """Say that these people are right as they are, so that they are no longer in doubt."""

    name, route, changes = "identity.confirm", "identity/confirm", True
    answered_by = "identity.confirm"

    player: Texts = argument("Names or ids.")


class ResetIdentities(Question):
    """Forget your merges and splits."""

    name, route, changes = "identity.reset", "identity/reset", True
    answered_by = "identity.reset"
