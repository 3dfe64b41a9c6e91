"""
Training the conditional GAN of Miyato and Koyama (2018), and its two concatenation baselines.

This is the only module that imports JAX.
"""

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from scoutline.domain import progress
from scoutline.domain.arrays import Array, Arrays
from scoutline.models.archetypes.generator import LAYERS, Generator, conditions, generate
from scoutline.models.archetypes.settings import Settings

_STEPS_A_REPORT = 50
_ROWS_FOR_MOMENTS = 20_000
Tree = dict[str, Any]


def train(rows: Array, classes: Array, levels: Array, joins: str, settings: Settings, seed: int) -> Generator:
    """`joins` says where the discriminator meets the class: `projection`, `input` or `hidden`."""
    rng = np.random.default_rng(seed)
    condition = conditions(np.eye(classes.max() + 1)[classes], levels)
    generator = _new_generator(rows.shape[1], condition.shape[1], settings, rng)
    critic = _new_discriminator(rows.shape[1], condition.shape[1], joins, settings.width, rng)
    optimisers = _optimisers(settings)
    state = {
        "generator": generator,
        "average": generator,
        "generator_adam": optimisers["generator"].init(generator),
        "critic": critic,
        "critic_adam": optimisers["critic"].init(critic),
        "vectors": {name: _normal(rng, 1, w.shape[1])[0] for name, w in critic.items() if w.ndim == 2},
    }
    # Every class is drawn equally often, so that a rare position is learnt as well as a common one.
    chances = 1 / np.bincount(classes)[classes]
    chances /= chances.sum()
    rows, noises = rows.astype(np.float32), len(generator["weights0"])
    shape = (_STEPS_A_REPORT, settings.critic_steps + 1, settings.batch)
    rounds = -(-settings.steps // _STEPS_A_REPORT)
    for _ in progress.track(range(rounds), "Training the GAN", rounds):
        # NumPy draws random numbers several times faster than JAX does on a CPU.
        picked = rng.choice(len(rows), shape, p=chances)
        batches = (rows[picked], condition[picked], rng.standard_normal((*shape, noises), np.float32))
        state = jax.device_get(_steps(state, batches, joins, settings))

    network = {name: np.asarray(weights) for name, weights in state["average"].items()}
    picked = rng.choice(len(rows), _ROWS_FOR_MOMENTS, p=chances)
    _, moments = generate(network, rng.standard_normal((len(picked), noises), np.float32), condition[picked])
    means, variances = map(np.array, zip(*moments, strict=True))
    return Generator(network | {"means": means, "variances": variances})


def spectrally_normalised(critic: Tree, vectors: Tree) -> tuple[Tree, Tree]:
    """Each matrix over its largest singular value, by one power iteration; and the vectors for the next."""
    normalised, moved = dict(critic), {}
    for name, vector in vectors.items():
        fixed = jax.lax.stop_gradient(critic[name])
        left = _unit(fixed @ vector)
        moved[name] = _unit(left @ fixed)
        normalised[name] = critic[name] / (left @ critic[name] @ moved[name])
    return normalised, moved


def discriminate(critic: Tree, rows: Any, condition: Any, joins: str) -> Any:
    """With projection: psi(phi(x)) + e_y . phi(x)."""
    features = rows
    for layer, place in enumerate(("input", "hidden")):
        if joins == place:
            features = jnp.concatenate([features, condition], axis=1)
        features = jax.nn.leaky_relu(features @ critic[f"weights{layer}"] + critic[f"bias{layer}"], 0.1)
    score = (features @ critic["psi"])[:, 0] + critic["psi_bias"]
    if joins == "projection":
        score += (condition @ critic["embedding"] * features).sum(axis=1)
    return score


def hinge_loss(real_scores: Any, fake_scores: Any) -> Any:
    return jax.nn.relu(1 - real_scores).mean() + jax.nn.relu(1 + fake_scores).mean()


@partial(jax.jit, static_argnums=(2, 3))
def _steps(state: Tree, batches: Any, joins: str, settings: Settings) -> Any:
    optimisers, gain = _optimisers(settings), settings.gain

    def scores(critic: Tree, rows: Any, condition: Any) -> Any:
        # The baselines' class is magnified with the rows, or it would be drowned by them.
        return discriminate(critic, gain * rows, condition * (1 if joins == "projection" else gain), joins)

    def critic_loss(critic: Tree, vectors: Tree, real: Any, fake: Any, condition: Any) -> Any:
        critic, vectors = spectrally_normalised(critic, vectors)
        both = scores(critic, jnp.concatenate([real, fake]), jnp.concatenate([condition, condition]))
        return hinge_loss(*jnp.split(both, 2)), vectors

    def generator_loss(generator: Tree, critic: Tree, noise: Any, condition: Any) -> Any:
        return -scores(critic, generate(generator, noise, condition)[0], condition).mean()

    def updated(state: Tree, name: str, gradient: Tree) -> Tree:
        change, memory = optimisers[name].update(gradient, state[f"{name}_adam"])
        return state | {name: optax.apply_updates(state[name], change), f"{name}_adam": memory}

    def step(state: Tree, batch: Any) -> tuple[Tree, None]:
        real, condition, noise = batch
        for turn in range(settings.critic_steps):
            fake, _ = generate(state["generator"], noise[turn], condition[turn])
            gradient, vectors = jax.grad(critic_loss, has_aux=True)(
                state["critic"], state["vectors"], real[turn], fake, condition[turn]
            )
            state = updated(state, "critic", gradient) | {"vectors": vectors}
        critic, _ = spectrally_normalised(state["critic"], state["vectors"])
        gradient = jax.grad(generator_loss)(state["generator"], critic, noise[-1], condition[-1])
        state = updated(state, "generator", gradient)
        # The two networks circle their equilibrium, and the average of the latest steps is nearer to it.
        pace = min(1, 30 / settings.steps)
        return state | {"average": optax.incremental_update(state["generator"], state["average"], pace)}, None

    return jax.lax.scan(step, state, batches)[0]


def _optimisers(settings: Settings) -> Tree:
    """The learning rate falls to 0 by the last step."""
    return {
        name: optax.adam(
            optax.linear_schedule(settings.learning_rate, 0, updates * settings.steps), b1=0.0, b2=0.9
        )
        for name, updates in (("generator", 1), ("critic", settings.critic_steps))
    }


def _unit(vector: Any) -> Any:
    return vector / (jnp.linalg.norm(vector) + 1e-12)


def _normal(rng: np.random.Generator, inputs: int, outputs: int) -> Array:
    return np.asarray(rng.standard_normal((inputs, outputs)) / np.sqrt(inputs), np.float32)


def _new_generator(columns: int, told: int, settings: Settings, rng: np.random.Generator) -> Arrays:
    noises, width = columns + 8, settings.width
    network: Arrays = {
        "output": 0.1 * _normal(rng, width, columns),
        "bias": np.zeros(columns, np.float32),
        # It starts as independent normal columns, and has only to learn how they depend on each other.
        "shortcut": np.eye(noises, columns, dtype=np.float32),
    }
    for layer in range(LAYERS):
        network[f"weights{layer}"] = _normal(rng, width if layer else noises, width)
        network[f"scales{layer}"] = np.zeros((told, width), np.float32)
        network[f"shifts{layer}"] = np.zeros((told, width), np.float32)
    return network


def _new_discriminator(columns: int, told: int, joins: str, width: int, rng: np.random.Generator) -> Arrays:
    critic = {
        "weights0": _normal(rng, columns + told * (joins == "input"), width),
        "weights1": _normal(rng, width + told * (joins == "hidden"), width),
        "bias0": np.zeros(width, np.float32),
        "bias1": np.zeros(width, np.float32),
        "psi": _normal(rng, width, 1),
        "psi_bias": np.zeros((), np.float32),
    }
    return critic | ({"embedding": _normal(rng, told, width)} if joins == "projection" else {})
