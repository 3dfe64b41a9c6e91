"""What one cell says of a player."""

import re
from functools import lru_cache

from scoutline.domain.nations import nation_code
from scoutline.domain.text import fold

_POUND_KG, _INCH_CM = 0.45359237, 2.54
_SAYS_NOTHING = r"(?i)^\W*0([.,]0+)?\W*(p/.)?$|^(free|unknown|none|not for sale)$|\b(sub|res|on loan)$"
_FEET = {
    "left": "l left links gauche izquierdo izquierda sinistro esquerdo",
    "right": "r right rechts droit derecho derecha destro direito",
    "both": "both either ambos ambidiestro ambidestro entrambi beidfussig beide",
}
# The tables of a library say the same few things again and again.
_remembered = lru_cache(maxsize=4096)


@_remembered
def _nations(text: str) -> list[str]:
    """Without the flag that FBref puts first. A program may have written them as `['England', 'Wales']`."""
    text = re.sub(r"^[a-z]{2,3} (?=[A-Z]{3}$)", "", text)
    names = re.split(r"[;/|]|,(?! ?(?:South|North|DR|The)(?:$|[,;/|'\"]))", text)
    return [name for part in names if (name := part.strip("'\" []"))]


def nation(text: str) -> str | None:
    return next(iter(_nations(text)), None)


@_remembered
def passports(text: str) -> str | None:
    """FIFA's three letters for each, joined by commas."""
    return ",".join(dict.fromkeys(map(nation_code, _nations(text)))) or None


@_remembered
def team(text: str) -> str | None:
    """Without the flag that FBref puts before a club, or the contract that sofifa puts below it."""
    return re.sub(r"^[a-z]{2,3} (?=[A-Z])", "", text.splitlines()[0]).strip() or None


@_remembered
def foot(text: str) -> str | None:
    word = fold(text).partition(" ")[0]
    return next((side for side, words in _FEET.items() if word in words.split()), None)


@_remembered
def says_something(text: str) -> bool:
    return not re.search(_SAYS_NOTHING, text)


def says_yes(text: str) -> bool:
    return fold(text) not in ("no", "false", "0", "n", "none", "nein", "non", "nao")


def _first_number(text: str) -> float | None:
    found = re.search(r"\d+(?:[.,]\d+)?", text)
    return (float(found[0].replace(",", ".")) or None) if found else None


@_remembered
def centimetres(text: str) -> float | None:
    if feet := re.match(r"(\d)\s*(?:['’′]|ft)\s*(\d{1,2})?", text):
        return round((12 * int(feet[1]) + int(feet[2] or 0)) * _INCH_CM)
    height = _first_number(text)
    return round(100 * height) if height and height < 3 else height


@_remembered
def kilograms(text: str) -> float | None:
    weight = _first_number(text)
    return round(weight * _POUND_KG) if weight and re.match(r"(?i)[\d.,\s]+lb", text) else weight
