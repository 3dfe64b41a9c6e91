"""One interface over the four methods: real rows in, valid generated rows out."""

from dataclasses import dataclass, replace

import numpy as np

from scoutline.domain.arrays import Array, Arrays
from scoutline.domain.errors import InputError, missing_extra
from scoutline.models.archetypes.generator import Generator
from scoutline.models.archetypes.marginals import Marginals, level_scores
from scoutline.models.archetypes.mixture import FLOOR, Mixture
from scoutline.models.archetypes.settings import GANS, METHODS, Settings, steps_for


@dataclass(frozen=True)
class Cohort:
    """The real rows that a model learns from: matches, or seasons."""

    keys: Array  # The columns' metrics.
    positions: Array  # The classes' names.
    values: Array
    classes: Array
    levels: Array  # From 0 to 100.
    profiles: Array  # The row of the player's season in the dataset's profiles.
    matches: Array  # The match's place among the sorted match ids. Empty when the rows are seasons.

    @property
    def by_match(self) -> bool:
        return len(self.matches) > 0

    def only(self, rows: Array) -> "Cohort":
        by_row = ("values", "classes", "levels", "profiles", *["matches"] * self.by_match)
        return replace(self, **{name: getattr(self, name)[rows] for name in by_row})


def check_method(method: str) -> str:
    if method.lower() not in METHODS:
        raise InputError(f"'{method}' is not a method. The methods are {', '.join(METHODS)}.")
    return method.lower()


def fit_sampler(
    method: str,
    rows: Array,
    classes: Array,
    levels: Array,
    settings: Settings,
    seed: int,
    floor: float = FLOOR,
) -> Mixture | Generator:
    if method not in GANS:
        return Mixture.fit(rows, classes, levels, seed, floor)
    try:
        from scoutline.models.archetypes.gan import train
    except ModuleNotFoundError:
        raise missing_extra("Training the GAN", "gan") from None
    return train(rows, classes, levels, GANS[method], settings, seed)


@dataclass(frozen=True)
class Model:
    marginals: Marginals
    sampler: Mixture | Generator
    scores: Array  # The cohort's own rows, as normal scores.
    whole_numbers: bool

    @classmethod
    def fit(cls, cohort: Cohort, method: str, seed: int, steps: int | None = None) -> "Model":
        rng, settings = np.random.default_rng(seed), Settings(steps_for(len(cohort.values), steps))
        marginals, scores = Marginals.fit(cohort.keys.tolist(), cohort.values, cohort.classes, rng)
        sampler = fit_sampler(method, scores, cohort.classes, level_scores(cohort.levels), settings, seed)
        return cls(marginals, sampler, scores.astype(np.float16), cohort.by_match)

    def sample(self, weights: Array, levels: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """A row for each row of class weights and its level: as values, and as normal scores."""
        scores = self.sampler.sample(weights, level_scores(levels), rng)
        return self.marginals.decode(scores, weights, rng if self.whole_numbers else None), scores

    def to_arrays(self) -> Arrays:
        kind, sampler = (
            ("gan", self.sampler.network)
            if isinstance(self.sampler, Generator)
            else ("mixture", vars(self.sampler))
        )
        parts = {"marginals": vars(self.marginals), kind: sampler}
        nested = {f"{part}.{name}": array for part, arrays in parts.items() for name, array in arrays.items()}
        return nested | {"scores": self.scores, "whole_numbers": np.array(self.whole_numbers)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Model":
        def part(prefix: str) -> Arrays:
            return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}

        sampler = Generator(part("gan.")) if part("gan.") else Mixture(**part("mixture."))
        return cls(Marginals(**part("marginals.")), sampler, arrays["scores"], bool(arrays["whole_numbers"]))
