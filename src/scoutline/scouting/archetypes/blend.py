"""What a coach asks for: a blend of positions, a level, and constraints."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.positions import parse_position

LEVELS = {
    "world-class": (97, 100),
    "elite": (90, 100),
    "good": (65, 90),
    "average": (35, 65),
    "weak": (0, 35),
}
_NEAR_A_LEVEL = 2.5
_IN_WORDS = re.compile(
    r"(at least|at most|more than|over|less than|fewer than|under)\s+([\d.,]+)\s*%?\s+(.+)"
)
_SIGNS = {"at least": ">=", "at most": "<=", "more than": ">", "over": ">"}


def parse_blend(blend: Sequence[str]) -> dict[str, float]:
    """Positions with weights that add up to 1, heaviest first. A weight of 0 leaves its position out."""
    text = re.sub(r"(?<=\d),(?=\d)", ".", re.sub(r"\s*[=:]\s*", "=", " ".join(blend)))
    terms = [term.partition("=")[::2] for term in text.replace(",", " ").split()]
    weights: dict[str, float] = {}
    for name, weight in terms:
        position = parse_position(name)
        if position in weights:
            raise InputError(f"{position} is in the blend twice.")
        weights[position] = 1.0 if weight == "" else _weight(position, weight)
    if len({weight == "" for _, weight in terms}) > 1:
        raise InputError("Give every position a weight, as in LB=0.7 LW=0.3, or none for equal parts.")
    if not (total := sum(weights.values())):
        raise InputError("Give a position, such as ST, or a blend with a weight above 0: LB=0.7 LW=0.3.")
    blended = {p: weight / total for p, weight in sorted(weights.items(), key=_heaviest_first) if weight}
    if "GK" in blended and len(blended) > 1:
        raise InputError("A keeper and an outfield player cannot be blended: they have different metrics.")
    return blended


def _heaviest_first(term: tuple[str, float]) -> tuple[float, str]:
    return -term[1], term[0]


def _weight(position: str, given: str | float) -> float:
    with suppress(ValueError):
        text = str(given)
        weight = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if math.isfinite(weight) and weight >= 0:
            return weight
    raise InputError(
        f"The weight of {position} must be a number, 0 or more, as in {position}=0.7; not '{given}'."
    )


def parse_level(level: str | float | None) -> tuple[str, tuple[float, float] | None]:
    """The level in words, and its lowest and highest. Any level gives no words and no limits."""
    text = "any" if level is None else str(level).strip().lower().replace(" ", "-")
    if text == "any":
        return "", None
    if text in LEVELS:
        return text, LEVELS[text]
    with suppress(ValueError):
        if 0 <= (number := float(text)) <= 100:
            return f"level-{number:g}", (max(number - _NEAR_A_LEVEL, 0), min(number + _NEAR_A_LEVEL, 100))
    words = f"{{option:level}} is {', '.join(LEVELS)}, any, or a number from 0 to 100; not '{{given}}'."
    raise InputError(Notice("option", words, given=level))


def as_threshold(constraint: str) -> str:
    """`at least 3 crosses per 90` as `crosses>=3`. A threshold stays as it is."""
    text = re.sub(r"\s+per 90( minutes)?$", "", constraint.strip())
    found = _IN_WORDS.fullmatch(text.lower())
    return f"{found[3]}{_SIGNS.get(found[1], '<')}{found[2]}" if found else text
