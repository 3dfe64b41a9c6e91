"""A shot table's coordinates, in metres."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.pitch import LENGTH, WIDTH

# Opta draws every pitch's markings at fixed percentages, which are not in proportion to metres.
_OPTA_X = ([0, 5.8, 11.5, 17, 83, 88.5, 94.2, 100], [0, 5.5, 11, 16.5, 88.5, 94, 99.5, 105])
_OPTA_Y = ([0, 21.1, 36.8, 45.2, 54.8, 63.2, 78.9, 100], [0, 13.84, 24.84, 30.34, 37.66, 43.16, 54.16, 68])
_OVERRUN = 0.05  # How far off the pitch a location may be, as a share of it.


@dataclass(frozen=True)
class Pitch:
    name: str
    length: float
    width: float
    centred: bool = False
    opta: bool = False
    from_the_left: bool = False  # y counts from the attacker's left, as StatsBomb's does.

    def shares(self, x: pl.Series, y: pl.Series) -> tuple[pl.Series, pl.Series]:
        shift = 0.5 if self.centred else 0.0
        return x / self.length + shift, y / self.width + shift

    def outside(self, x: pl.Series, y: pl.Series) -> pl.Series:
        along, across = self.shares(x, y)
        return ((along - 0.5).abs() > 0.5 + _OVERRUN) | ((across - 0.5).abs() > 0.5 + _OVERRUN)

    def metres(self, x: pl.Series, y: pl.Series) -> tuple[pl.Series, pl.Series]:
        along, across = (share.clip(0, 1) for share in self.shares(x, y))
        across = 1 - across if self.from_the_left else across
        if not self.opta:
            return along * LENGTH, across * WIDTH
        along = pl.Series(np.interp(100 * along.to_numpy(), *_OPTA_X), nan_to_null=True)
        return along, pl.Series(np.interp(100 * across.to_numpy(), *_OPTA_Y), nan_to_null=True)


PITCHES = {
    "fractions": Pitch("fractions of the pitch, 0 to 1", 1, 1, opta=True),
    "percent": Pitch("percentages of the pitch, 0 to 100", 100, 100, opta=True),
    "metres": Pitch("metres on 105 x 68", LENGTH, WIDTH),
    "yards": Pitch("yards on 120 x 80", 120, 80, from_the_left=True),
    "centred": Pitch("metres from the centre spot", LENGTH, WIDTH, centred=True),
}


def guess_pitch(x: pl.Series, y: pl.Series, label: str) -> Pitch:
    """Shots gather evenly about the middle of the goal, which tells the pitch's width, and so its units."""
    fitting = [pitch for pitch in PITCHES.values() if pitch.outside(x, y).sum() <= 0.01 * len(x)]
    if PITCHES["fractions"] in fitting:
        return PITCHES["fractions"]

    def misfit(pitch: Pitch) -> float:
        along, across = (share.drop_nulls().to_numpy() for share in pitch.shares(x, y))
        # The typical shot is an eighth of the pitch from a goal line.
        return float(np.hypot(np.median(across) - 0.5, np.median(np.abs(along - 0.5)) - 0.37))

    best = min(fitting, key=misfit, default=None)
    if best is None or misfit(best) > 0.25:
        columns = " and ".join(f"'{axis.name}' ({axis.min()!r} to {axis.max()!r})" for axis in (x, y))
        text = (
            "{file}: the units of {columns} are not clear. Name their pitch in {option:mapping}: {pitches}."
        )
        raise InputError(
            Notice("unclear_pitch", text, file=label, columns=columns, pitches=", ".join(PITCHES))
        )
    return best


def facing_goal(x: pl.Series, y: pl.Series) -> tuple[pl.Series, pl.Series, int]:
    """
    Turn the shots at the left-hand goal, unless they are few enough to be long shots at the right-hand one.
    """
    in_own_half = (x < LENGTH / 2).fill_null(False)
    turned = in_own_half & bool((x < LENGTH / 3).sum() > 0.2 * len(x))
    return (LENGTH - x).zip_with(turned, x), (WIDTH - y).zip_with(turned, y), int(turned.sum())
