"""The methods, and how the GANs among them are trained."""

from dataclasses import dataclass

# Each GAN, and where its discriminator meets the class.
GANS = {"gan": "projection", "concat-input": "input", "concat-hidden": "hidden"}
METHODS = (*GANS, "mixture")
DEFAULT_METHOD = "mixture"


@dataclass(frozen=True)
class Settings:
    steps: int = 3000  # Of the generator.
    critic_steps: int = 2  # Of the discriminator, to each of the generator's.
    learning_rate: float = 1e-3
    batch: int = 128
    width: int = 96
    # Rows are multiplied by this on entering the discriminator, whose slope is otherwise at most 1.
    gain: float = 2.0
