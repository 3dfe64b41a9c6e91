"""Who can replace him? Filters first, then style and level together."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Unpack, cast

import numpy as np
import polars as pl

from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.text import listed, plural
from scoutline.scouting.answer import Answer
from scoutline.scouting.players.browsing import describe
from scoutline.scouting.replace import evidence
from scoutline.scouting.similar.nearest import MEANINGS, check_top, radar_picture, why_not
from scoutline.scouting.similar.search import ROW_COLUMNS, Search, SearchOptions

if TYPE_CHECKING:
    from scoutline.scouting.dataset import Dataset
    from scoutline.scouting.pack import Pack

# Points of similarity that one standard deviation of level is worth.
LEVEL_WEIGHT = 5.0
# Being far better than the man who leaves does not make up for being another kind of player.
_MOST_CREDIT_FOR_AN_UPGRADE = 0.75
# Between two equal fits, the man who has been seen more comes first. Also in points of similarity.
_COST_OF_NO_EVIDENCE = 5.0
_SAMPLES_IN_A_FULL_SEASON = 3
_MOST_UNPRICED = 5
LEVEL_MEANING = "Level: 0 to 100 within his position, where 50 is the middle."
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


class BriefOptions(SearchOptions, total=False):
    top: int
    level_weight: float | None  # 0 leaves level out.
    own_club: bool | None  # Let his team-mates in.


class Brief:
    """One replacement question, and the evidence on any player for it."""

    def __init__(
        self,
        dataset: "Dataset",
        player: str | Sequence[str],
        options: BriefOptions,
        leave_out: Sequence[str] = (),
    ) -> None:
        rest: dict[str, Any] = dict(options)
        self.dataset, self.top = dataset, rest.pop("top", 10)
        check_top(self.top)
        weight = rest.pop("level_weight", None)
        self._level_weight = LEVEL_WEIGHT if weight is None else weight
        if not 0 <= self._level_weight <= 100:
            raise InputError("--level-weight runs from 0 to 100.")
        self.model = dataset.find(
            player if isinstance(player, str) else player[0], options.get("season"), full=True
        )
        if not rest.pop("own_club", False) and self.model["team"] and not self.model["tournament"]:
            barred = rest.get("not_team") or []
            rest["not_team"] = [self.model["team"], *([barred] if isinstance(barred, str) else barred)]
        self.search = search = Search(dataset, player, cast(SearchOptions, rest))
        # His own other seasons are no successors.
        barred_ids = [*leave_out, *(model["player_id"] for model in search.models)]
        search.eligible &= ~dataset.profiles["player_id"].is_in(barred_ids).to_numpy()

        no_price = dataset.profiles["value"].is_null().to_numpy() & (options.get("max_value") is not None)
        search.consider(search.sieve.passing_without("--max-value") & no_price)
        best = self._ranked()[: min(self.top, _MOST_UNPRICED)]
        self.unpriced, self.unpriced_count = (
            search.rows[best[search.similarity[best] >= evidence.LIKE_STYLE]],
            len(search.rows),
        )
        search.consider(search.sieve.passing)
        self.ranked = self._ranked()

    @property
    def chosen(self) -> Array:
        return np.asarray(self.search.rows[self.ranked[: self.top]])

    def table(self, rows: Array) -> pl.DataFrame:
        """The evidence on some profiles, in their order. Confidence is null for those outside the list."""
        dataset, search = self.dataset, self.search
        similarity = pl.Series(
            "similarity", search.pool.space.similarity(search.distances_to(rows)), pl.Float64
        ).round(2)
        confidence = dict(
            zip(self.chosen, search.confidence(self.ranked, self.top, self._merit), strict=True)
        )
        profiles = dataset.full_profiles[rows]
        people = profiles.to_dicts()
        theirs = dataset.full_profiles.filter(pl.col("player_id").is_in(profiles["player_id"].to_list()))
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
                "trend", [evidence.trend(seasons, dataset.regular_minutes) for seasons in careers], pl.String
            ),
            pl.Series("finishing", [evidence.finishing(seasons) for seasons in careers], pl.String),
            pl.Series("caveats", caveats, pl.List(pl.String)),
        )

    def warnings(self) -> list[str]:
        return [*self.search.model_caveats(), *self.search.sieve.advice(self.top, self.search.eligible)]

    def _merit(self, candidates: Array, similarity: Array) -> Array:
        rows, profiles = self.search.rows[candidates], self.dataset.full_profiles
        full_sample = _SAMPLES_IN_A_FULL_SEASON * self.dataset.regular_minutes[self.search.sieve.season]
        unseen = 1 - (profiles["minutes"].fill_null(np.inf).to_numpy()[rows] / max(full_sample, 1)).clip(
            max=1
        )
        merit: Array = similarity - _COST_OF_NO_EVIDENCE * unseen
        if self.model["level_score"] is None:
            return merit
        # A man of unknown level is taken as average, which for a good player's successor is a handicap.
        lead = profiles["level_score"].fill_null(0).to_numpy()[rows] - self.model["level_score"]
        return np.asarray(merit + self._level_weight * lead.clip(max=_MOST_CREDIT_FOR_AN_UPGRADE))

    def _ranked(self) -> Array:
        return np.argsort(
            -self._merit(np.arange(len(self.search.rows)), self.search.similarity), kind="stable"
        )


class Replace:
    def __init__(self, dataset: "Dataset") -> None:
        self._dataset = dataset

    def __call__(self, player: str | Sequence[str], **options: Unpack[BriefOptions]) -> Answer:
        """A shortlist of successors, each with style, level, price, confidence, reasons and caveats."""
        brief = Brief(self._dataset, player, options)
        search, rows = brief.search, brief.table(brief.chosen)
        headline = tuple(name for name in _HEADLINE if rows[name].count() or rows.is_empty())
        details = {}
        if rows.height:
            more = pl.concat_list("trend", "finishing", "caveats").list.drop_nulls().alias("also")
            details[f"Why (his figure v {search.name}'s)"] = rows.select(
                "rank", "player", "likenesses", "gaps", more
            )
        notes = brief.warnings()
        if len(brief.unpriced):
            apart = brief.table(brief.unpriced).select(
                "player_id", "player", "team", "position", "age", "similarity", "level", "verdict"
            )
            details["No known price"] = apart
            notes.append(f"No known price, so listed apart: {listed(apart['player'].to_list())}.")
        if unlisted := brief.unpriced_count - len(brief.unpriced):
            notes.append(f"Left out, with no known price and a poorer fit: {plural(unlisted, 'player')}.")
        notes += [
            f"Among {plural(len(search.rows), 'player')}: {search.sieve.summary}.",
            f"{MEANINGS[search.method.method]} {LEVEL_MEANING}",
        ]
        title = f"Successors to {describe(brief.model) if len(search.models) == 1 else search.label}"
        return Answer(
            title,
            rows,
            tuple(notes),
            headline,
            details,
            lambda: radar_picture(search, brief.chosen, rows, title),
        )

    def why_not(self, player: str | Sequence[str], other: str, **options: Unpack[BriefOptions]) -> Answer:
        brief = Brief(self._dataset, player, options)
        return why_not(brief.search, other, brief.ranked, brief.top)

    def report(self, player: str | Sequence[str], **options: Unpack[BriefOptions]) -> "Pack":
        """The director's pack for a brief that is not saved as a shortlist."""
        from scoutline.scouting.pack import Pack

        brief = Brief(self._dataset, player, options)
        return Pack(brief, brief.chosen)

    def evaluate(self, *, season: str | None = None, players: int = 300, seed: int = 0) -> Answer:
        """The back-test: how did the recommended players turn out in the season after `season`?"""
        from scoutline.scouting.replace.evaluation import backtest

        return backtest(self._dataset, season, players, seed)
