"""`squad`: who is here, how the side stands now and in two years, and what it needs."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from polars import col

from scoutline.data.view import View
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.positions import NAMES
from scoutline.scouting.answer import Answer
from scoutline.scouting.replace.successors import replace
from scoutline.scouting.squads import decisions
from scoutline.scouting.squads.depth import Side
from scoutline.scouting.squads.needs import brief, needs
from scoutline.scouting.squads.questions import DECISIONS, DEPTH, EFFECT, NEEDS, Squad, SquadOptions
from scoutline.scouting.squads.roster import AWAY, CONTRACT_ENDS, SIGNING, Roster

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STRENGTH = (
    "The side's level is the mean of its eleven places. A first choice counts for 80% of a "
    "place, his cover for 20%."
)
MEANING = (
    "Next season, players on loan have gone back and contracts are renewed, unless you say otherwise. A need "
    "is what one player of our standard there would add to the side. Our standard is the league's usual "
    "regular in that position, plus our lead over the league."
)
_ROWS = (
    *(
        "player_id",
        "player",
        "position",
        "age",
        "minutes",
        "level",
        "level_in_1",
        "level_in_2",
        "contract_until",
    ),
    *(
        "estimated_value",
        "value",
        "wage",
        "place",
        "status",
        "played_for",
        "stays",
        "on_loan",
        "season",
        "nation",
        "foot",
    ),
)
_HEADLINE = _ROWS[1:-5]


class Review:
    def __init__(self, data: View, asked: Squad) -> None:
        self.roster = roster = Roster(data, asked)
        new = roster.outsiders(asked.signing, "signing").with_columns(status=pl.lit(SIGNING), stays=True)
        people = pl.concat([roster.members.join(new, on="player_id", how="anti", maintain_order="left"), new])
        levels, _ = roster.ahead(people, 2)
        self.people = people.with_columns(
            level_in_1=pl.Series(levels[:, 0]).fill_nan(None),
            level_in_2=pl.Series(levels[:, 1]).fill_nan(None),
        )
        self.now = self._side("level", roster.is_here & col("status").ne_missing(AWAY))
        self.ahead, self.later = (self._side(f"level_in_{n}", col("stays")) for n in (1, 2))
        self.unrenewed = self._side("level_in_1", col("stays") & col("status").ne_missing(CONTRACT_ENDS))
        is_marked = asked.leaving or asked.staying or asked.signing or asked.let_expire
        # As it would be with nothing marked.
        usual = Roster(data, SquadOptions(team=roster.club["club_id"])).members if is_marked else people
        unmarked = col("player_id").is_in(usual.filter("stays")["player_id"].to_list())
        self._unmarked = [self._side(f"level_in_{n}", unmarked) for n in (1, 2) if is_marked]

    @cached_property
    def rows(self) -> pl.DataFrame:
        places = pl.Series([self.ahead.place_of(n) for n in range(self.people.height)], dtype=pl.String)
        order = col("position").replace_strict(
            {position: n for n, position in enumerate(NAMES)}, default=None
        )
        teams = self.roster.data.profiles["team"][self.people["row"]]
        played_for = pl.when(teams != self.roster.name).then(teams)
        return (
            self.people.with_columns(place=places, on_loan="borrowed", played_for=played_for)
            .sort(order, -col("level"), "player_id", nulls_last=True)
            .select(_ROWS)
        )

    @cached_property
    def needs(self) -> pl.DataFrame:
        return needs(self.roster, self.people, self.now, self.ahead, self.unrenewed, self.later)

    @cached_property
    def decisions(self) -> pl.DataFrame:
        return decisions.Decisions(self.roster, self.people).table

    @cached_property
    def depth(self) -> pl.DataFrame:
        positions = self.roster.slots.positions[:11]
        names = _names(self.ahead)
        return pl.DataFrame(
            {
                "position": positions,
                "league_level": [self.roster.league_levels[position] for position in positions],
                "now": pl.Series(_names(self.now)[:11], dtype=pl.String),
                "level": self.now.levels[:11],
                "first_choice": pl.Series(names[:11], dtype=pl.String),
                "level_in_1": self.ahead.levels[:11],
                "level_in_2": self.later.levels[:11],
                "cover": pl.Series(names[11:], dtype=pl.String),
            }
        )

    @cached_property
    def effect(self) -> pl.DataFrame:
        sides = {"now": self.now, "next season": self.ahead, "in two years": self.later}
        if CONTRACT_ENDS in self.people.filter("stays")["status"]:
            sides["next season, if nobody renews"] = self.unrenewed
        table = pl.DataFrame(
            {"when": list(sides), "side": [round(side.strength, 2) for side in sides.values()]}
        )
        points = [self.roster.season.points(side.strength) for side in sides.values()]
        table = table.hstack(
            pl.DataFrame(np.round(points), ["points", "points_low", "points_high"], orient="row")
        )
        if not self._unmarked:
            return table
        changes = [
            round(a.strength - b.strength, 2)
            for a, b in zip((self.ahead, self.later), self._unmarked, strict=True)
        ]
        changed = pl.Series([None, *changes, None][: table.height], dtype=pl.Float64)
        return table.with_columns(
            from_your_changes=changed, points_gain=(changed * self.roster.season.points_a_level).round(1)
        )

    def _side(self, level: str, who: pl.Expr) -> Side:
        return Side(
            self.roster, self.people, self.people.select(pl.when(who).then(level)).to_series().to_numpy()
        )


def points_meaning(roster: Roster) -> str:
    season = roster.season
    return (
        f"Points are league points in a season of {season.matches} matches. One point of the side's level is "
        f"worth {season.points_a_level:.1f} of them. Eight seasons in ten end between the low and the high "
        "figure."
    )


def _names(side: Side) -> list[str | None]:
    return [(side.man(slot) or {}).get("player") for slot in range(22)]


def squad(data: View, asked: Squad) -> Answer:
    review = Review(data, asked)
    roster, rows = review.roster, review.rows
    if asked.need:
        found = review.needs.filter(rank=asked.need).to_dicts()
        if not (question := found and brief(roster, found[0])):
            words = "{option:need}: this squad has no brief for a need of rank {rank}."
            raise InputError(Notice("option", words, rank=asked.need))
        return replace(data, question)
    title = f"{roster.name} ({', '.join(filter(None, [roster.place.competition, roster.slots.formation]))})"
    how = Notice("how", "To list the players for a need, give its rank to {option:need}.")
    notes = (
        *roster.caveats(),
        *roster.loans_out(),
        tagged("meaning", STRENGTH),
        tagged("meaning", MEANING),
        tagged("meaning", points_meaning(roster)),
        tagged("meaning", decisions.MEANING),
        how,
    )

    def draw() -> "Figure":
        from scoutline.charts.squads import depth_and_ages

        return depth_and_ages(
            review.ahead.chart(), roster.league_levels, rows, f"{title}: next season", data.credit
        )

    details = {DECISIONS: review.decisions, DEPTH: review.depth, EFFECT: review.effect, NEEDS: review.needs}
    return Answer(title, rows, notes, tuple(name for name in _HEADLINE if rows[name].count()), details, draw)
