"""`evaluate similarity`: can each method find a player again, given another sample of him?"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from scoutline.data import spaces
from scoutline.data.spaces import METHODS, Method
from scoutline.domain import progress
from scoutline.domain.errors import InputError
from scoutline.domain.text import listed
from scoutline.scouting.answer import Answer
from scoutline.scouting.filters import spelt_as_in
from scoutline.similarity import classic, evaluation, player_vectors
from scoutline.similarity.features import style_metrics
from scoutline.similarity.ranking import Space

if TYPE_CHECKING:
    from scoutline.scouting.dataset import Dataset


def evaluate_similarity(
    dataset: "Dataset",
    *,
    methods: Sequence[str] = (),
    season: str | None = None,
    competition: Sequence[str] = (),
    pairs: bool = True,
    context: Sequence[str] | None = None,
    seed: int = 0,
) -> Answer:
    """`competition` limits who is tested, not the pool. `season` is the one to split, or the later of two."""
    known = [*METHODS, "cosine", *(["player-vectors"] if dataset.kind == "events" else [])]
    if unknown := [name for name in methods if name not in known]:
        raise InputError(f"--method: this dataset can test {listed(known)}, not {listed(unknown)}.")
    season = dataset.season(season) if season else None
    competitions = spelt_as_in(dataset.imported_profiles["competition"], "--competition", competition)
    samples = dataset.spaces.samples(with_lines=True)
    if samples.lines is None:
        trial = evaluation.next_season(samples.profiles, samples.metrics, season, competitions, pairs)
    else:
        trial = evaluation.half_seasons(samples.lines, samples.metrics, season, competitions)

    def fitted(name: str) -> Space:
        samples = trial.samples
        if name == "cosine":
            values = classic.per_90(samples.profiles, style_metrics(samples.profiles, samples.metrics, False))
            return classic.CosineSpace(classic.standardised(values, samples.regular))
        if name == "player-vectors":
            return player_vectors.fit_player_vectors(
                samples, dataset.per_part("cells", player_vectors.action_cells), seed
            )
        method = Method.of({"method": name, "context": context, "seed": seed})
        return spaces.restored(spaces.fit(samples, method, keepers=False), samples.metrics, method)

    rows = []
    for name in progress.track(methods or known, "Testing each method", len(methods or known)):
        space = fitted(name)
        bias = evaluation.minutes_bias(trial, space)
        rows += [
            {"method": name, **row, "minutes_correlation": bias}
            for row in evaluation.scored(trial, space, seed)
        ]
    notes = (
        "Given one sample of an outfield player, where does his other sample rank in the pool? "
        "MRR is the mean of 1 / rank, with its 95% interval: 1 is perfect.",
        "Movers played their second sample for another team, so recognising the team does not help.",
        "minutes_correlation: how far a method pairs players for having like minutes. Lower is better.",
    )
    return Answer(f"Finding a player again: {trial.description}", pl.DataFrame(rows), notes)
