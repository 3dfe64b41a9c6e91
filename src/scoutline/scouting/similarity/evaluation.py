"""`evaluate similarity`: can each method find a player again, given another sample of him?"""

import polars as pl

from scoutline.data import similarity
from scoutline.data.names import spelt_as_in
from scoutline.data.similarity import samples_of
from scoutline.data.view import View
from scoutline.domain import progress
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed
from scoutline.models.similarity import classic, evaluation, player_vectors
from scoutline.models.similarity.features import Features, style_metrics
from scoutline.models.similarity.ranking import Space
from scoutline.scouting.answer import Answer
from scoutline.scouting.similarity.method import method_of
from scoutline.scouting.similarity.questions import METHODS, EvaluateSimilarity


def evaluate(data: View, asked: EvaluateSimilarity) -> Answer:
    methods, season, seed = asked.methods, asked.season, asked.seed
    known = [*METHODS, "cosine", "same-features", *(["player-vectors"] if data.kind == "events" else [])]
    if unknown := [name for name in methods if name not in known]:
        words = f"{{option:methods}}: this dataset can test {listed(known)}, not {listed(unknown)}."
        raise InputError(Notice("option", words))
    season = data.season(season) if season else None
    competitions = spelt_as_in(data.imported_profiles["competition"], "competition", asked.competition)
    samples = samples_of(data, with_lines=True)
    if samples.lines is None:
        trial = evaluation.next_season(samples.profiles, samples.metrics, season, competitions, asked.pairs)
    else:
        trial = evaluation.half_seasons(samples.lines, samples.metrics, season, competitions)

    rows = []
    for name in progress.track(methods or known, "Testing each method", len(methods or known)):
        space = fitted(data, trial, asked, name)
        bias = evaluation.minutes_bias(trial, space)
        rows += [
            {"method": name, **row, "minutes_correlation": bias}
            for row in evaluation.scored(trial, space, seed)
        ]
    notes = (
        "Given one sample of an outfield player, where does his other sample rank in the pool? "
        "MRR is the mean of 1 / rank, with its 95% interval: 1 is perfect.",
        "Movers played their second sample for another team, so recognising the team does not help.",
        "cosine compares the figures per 90. same-features is that plain cosine on all that style reads.",
        "minutes_correlation: how far a method pairs players for having like minutes. Lower is better.",
    )
    return Answer(f"Finding a player again: {trial.description}", pl.DataFrame(rows), notes)


def fitted(data: View, trial: evaluation.Trial, asked: EvaluateSimilarity, name: str) -> Space:
    samples = trial.samples
    metrics = style_metrics(samples.profiles, samples.metrics, False)
    if name == "cosine":
        values = classic.per_90(samples.profiles, metrics)
    elif name == "same-features":
        features = Features.of(metrics, samples.lines is not None)
        values = features.values(samples.tallies(features.stored))
    elif name == "player-vectors":
        cells = data.per_part("cells", player_vectors.action_cells)
        return player_vectors.fit_player_vectors(samples, cells, asked.seed)
    else:
        method = method_of(asked, name)
        return similarity.restored(similarity.fit(samples, method, keepers=False), samples.metrics, method)
    return classic.CosineSpace(classic.standardised(values, samples.regular))
