"""Who can replace him? Filters first, then what the club would get."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from scoutline.data import derived
from scoutline.data.clubs import ours_first
from scoutline.data.names import spelt_as_in
from scoutline.data.players import Players, find_player
from scoutline.data.projection import Destination, buying_club
from scoutline.data.similarity import keeper_rows, pool_of
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.notices import Notice, tagged
from scoutline.domain.positions import PEER_GROUP, parse_position
from scoutline.domain.text import listed, plural
from scoutline.models.ability.scale import MEANING
from scoutline.models.projection.succession import WEIGHTS
from scoutline.scouting.answer import Answer
from scoutline.scouting.conditions import Condition, not_at
from scoutline.scouting.looking_back import what_became_of
from scoutline.scouting.players.browsing import describe
from scoutline.scouting.projection.figures import CHANCE_MEANING
from scoutline.scouting.replace import evidence
from scoutline.scouting.replace.club import OUTLOOK, Buyer
from scoutline.scouting.replace.questions import BECAME, Replace, WhyNotASuccessor
from scoutline.scouting.roles.finding import find_role
from scoutline.scouting.similarity.method import method_of
from scoutline.scouting.similarity.nearest import MEANINGS, radar_picture, why_not
from scoutline.scouting.similarity.search import ROW_COLUMNS, Search

# Clubs' real choices fit the second setting, at which style hardly counts. The default finds nearly as many
# of their signings, and keeps the list alike in style.
LEVEL_WEIGHT, _AS_CLUBS_CHOOSE = 5.0, 15.0
# In points of similarity. A judgement: real successions are defined by position, so they cannot weigh it.
_OUT_OF_POSITION = 10.0
_PROJECTED = "Projected level: what to expect of him next season."
POTENTIAL = ("potential", "potential_low", "potential_high")
_HEADLINE = (
    *("rank", "player", "team", "competition", "age", "minutes", "estimated_value", "value", "similarity"),
    *("level", "potential", "chance"),
)


def club_for(data: View, asked: Replace, outgoing: dict[str, Any]) -> Destination | None:
    """The club that is named, else ours, else the one that he played for in the season of his style."""
    league = asked.league and spelt_as_in(data.competitions["competition"], "league", [asked.league])[0]
    own = None if outgoing["tournament"] else outgoing["club_id"]
    place = buying_club(data, asked.for_team, "for_team", outgoing["gender"], league)
    return place or (buying_club(data, own, "for_team", outgoing["gender"], league) if own else None)


def position_for(data: View, asked: Replace, outgoing: dict[str, Any]) -> str | None:
    """Where a successor would play: the one position that is asked for, else in the outgoing player's."""
    named = [
        part
        for text in asked.position or find_role(data, asked.role).position
        for part in text.split(",")
        if part.strip().lower() != "any"
    ]
    return parse_position(named[0]) if len(named) == 1 else None if named else outgoing["position"]


class Successors:
    """One replacement question, and the evidence on any player for it."""

    def __init__(
        self, data: View, asked: Replace, leave_out: Sequence[str] = (), *, for_us: bool = True
    ) -> None:
        asked = asked.but(player=tuple(ours_first(data, name) for name in asked.player))
        self.data, self.top, self._asked = data, asked.top, asked
        self._level_weight = LEVEL_WEIGHT if asked.level_weight is None else asked.level_weight
        self._weights = WEIGHTS | ({"reach": 0.0} if asked.beyond_reach else {})
        him = data.find(asked.player[0], asked.season)
        self.players = Players(data, today=not asked.in_season)
        method, row = method_of(asked.but(weights=None), asked.method), data.row_of(him)
        # After an import, style and level each take seconds to fit, and neither needs the other.
        with derived.meanwhile(partial(pool_of, data, method, bool(keeper_rows(data)[row]))):
            place = club_for(data, asked if for_us else asked.but(for_team=him["club_id"]), him)
            self.model = find_player(data, him["player_id"], him["season"])
            is_rated = self.model["level_score"] is not None
            outgoing = self.model | {"club_id": him["club_id"]}
            position = position_for(data, asked, him)
            self.buyer = Buyer(self.players, outgoing, place, position, asked) if is_rated else None
        self.place = place
        self.for_team = (
            place.club_id if place and (asked.for_team or place.club_id != him["club_id"]) else None
        )
        self.club = place.team if place else None if self.model["tournament"] else self.model["team"]
        conditions = []
        if self.club and not asked.own_club:
            elsewhere = not_at(data, self.players.today, (self.club,))
            conditions.append(Condition("own_club", f"not at {self.club}", elsewhere, "team"))
        if self.buyer and self._level_weight and not asked.beyond_reach:
            conditions += self.buyer.within_reach()
        self.search = search = Search(data, asked.player, asked, conditions, place.season if place else None)
        # His own other seasons are no successors.
        barred_ids = [*leave_out, *(model["player_id"] for model in search.models)]
        search.eligible &= ~data.profiles["player_id"].is_in(barred_ids).to_numpy()

        search.consider(search.candidates.passing_without("beyond_reach") & ~search.candidates.passing)
        # Those whom the user would miss first: like him, and good.
        missed = search.similarity + self.players.column("level").fill_null(0).to_numpy()[search.rows]
        self._beyond_reach = search.rows[np.argsort(-missed, kind="stable")]
        search.consider(search.candidates.passing)
        self.ranked = self._ranked()

    @property
    def chosen(self) -> Array:
        return np.asarray(self.search.rows[self.ranked[: self.top]])

    def table(self, rows: Array) -> pl.DataFrame:
        """The evidence on some profiles, in their order. Confidence is null for those outside the list."""
        data, search = self.data, self.search
        similarity = pl.Series(
            "similarity", search.pool.space.similarity(search.distances_to(rows)), pl.Float64
        ).round(2)
        confidence = dict(
            zip(self.chosen, search.confidence(self.ranked, self.top, self._merit), strict=True)
        )
        people = self.players.people(rows)
        theirs = data.full_profiles.filter(
            pl.col("player_id").is_in([player["player_id"] for player in people])
        ).to_dicts()
        careers = [
            evidence.career(theirs, player)
            for player in data.full_profiles[self.players.basis(rows)].to_dicts()
        ]
        table = search.table(rows, [*ROW_COLUMNS, "value_date", "wage", "contract_until"])
        obstacles = self.buyer.obstacles(rows) if self.buyer else [None] * len(rows)
        caveats = [
            own + evidence.caveats(player, self.model, self.place) + [f"hard to get: {why}"] * bool(why)
            for own, player, why in zip(table["caveats"].to_list(), people, obstacles, strict=True)
        ]
        return table.select(
            pl.lit(self.model["player_id"]).alias("query_id"),
            pl.int_range(1, pl.len() + 1).alias("rank"),
            pl.exclude("likenesses", "gaps", "caveats"),
            similarity,
            *self.players.table(("level", *POTENTIAL), rows),
            *(
                self.buyer.outlook(rows)
                if self.buyer
                else (pl.lit(None, pl.Float64).alias(n) for n in OUTLOOK)
            ),
            pl.Series("confidence", [confidence.get(row) for row in rows], pl.Float64).fill_nan(None),
            pl.Series(
                "verdict",
                [
                    evidence.verdict(s, player, self.model)
                    for s, player in zip(similarity, people, strict=True)
                ],
                pl.String,
            ),
            "likenesses",
            "gaps",
            pl.Series(
                "trend", [evidence.trend(seasons, data.regular_minutes) for seasons in careers], pl.String
            ),
            pl.Series("finishing", [evidence.finishing(seasons) for seasons in careers], pl.String),
            pl.Series("caveats", caveats, pl.List(pl.String)),
        )

    def warnings(self) -> list[str]:
        notes = [*self.search.model_caveats(), *self.search.candidates.advice(self.top, self.search.eligible)]
        if len(self._beyond_reach):
            way_in = "To list them, use {option:beyond_reach}."
            names = listed(self.data.profiles["player"][self._beyond_reach[:3]].to_list())
            count = plural(len(self._beyond_reach), "player")
            short = f"{count} left out as beyond the reach of {self.club}"
            full = Notice("beyond_reach", f"Such as {{names}}. {way_in}", names=names)
            words = f"{{short}}, such as {{names}}. {way_in}"
            notes.append(
                Notice("beyond_reach", words, short=short, names=names, in_short=f"{short}.", in_full=full)
            )
        return notes

    def _merit(self, candidates: Array, similarity: Array) -> Array:
        """In points of similarity."""
        if not self.buyer or not self._level_weight or not len(candidates):
            return similarity
        worth = self.buyer.terms(self.search.rows[candidates]) @ list(self._weights.values())
        # A position that the user names is no drawback.
        wanted = None if self._asked.position else self.model["position"]
        elsewhere = _out_of_position(self.data, wanted)[self.search.rows[candidates]]
        return np.asarray(
            similarity + self._level_weight / _AS_CLUBS_CHOOSE * worth - _OUT_OF_POSITION * elsewhere
        )

    def _ranked(self) -> Array:
        return np.argsort(
            -self._merit(np.arange(len(self.search.rows)), self.search.similarity), kind="stable"
        )


@derived.in_memory(reads=())
def _out_of_position(data: View, wanted: str | None) -> Array:
    """0 where it is his main position, 1 where he has played there or on the other side, and otherwise 2."""
    jobs = [position for position, job in PEER_GROUP.items() if job == PEER_GROUP.get(wanted or "")]
    has_played = data.imported_profiles["positions"].list.eval(pl.element().is_in(jobs)).list.any()
    is_main = data.imported_profiles["position"].eq_missing(wanted)
    return np.asarray(
        bool(jobs) * (2 - (has_played.fill_null(False) | is_main).to_numpy() - is_main.to_numpy())
    )


def replace(data: View, asked: Replace) -> Answer:
    successors = Successors(data, asked)
    search, rows = successors.search, successors.table(successors.chosen)
    headline = tuple(name for name in _HEADLINE if rows[name].count() or rows.is_empty())
    details = {}
    if rows.height:
        more = pl.concat_list("trend", "finishing", "caveats").list.drop_nulls().alias("also")
        details[f"Why (his figure v {search.name}'s)"] = rows.select(
            "rank", "player", "verdict", "likenesses", "gaps", more
        )
    if data.hides_seasons and rows.height:
        details[BECAME] = what_became_of(data, rows.select("rank", "player_id", "player", "projected_level"))
    notes = successors.warnings()
    notes += [
        search.pool_note,
        tagged("meaning", MEANINGS[search.method.method]),
        *(tagged("meaning", text) for text in (MEANING, _PROJECTED, CHANCE_MEANING) if successors.buyer),
    ]
    title = f"Successors to {describe(successors.model) if len(search.models) == 1 else search.label}"
    title += f", for {successors.club}" if successors.for_team else ""
    return Answer(
        title,
        rows,
        tuple(notes),
        headline,
        details,
        lambda: radar_picture(search, successors.chosen, rows, title),
    )


def why_not_a_successor(data: View, asked: WhyNotASuccessor) -> Answer:
    successors = Successors(data, asked)
    return why_not(successors.search, asked.other, successors.ranked, successors.top)
