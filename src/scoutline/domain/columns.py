"""
Every column that a list can show of a player, declared once.

Lists, sorting, thresholds, the glossary, packs, workbooks and the pages' tables all read this. Metrics have
their own definitions, in `domain.metrics`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from scoutline.domain.text import format_day, format_money, format_number

UNKNOWN = "–"
Form = Literal["text", "words", "whole", "score", "signed", "share", "years", "money", "month", "day", "yes"]
# For a reader, and for a spreadsheet with its width.
_PATTERNS: dict[Form, tuple[str, str, int]] = {
    "text": ("", "@", 20),
    "words": ("", "@", 40),
    "whole": (",.0f", "#,##0", 9),
    "score": (".0f", "0", 9),
    "signed": ("+.0f", "+0;-0;0", 9),
    "share": (".0%", "0%", 9),
    "years": (".1f", "0.0", 9),
    "money": ("", "money", 14),
    "month": ("%b %Y", "mmm yyyy", 12),
    "day": ("", "d mmm yyyy", 12),
    "yes": ("", "@", 9),
}
# A source is a function in `scoutline.data` that gives a row for each profile. Those of the season are read
# at the season that is shown, and all others at what is known of the player today.
SEASON, STATE, ABILITY, MONEY = "prices.priced_profiles", "today.state", "profiles.levels", "money.estimates"


@dataclass(frozen=True)
class Column:
    key: str
    label: str
    form: Form = "text"
    source: str = ""  # Empty for one that only a question can work out, such as the chance at a club.
    meaning: str = ""
    better: int = 0  # 1 if more is better, and -1 if less is.
    unit: str = ""
    is_offered: bool = True  # A user can add it to a list, sort by it, and set a threshold on it.

    @property
    def is_number(self) -> bool:
        return self.form in ("whole", "score", "signed", "share", "years", "money")

    @property
    def is_per_90(self) -> bool:
        return self.unit == "per 90"

    @property
    def heading(self) -> str:
        return self.label + " per 90" * self.is_per_90

    @property
    def in_a_sheet(self) -> tuple[str, int, str]:
        """Its heading, width and number format."""
        _, pattern, width = _PATTERNS[self.form]
        return self.heading, width, pattern

    def show(self, value: Any) -> str:
        if value is None or value != value:
            return UNKNOWN
        if self.form == "money":
            return format_money(value)
        pattern = _PATTERNS[self.form][0]
        return format(value, pattern) if pattern else _plainly(value)


_DECLARED = (
    Column("player_id", "Id", "text", SEASON, is_offered=False),
    Column("player", "Player", "text", SEASON),
    Column("team", "Club", "text", STATE, "His club today, as far as the data knows."),
    Column("club_id", "Club's id", "text", STATE, is_offered=False),
    Column("competition", "League", "text", STATE),
    Column("played_for", "Played for", "text", "", "Where he made the numbers shown, if he has left since."),
    Column("current_team", "Now at"),
    Column("season", "Season", "text", SEASON, "The season of his minutes and metrics.", is_offered=False),
    Column("position", "Position", "text", SEASON),
    Column(
        "age",
        "Age",
        "whole",
        STATE,
        "His age when the data last saw him. In an earlier season, his age at its end.",
        -1,
        "years",
    ),
    Column("nation", "Nation", "text", SEASON),
    Column("foot", "Foot", "text", SEASON),
    Column("height", "Height", "whole", SEASON, unit="cm"),
    Column("weight", "Weight", "whole", SEASON, unit="kg"),
    Column("matches", "Matches", "whole", SEASON),
    Column(
        "minutes",
        "Minutes",
        "whole",
        SEASON,
        "Match events and Wyscout exports include stoppage time. FBref counts 90 minutes for a match.",
    ),
    Column(
        "estimated_value",
        "Value",
        "money",
        MONEY,
        "What he is worth today: your own figure, a fresh valuation, or else our estimate. It is not a fee.",
    ),
    Column("estimated_low", "Value, low", "money", MONEY, is_offered=False),
    Column("estimated_high", "Value, high", "money", MONEY, is_offered=False),
    Column("value", "Known price", "money", STATE, "His market value in your data. It may be old."),
    Column("value_source", "Price from", "text", STATE, is_offered=False),
    Column(
        "price_age", "Price's age", "years", MONEY, "How old his known price probably is.", is_offered=False
    ),
    Column("value_date", "Valued on", "day", STATE, is_offered=False),
    Column("wage", "Wage a week", "money", STATE),
    Column("contract_until", "Contract", "month", STATE, better=-1),
    Column("on_loan", "On loan", "yes", STATE, is_offered=False),
    Column(
        "level",
        "Level",
        "score",
        ABILITY,
        "How good he is now, from 0 to 100. It means the same in every league and at every club.",
        1,
    ),
    Column("level_low", "Level, low", "score", ABILITY, is_offered=False),
    Column("level_high", "Level, high", "score", ABILITY, is_offered=False),
    Column(
        "level_percentile",
        "Percentile in league",
        "score",
        ABILITY,
        "The share of his league's regulars in his position whose level is lower than his.",
        1,
        "%",
    ),
    Column(
        "above_club",
        "Above his club",
        "signed",
        ABILITY,
        "His level, less that of his club's usual regular.",
        1,
        "points",
    ),
    Column(
        "potential",
        "Potential",
        "score",
        ABILITY,
        "The best level to expect of him in the rest of his career.",
        1,
    ),
    Column("potential_low", "Potential, low", "score", ABILITY, is_offered=False),
    Column(
        "potential_high",
        "Potential, high",
        "score",
        ABILITY,
        "One player in ten like him does better than this.",
        1,
    ),
    Column(
        "age_percentile",
        "Percentile at his age",
        "score",
        ABILITY,
        "The share of players of his age in the dataset whose potential is lower.",
        1,
        "%",
    ),
    Column(
        "reaches",
        "Reaches our standard",
        "share",
        "",
        "The chance that he is as good as our usual regular within three years.",
        1,
    ),
    Column(
        "fair_value",
        "Fair value",
        "money",
        MONEY,
        "What players like him usually cost. It never uses his own price.",
        is_offered=False,
    ),
    Column("resale_value", "Resale", "money", MONEY, "What his value usually becomes in two years."),
    Column("rank", "#", "whole"),
    Column(
        "similarity",
        "Style",
        "score",
        "",
        "How alike two players are in what they do. 100 is the same player, and 50 is a usual pair of "
        "players in one position.",
        1,
    ),
    Column(
        "projected_level",
        "Next season",
        "score",
        "",
        "The level to expect of him next season.",
        1,
    ),
    Column("projected_low", "Next season, low", "score"),
    Column("projected_high", "Next season, high", "score"),
    Column("level_in_1", "Next season", "score"),
    Column("level_in_2", "In two years", "score"),
    Column("level_before", "Level before", "score"),
    Column("level_after", "Level after", "score"),
    Column("league_level", "League's regular", "score"),
    Column("wanted_level", "Level wanted", "score"),
    Column(
        "chance",
        "Chance",
        "share",
        "",
        "The chance that he plays 40% of that club's league minutes next season.",
        1,
    ),
    Column(
        "better", "The better player", "share", "", "The chance that he is the best of those compared.", 1
    ),
    Column(
        "confidence",
        "Stays listed",
        "share",
        "",
        "How often he would stay in a list of this length if the season were played again.",
        1,
    ),
    Column(
        "percentile", "Percentile", "score", "", "The share of regulars in his position whom he beats.", 1
    ),
    Column("verdict", "In short", "words"),
    Column(
        "likenesses",
        "Likenesses",
        "words",
        "",
        "Things that matter in the position, and that both players do much or both do little.",
    ),
    Column("gaps", "Gaps", "words", "", "Things that matter in the position, and in which the two differ."),
    Column("trend", "Trend", "words"),
    Column("finishing", "Finishing", "words"),
    Column("caveats", "Take care", "words"),
    Column("cost", "Cost", "money"),
    Column("cost_low", "Cost, low", "money"),
    Column("cost_high", "Cost, high", "money"),
    Column("kind", "Kind"),
    Column("from_team", "From"),
    Column("to_team", "To"),
    Column("value_then", "Value then", "money"),
    Column("years", "Years", "whole", "", "The length of his contract."),
    Column("fee", "Fee", "money", "", "What his club would probably be paid for him."),
    Column("fee_low", "Fee, low", "money"),
    Column("fee_high", "Fee, high", "money"),
    Column("agent_fee", "Agent", "money"),
    Column(
        "total_cost",
        "Total cost",
        "money",
        "",
        "The fee, the agent's share, and wages for the whole contract.",
    ),
    Column(
        "yearly_cost", "Cost a year", "money", "", "The total cost, spread over the years of the contract."
    ),
    Column("loan_chance", "Loans", "share", "", "The share of real moves like this one that were loans."),
    Column("reach", "Reach", "share", "", "How common such a move is, against one with nothing in its way."),
    Column("budget", "Budget", "money"),
    Column("asking_price", "Asking price", "money"),
    Column("spent", "Fees paid", "money"),
    Column("raised", "From sales", "money"),
    Column("wages", "New wages a week", "money"),
    Column("fee_in_a_year", "Fee in a year", "money", "", "What he would fetch then, with no new contract."),
    Column(
        "replacement_fee",
        "To replace him",
        "money",
        "",
        "The usual fee for a player of his level and position.",
    ),
    Column(
        "at_stake", "At stake", "money", "", "What the club loses if it does nothing about him for a year."
    ),
    Column("points_lost", "Points lost", "years", "", "The league points that a season without him costs."),
    Column("points_gain", "Points gained", "years", "", "The league points that it adds in a season."),
    Column("points_gain_low", "Points gained, low", "years"),
    Column("points_gain_high", "Points gained, high", "years"),
)
COLUMNS = {column.key: column for column in _DECLARED}
OFFERED = {key: column for key, column in COLUMNS.items() if column.source and column.is_offered}
_SPELLINGS = {"xg": "xG", "npxg": "npxG", "xag": "xAG", "playerank": "PlayeRank", "f1": "F1"}
_SPELLINGS |= {word: word.upper() for word in ("mrr", "auc", "rmsep")}


def declared(key: str, beside: Sequence[str] = ("player",)) -> Column | None:
    """What a table's column is. Three names depend on the columns `beside` them."""
    if key in ("low", "high"):
        of = (
            "fair_value"
            if "fair_value" in beside
            else "level"
            if {"level_percentile", "potential"} & set(beside)
            else None
        )
        return Column(key, key.capitalize(), COLUMNS[of].form) if of else None
    if key == "value" and ("metric" in beside or not {"player", "estimated_value"} & set(beside)):
        return None
    return COLUMNS.get(key)


def is_money(key: str, beside: Sequence[str]) -> bool:
    return bool((column := declared(key, beside)) and column.form == "money")


def heading(key: str) -> str:
    if key in COLUMNS:
        return COLUMNS[key].label
    words = " ".join(_SPELLINGS.get(word, word) for word in key.split("_"))
    return words if key.split("_")[0] in _SPELLINGS else words[:1].upper() + words[1:]


def show(value: Any, key: str = "", beside: Sequence[str] = ("player",)) -> str:
    """Any cell, for a reader."""
    column = declared(key, beside)
    return column.show(value) if column and not isinstance(value, str) else _plainly(value, key)


def _plainly(value: Any, key: str = "") -> str:
    if value is None:
        return UNKNOWN
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return format_number(value, key)
    if isinstance(value, date):
        return format_day(value)
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
