"""Who can replace him? Filters first, then style and level together."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.notices import tagged
from scoutline.domain.text import listed, plural
from scoutline.level.scale import MEANING as LEVEL_MEANING
from scoutline.scouting.answer import Answer
from scoutline.scouting.candidates import Condition, not_at
from scoutline.scouting.players.browsing import describe
from scoutline.scouting.replace import evidence
from scoutline.scouting.replace.questions import Replace, WhyNotASuccessor
from scoutline.scouting.similar.nearest import MEANINGS, radar_picture, why_not
from scoutline.scouting.similar.search import ROW_COLUMNS, Search

# Points of similarity that one standard deviation of level is worth.
LEVEL_WEIGHT = 5.0
# Being far better than the man who leaves does not make up for being another kind of player.
_MOST_CREDIT_FOR_AN_UPGRADE = 0.75
# Between two equal fits, the man who has been seen more comes first. Also in points of similarity.
_COST_OF_NO_EVIDENCE = 5.0
_SAMPLES_IN_A_FULL_SEASON = 3
_MOST_UNPRICED = 5
_HEADLINE = (
    "rank",
    "player",
    "team",
    "position",
    "age",
    "value",
    "contract_until",
    "similarity",
    "level",
    "confidence",
    "verdict",
)


class Successors:
    """One replacement question, and the evidence on any player for it."""

    def __init__(self, data: View, asked: Replace, leave_out: Sequence[str] = ()) -> None:
        self.data, self.top = data, asked.top
        self._level_weight = LEVEL_WEIGHT if asked.level_weight is None else asked.level_weight
        self.model = data.find(asked.player[0], asked.season, full=True)
        club, elsewhere = self.model["team"], []
        if club and not asked.own_club and not self.model["tournament"]:
            if asked.not_team:
                asked = asked.but(not_team=(club, *asked.not_team))
            else:
                elsewhere = [Condition("own_club", f"not at {club}", not_at([club]), "team")]
        self.search = search = Search(data, asked.player, asked, elsewhere)
        # His own other seasons are no successors.
        barred_ids = [*leave_out, *(model["player_id"] for model in search.models)]
        search.eligible &= ~data.profiles["player_id"].is_in(barred_ids).to_numpy()

        no_price = data.profiles["value"].is_null().to_numpy() & (asked.max_value is not None)
        search.consider(search.candidates.passing_without("max_value") & no_price)
        best = self._ranked()[: min(self.top, _MOST_UNPRICED)]
        self.unpriced, self.unpriced_count = (
            search.rows[best[search.similarity[best] >= evidence.LIKE_STYLE]],
            len(search.rows),
        )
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
        profiles = data.full_profiles[rows]
        people = profiles.to_dicts()
        theirs = data.full_profiles.filter(pl.col("player_id").is_in(profiles["player_id"].to_list()))
        careers = [evidence.career(theirs, his) for his in people]
        table = search.table(rows, [*ROW_COLUMNS, "value_date", "wage", "contract_until"])
        caveats = [
            own + evidence.caveats(his, self.model)
            for own, his in zip(table["caveats"].to_list(), people, strict=True)
        ]
        return table.select(
            pl.lit(self.model["player_id"]).alias("query_id"),
            pl.int_range(1, pl.len() + 1).alias("rank"),
            pl.exclude("likenesses", "gaps", "caveats"),
            similarity,
            profiles["level"].round(1),
            pl.Series("confidence", [confidence.get(row) for row in rows], pl.Float64).fill_nan(None),
            pl.Series(
                "verdict",
                [evidence.verdict(s, his, self.model) for s, his in zip(similarity, people, strict=True)],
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
        return [*self.search.model_caveats(), *self.search.candidates.advice(self.top, self.search.eligible)]

    def _merit(self, candidates: Array, similarity: Array) -> Array:
        rows, profiles = self.search.rows[candidates], self.data.full_profiles
        full_sample = _SAMPLES_IN_A_FULL_SEASON * self.data.regular_minutes[self.search.candidates.season]
        unseen = 1 - (profiles["minutes"].fill_null(np.inf).to_numpy()[rows] / max(full_sample, 1)).clip(
            max=1
        )
        merit: Array = similarity - _COST_OF_NO_EVIDENCE * unseen
        if self.model["level_score"] is None:
            return merit
        # A man of unknown level is taken as average, which for a good player's successor is a handicap.
        lead = profiles["level_score"].fill_null(strategy="mean").to_numpy()[rows] - self.model["level_score"]
        return np.asarray(merit + self._level_weight * lead.clip(max=_MOST_CREDIT_FOR_AN_UPGRADE))

    def _ranked(self) -> Array:
        return np.argsort(
            -self._merit(np.arange(len(self.search.rows)), self.search.similarity), kind="stable"
        )


def replace(data: View, asked: Replace) -> Answer:
    successors = Successors(data, asked)
    search, rows = successors.search, successors.table(successors.chosen)
    headline = tuple(name for name in _HEADLINE if rows[name].count() or rows.is_empty())
    details = {}
    if rows.height:
        more = pl.concat_list("trend", "finishing", "caveats").list.drop_nulls().alias("also")
        details[f"Why (his figure v {search.name}'s)"] = rows.select(
            "rank", "player", "likenesses", "gaps", more
        )
    notes = successors.warnings()
    if len(successors.unpriced):
        apart = successors.table(successors.unpriced).select(
            "player_id", "player", "team", "position", "age", "similarity", "level", "verdict"
        )
        details["No known price"] = apart
        notes.append(
            tagged("unpriced", f"No known price, so listed apart: {listed(apart['player'].to_list())}.")
        )
    if unlisted := successors.unpriced_count - len(successors.unpriced):
        notes.append(f"Left out, with no known price and a poorer fit: {plural(unlisted, 'player')}.")
    notes += [
        search.pool_note,
        tagged("meaning", f"{MEANINGS[search.method.method]} {LEVEL_MEANING}"),
    ]
    title = f"Successors to {describe(successors.model) if len(search.models) == 1 else search.label}"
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
