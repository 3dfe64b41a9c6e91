"""A player who does not exist yet: his profile, his sub-types, his odds, and the real men nearest to him."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from scoutline.data.archetypes import MATCH_MINUTES, Regulars, regulars_of
from scoutline.data.players import Players
from scoutline.data.view import View
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.positions import LINE, NAMES, covered_by
from scoutline.domain.text import listed, plural
from scoutline.models.archetypes.odds import events_in
from scoutline.scouting.answer import Answer
from scoutline.scouting.archetypes.blend import as_threshold, parse_blend, parse_level
from scoutline.scouting.archetypes.generated import FEWEST_TO_DESCRIBE, Generated
from scoutline.scouting.archetypes.questions import ODDS, PROFILE, SUBTYPES, Archetype, Sample
from scoutline.scouting.candidates import Candidates
from scoutline.scouting.similarity.search import ROW_COLUMNS
from scoutline.scouting.thresholds import parse_threshold

if TYPE_CHECKING:
    from matplotlib.figure import Figure


_HEADLINE = (
    "rank",
    "player",
    "team",
    "position",
    "age",
    "estimated_value",
    "value",
    "similarity",
    "level",
    "gaps",
)
_FACTS = (*ROW_COLUMNS, "wage", "contract_until", "level")
_THIN_POSITION = 30


def archetype(data: View, asked: Archetype) -> Answer:
    """The rows are the real players nearest to the type, and the details describe it."""
    weights, (grade, limits), top = parse_blend(asked.blend), parse_level(asked.level), asked.top
    regulars = regulars_of(data, "GK" in weights, asked.gender)
    if limits and not regulars.has_levels:
        words = "{option:level}: dataset '{dataset}' has too little to rate its players by."
        raise InputError(Notice("option", words, dataset=data.name))
    asked = asked.but(where=[as_threshold(text) for text in asked.where])
    filtered = _candidates(regulars, weights, asked)
    thresholds = (parse_threshold(Players(data), text) for text in asked.where)
    constraints = [threshold for threshold in thresholds if threshold.name in regulars.catalogue]
    model = regulars.model(asked.method, asked.seed, asked.steps)
    players = Generated(regulars, model, weights, limits, constraints, asked.seed)

    title = _title(weights, grade, [constraint.text for constraint in constraints])
    alike = (
        ((regulars.profiles["position"] == "GK") == regulars.keepers)
        .fill_null(not regulars.keepers)
        .to_numpy()
    )
    candidates = np.flatnonzero(filtered.passing & alike)
    if len(players.seasons) < FEWEST_TO_DESCRIBE:
        return _unmet(title, players, len(candidates))
    similarity = players.similarity(candidates, players.typical)
    best = np.argsort(-similarity, kind="stable")[: min(top, int(np.isfinite(similarity).sum()))]
    values = regulars.season_values(players.metrics, candidates[best])
    rows = _table(filtered.table(_FACTS, candidates[best]), similarity[best], map(players.gaps, values))
    details = {
        PROFILE: players.profile(),
        SUBTYPES: players.subtypes(candidates),
    }
    if regulars.cohort.by_match:
        details[ODDS] = players.odds(events_in(regulars.cohort.keys.tolist(), regulars.keepers))
    notes = (
        *filtered.advice(top, alike),
        *_caveats(players, weights),
        filtered.pool_note(len(candidates)),
        *_meanings(players, asked.method, next(iter(weights))),
    )

    def draw() -> "Figure":
        from scoutline.charts.archetypes import archetype_sheet

        spread = [players.percentiles(details[PROFILE][end].to_numpy()) for end in ("low", "high")]
        nearest = list(zip(rows["player"], map(players.percentiles, values[:3]), strict=False))
        peers, credit = f"{NAMES[next(iter(weights))]}s", data.credit
        return archetype_sheet(
            title, details[PROFILE], spread, nearest, details[SUBTYPES], details.get(ODDS), peers, credit
        )

    headline = tuple(name for name in _HEADLINE if rows[name].count() or rows.is_empty())
    return Answer(title, rows, notes, headline, details, draw)


def sample(data: View, asked: Sample) -> pl.DataFrame:
    weights = parse_blend(asked.blend)
    regulars = regulars_of(data, "GK" in weights, asked.gender)
    model = regulars.model(asked.method, asked.seed, asked.steps)
    rows = Generated(regulars, model, weights, parse_level(asked.level)[1], (), asked.seed).rows
    return pl.DataFrame(rows, regulars.cohort.keys.tolist(), orient="row")


def _candidates(regulars: Regulars, weights: dict[str, float], filters: Archetype) -> Candidates:
    """By default: the blend's positions, in the latest season that such players have."""
    standing_in = (regulars.cohort.positions[regulars.classes_for(position)].tolist() for position in weights)
    positions = [*weights, *chain.from_iterable(standing_in)]
    # Where some are known only by their line, the wider default of `replace` lets them in.
    if not filters.position and not {"DF", "MF", "FW"} & set(regulars.cohort.positions):
        filters = filters.but(position=positions)
    like = {"gender": regulars.gender, "season": regulars.latest_season, "positions": positions}
    return Candidates(regulars.data, filters, like)


def _title(weights: dict[str, float], grade: str, constraints: Sequence[str]) -> str:
    first, *others = weights
    title = f"{grade or 'typical'} {NAMES[first]}"
    if others:
        title += " who is " + " and ".join(f"{weights[other]:.0%} {NAMES[other]}" for other in others)
    return title[0].upper() + title[1:] + (f", with {' and '.join(constraints)}" if constraints else "")


def _table(profiles: pl.DataFrame, similarity: Iterable[float], gaps: Iterable[list[str]]) -> pl.DataFrame:
    return profiles.select(
        pl.int_range(1, pl.len() + 1).alias("rank"),
        pl.exclude("level"),
        pl.Series("similarity", list(similarity), pl.Float64).round(2),
        "level",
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
            Notice(
                "how_to",
                f"At any level, {plural(real, 'real player')} met them: search with {{option:where}} alone.",
            )
        )
    nobody = Players(players.regulars.data).table(_FACTS, np.array([], int))
    return Answer(title, _table(nobody, [], []), tuple(notes), _HEADLINE)


def _caveats(players: Generated, weights: dict[str, float]) -> list[str]:
    regulars, notes = players.regulars, []
    for position in weights:
        used = regulars.cohort.positions[regulars.classes_for(position)].tolist()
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
        f"Odds are for a match in which he plays {MATCH_MINUTES} minutes or more. "
        "Beside them is the real rate in his position."
        if players.regulars.cohort.by_match
        else "The odds of match events need a dataset of match events."
    )
    return [
        f"The type is {len(players.seasons):,} generated players (method: {method}). Percentiles count "
        f"the real {NAMES[leading]}s who have less. {odds}",
        "Similarity: 100 is the typical profile itself, and 50 is as far from it as two players of the "
        "position usually are from each other. A level outside the one asked for lowers it. "
        "In each pair of figures, his comes first and the type's second.",
    ]
