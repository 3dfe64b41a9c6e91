"""A player who does not exist yet: his profile, his sub-types, his odds, and the real men nearest to him."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Unpack

import numpy as np
import polars as pl

from scoutline.archetypes.model import check_method
from scoutline.archetypes.odds import events_in
from scoutline.archetypes.settings import DEFAULT_METHOD
from scoutline.data.archetypes import MATCH_MINUTES, Squad
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.positions import LINE, NAMES, covered_by
from scoutline.domain.text import listed, plural
from scoutline.scouting.answer import Answer
from scoutline.scouting.archetypes.blend import LEVELS, Blend, as_threshold, parse_blend, parse_level
from scoutline.scouting.archetypes.generated import FEWEST_TO_DESCRIBE, Generated
from scoutline.scouting.filters import Filters, Sieve, parse_threshold
from scoutline.scouting.similar.nearest import check_top
from scoutline.scouting.similar.search import ROW_COLUMNS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from scoutline.scouting.dataset import Dataset

PROFILE = "Typical profile (8 in 10 lie from low to high)"
SUBTYPES = "Sub-types"
ODDS = "Odds in a match"
_HEADLINE = ("rank", "player", "team", "position", "age", "value", "similarity", "level", "gaps")
_THIN_POSITION = 30


class Archetypes:
    levels = (*LEVELS, "any")

    def __init__(self, dataset: "Dataset") -> None:
        self._dataset = dataset
        self._squads: dict[tuple[bool, str], Squad] = {}

    def __call__(
        self,
        blend: Blend,
        *,
        level: str | float | None = None,
        method: str = DEFAULT_METHOD,
        top: int = 10,
        seed: int = 0,
        steps: int | None = None,
        **filters: Unpack[Filters],
    ) -> Answer:
        """
        The real players nearest to a type such as `"ST"`, `"LB=0.7 LW=0.3"` or `{"LB": 0.7, "LW": 0.3}`.
        The details describe the type. `where` shapes it, and filters the real players too.
        """
        check_top(top)
        weights, (grade, limits) = parse_blend(blend), parse_level(level)
        squad = self.squad("GK" in weights, filters.get("gender"))
        if limits and not squad.has_levels:
            raise InputError(
                f"--level: dataset '{self._dataset.name}' has too little to rate its players by."
            )
        where = filters.get("where") or ()
        filters["where"] = [as_threshold(text) for text in ([where] if isinstance(where, str) else where)]
        sieve = self._sieve(squad, weights, filters)
        thresholds = (parse_threshold(self._dataset, text) for text in filters["where"] or ())
        constraints = [threshold for threshold in thresholds if threshold.name in squad.catalogue]
        model = squad.model(check_method(method), seed, steps)
        players = Generated(squad, model, weights, limits, constraints, seed)

        title = _title(weights, grade, [constraint.text for constraint in constraints])
        alike = (
            ((squad.profiles["position"] == "GK") == squad.keepers).fill_null(not squad.keepers).to_numpy()
        )
        candidates = np.flatnonzero(sieve.passing & alike)
        if len(players.seasons) < FEWEST_TO_DESCRIBE:
            return _unmet(title, players, len(candidates))
        similarity = players.similarity(candidates, players.typical)
        best = np.argsort(-similarity, kind="stable")[: min(top, int(np.isfinite(similarity).sum()))]
        values = squad.season_values(players.metrics, candidates[best])
        rows = _table(squad.profiles[candidates[best]], similarity[best], map(players.gaps, values))
        details = {
            PROFILE: players.profile(),
            SUBTYPES: players.subtypes(candidates),
        }
        if squad.cohort.by_match:
            details[ODDS] = players.odds(events_in(squad.cohort.keys.tolist(), squad.keepers))
        notes = (
            *sieve.advice(top, alike),
            *_caveats(players, weights),
            f"Among {plural(len(candidates), 'player')}: {sieve.summary}.",
            *_meanings(players, method.lower(), next(iter(weights))),
        )

        def draw() -> "Figure":
            from scoutline.charts.archetypes import archetype_sheet

            spread = [players.percentiles(details[PROFILE][end].to_numpy()) for end in ("low", "high")]
            nearest = list(zip(rows["player"], map(players.percentiles, values[:3]), strict=False))
            peers, credit = f"{NAMES[next(iter(weights))]}s", self._dataset.credit
            return archetype_sheet(
                title, details[PROFILE], spread, nearest, details[SUBTYPES], details.get(ODDS), peers, credit
            )

        headline = tuple(name for name in _HEADLINE if rows[name].count() or rows.is_empty())
        return Answer(title, rows, notes, headline, details, draw)

    def sample(
        self,
        blend: Blend,
        *,
        level: str | float | None = None,
        method: str = DEFAULT_METHOD,
        gender: str | None = None,
        seed: int = 0,
        steps: int | None = None,
    ) -> pl.DataFrame:
        """4,000 generated rows: a match's counts each on events, else a season's figures per 90 minutes."""
        weights = parse_blend(blend)
        squad = self.squad("GK" in weights, gender)
        model = squad.model(check_method(method), seed, steps)
        rows = Generated(squad, model, weights, parse_level(level)[1], (), seed).rows
        return pl.DataFrame(rows, squad.cohort.keys.tolist(), orient="row")

    def evaluate(
        self,
        *,
        methods: Sequence[str] | None = None,
        grid: bool = False,
        gender: str | None = None,
        seeds: int = 5,
        seed: int = 0,
        steps: int | None = None,
    ) -> Answer:
        """The methods side by side, on held-out rows or the 25-Gaussian grid. Seeds run from `seed`."""
        from scoutline.scouting.archetypes.evaluation import compare_methods, compare_on_grid

        if grid:
            return compare_on_grid(methods, seeds, seed, steps)
        squads = [self.squad(False, gender)]
        # A table of outfield players is no reason to refuse.
        with suppress(UnsupportedError):
            squads.append(self.squad(True, gender))
        return compare_methods(squads, methods, seeds, seed, steps)

    def squad(self, keepers: bool, gender: str | None = None) -> Squad:
        """Men and women are never pooled unasked. The default is whichever the dataset has more of."""
        commonest = self._dataset.imported_profiles["gender"].drop_nulls().mode()
        gender = (gender or min(commonest, default="any")).lower()
        if gender not in ("men", "women", "any"):
            raise InputError(f"--gender is men, women or any, not '{gender}'.")
        if (keepers, gender) not in self._squads:
            self._squads[keepers, gender] = Squad(self._dataset, keepers, gender)
        return self._squads[keepers, gender]

    def _sieve(self, squad: Squad, weights: dict[str, float], filters: Filters) -> Sieve:
        """By default: the blend's positions, in the latest season that such players have."""
        standing_in = (squad.cohort.positions[squad.classes_for(position)].tolist() for position in weights)
        positions = [*weights, *chain.from_iterable(standing_in)]
        # Where some are known only by their line, the wider default of `replace` lets them in.
        if not filters.get("position") and not {"DF", "MF", "FW"} & set(squad.cohort.positions):
            filters = filters | {"position": positions}
        like = {"gender": squad.gender, "season": squad.latest_season, "positions": positions}
        return Sieve(self._dataset, filters, like)


def _title(weights: dict[str, float], grade: str, constraints: Sequence[str]) -> str:
    first, *others = weights
    title = f"{grade or 'typical'} {NAMES[first]}"
    if others:
        title += " who is " + " and ".join(f"{weights[other]:.0%} {NAMES[other]}" for other in others)
    return title[0].upper() + title[1:] + (f", with {' and '.join(constraints)}" if constraints else "")


def _table(profiles: pl.DataFrame, similarity: Iterable[float], gaps: Iterable[list[str]]) -> pl.DataFrame:
    return profiles.select(
        pl.int_range(1, pl.len() + 1).alias("rank"),
        *ROW_COLUMNS,
        "wage",
        "contract_until",
        pl.Series("similarity", list(similarity), pl.Float64).round(2),
        pl.col("level").round(1),
        pl.Series("gaps", list(gaps), pl.List(pl.String)),
    )


def _unmet(title: str, players: Generated, real: int) -> Answer:
    found = len(players.seasons)
    verdict = "Almost nothing meets" if found else "Nothing meets"
    notes = [
        f"{verdict} these constraints: {found} of {players.tried:,} generated players. Loosen one, or change "
        "the blend or the level.",
        *(f"{reach[0].upper()}{reach[1:]}." for reach in players.reach()),
    ]
    if real:
        notes.append(
            f"At any level, {plural(real, 'real player')} met them: see `scoutline similar --where`."
        )
    return Answer(title, _table(players.squad.profiles.clear(), [], []), tuple(notes), _HEADLINE)


def _caveats(players: Generated, weights: dict[str, float]) -> list[str]:
    squad, notes = players.squad, []
    for position in weights:
        used = squad.cohort.positions[squad.classes_for(position)].tolist()
        if not set(used) & set(covered_by(position)):
            stand_in = LINE[position] if len(used) > 1 else listed(used)
            notes.append(f"Too few players here are known as {position}, so {stand_in} stands in for it.")
    if (real := len(players.peers[1])) < _THIN_POSITION:
        notes.append(f"The type rests on only {plural(real, 'real season')}: take it as a sketch.")
    if len(players.seasons) < players.tried:
        notes.append(f"{len(players.seasons) / players.tried:.1%} of this type meet the constraints.")
    return notes


def _meanings(players: Generated, method: str, leading: str) -> list[str]:
    odds = (
        f"Odds are for a match in which he plays {MATCH_MINUTES} minutes or more; "
        "position_pct is the real rate."
        if players.squad.cohort.by_match
        else "The odds of match events need a dataset of match events."
    )
    return [
        f"The type is {len(players.seasons):,} generated players (method: {method}). Percentiles count "
        f"the real {NAMES[leading]}s who have less. {odds}",
        "Similarity: 100 is the typical profile itself, and 50 is as far from it as two players of the "
        "position usually are from each other. A level outside the one asked for lowers it. "
        "Gaps: his figure v the type's.",
    ]
