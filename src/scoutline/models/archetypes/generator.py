"""The GAN's generator. Training runs this same code under JAX; sampling needs only NumPy."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from scoutline.domain.arrays import Array, Arrays

LAYERS = 2
Moments = list[tuple[Any, Any]]


def conditions(weights: Array, levels: Array) -> Array:
    """
    What the networks are told: the class, the level, and the level within the class. Scales, shifts and
    embeddings are linear in it, so weights between two classes blend theirs.
    """
    return np.column_stack([weights, levels / 2, weights * levels[:, None] / 4]).astype(np.float32)


def generate(network: Any, noise: Any, condition: Any, moments: Moments | None = None) -> tuple[Any, Moments]:
    """Rows, and each layer's mean and variance: the batch's own, unless `moments` are given."""
    hidden, used = noise, []
    for layer in range(LAYERS):
        hidden = hidden @ network[f"weights{layer}"]
        mean, variance = moments[layer] if moments else (hidden.mean(axis=0), hidden.var(axis=0))
        used.append((mean, variance))
        hidden = (hidden - mean) / (variance + 1e-5) ** 0.5
        # Conditional batch normalisation: the only way in for the class and the level.
        hidden = hidden * (1 + condition @ network[f"scales{layer}"]) + condition @ network[f"shifts{layer}"]
        hidden = hidden * (hidden > 0)
    return hidden @ network["output"] + network["bias"] + noise @ network["shortcut"], used


@dataclass(frozen=True)
class Generator:
    network: Arrays  # With `means` and `variances`, so that a row never depends on the others in its batch.

    def sample(self, weights: Array, levels: Array, rng: np.random.Generator) -> Array:
        noise = rng.standard_normal((len(levels), len(self.network["weights0"])), np.float32)
        moments = list(zip(self.network["means"], self.network["variances"], strict=True))
        return np.asarray(generate(self.network, noise, conditions(weights, levels), moments)[0], float)
