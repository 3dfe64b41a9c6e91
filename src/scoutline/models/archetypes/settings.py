"""The methods, and how the GANs among them are trained."""

from dataclasses import dataclass

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice

# Each GAN, and where its discriminator meets the class.
GANS = {"gan": "projection", "concat-input": "input", "concat-hidden": "hidden"}
METHODS = (*GANS, "mixture")
DEFAULT_METHOD = "mixture"
_FEWEST_STEPS, _MOST_STEPS = 1000, 8000


@dataclass(frozen=True)
class Settings:
    """The defaults were chosen on an inner split of the Wyscout training matches."""

    steps: int  # Of the generator.
    critic_steps: int = 5  # Of the discriminator, to each of the generator's.
    learning_rate: float = 3e-4
    batch: int = 128
    width: int = 160
    # Rows are multiplied by this on entering the discriminator, whose slope is otherwise at most 1.
    gain: float = 10.0

    def __post_init__(self) -> None:
        if self.steps < 1:
            raise InputError(Notice("out_of_range", "{option:steps} must be 1 or more."))


def steps_for(rows: int, asked: int | None) -> int:
    """By default a step a row, within limits: a small table trained for long would be learnt by heart."""
    return min(max(rows, _FEWEST_STEPS), _MOST_STEPS) if asked is None else asked
