"""How two spellings of a player's name, or of a club's, fit each other."""

import re
from functools import lru_cache
from itertools import groupby

import polars as pl
from rapidfuzz.fuzz import ratio

from scoutline.domain.competitions import WOMEN
from scoutline.domain.series import folded
from scoutline.domain.text import fold

# The best first. "Later names" are those after the first, as in "Smith Rowe".
FITS = (
    *("same", "part", "respelt", "same initial", "initial", "same word", "later names", "word"),
    *("respelt initial", "respelt word", "other full name", "shared word", "unlike", "other first name"),
)
_MISFITS = FITS[-3:]
PARTICLES = ("de", "da", "do", "dos", "das", "del", "di", "van", "von", "der", "den", "el", "al", "la", "le")
_SHORT_FORMS = """
tony anthony antonio; toni antonio; andy andrew; bill william; billy william; bob robert; bobby robert;
charlie charles; dave david; harry henry; jack john; jake jacob; jamie james; jim james; jimmy james;
joe joseph; johnny john; mike michael; mick michael; nick nicholas; steve stephen; ted edward; tom thomas;
tommy thomas; mo mohamed mohammed; pepe jose; paco francisco; nacho ignacio; kike enrique; quique enrique;
chus jesus; manolo manuel; lucho luis; memo guillermo; ze jose; sasha aleksandr oleksandr; beppe giuseppe;
kostas konstantinos; ilya illia; sammy samuel; eddie edward; teddy edward; lalo eduardo
"""
_NICKNAMES = {(short, name) for short, *names in map(str.split, _SHORT_FORMS.split(";")) for name in names}
_DIMINUTIVE = re.compile(r"(.)\1?(y|ie)$")
LEAST_LIKENESS = 70  # Of two spellings of one word, out of 100.
SHORT_FORMS = sorted({short for short, _ in _NICKNAMES})
_SOUNDS = dict(zip("zkqwpb", "sccvff", strict=True)) | dict.fromkeys("aeiouyhjg", "")

_SIDE = re.compile(r"\b((?:u|under|sub) ?(\d\d)|youth|academy|juniors?$|ii|b$|2$|jong|reserves?|w$)\b")
_CLUB_WORDS = {"utd": "united", "munchen": "munich", "spurs": "tottenham", "wolves": "wolverhampton"}
_CLUB_WORDS |= {"barca": "barcelona", "nottham": "nottingham", "mgladbach": "gladbach"}
_CLUB_WORDS |= {"wien": "vienna", "koln": "cologne", "kobenhavn": "copenhagen", "praha": "prague"}
_CLUB_WORDS |= dict.fromkeys(("fc", "cf", "sc", "afc", "ac", "fk", "sk", "if", "cd", "club", "de"), "")
_YOUTH = 19


def is_first_team(team: str) -> bool:
    """By its name: not a reserve or youth side."""
    return (side := _SIDE.search(fold(team))) is None or side[1] == "w"


def name_keys(names: pl.Series) -> pl.Series:
    return folded(names).replace("", None).fill_null(names)


def sound(words: pl.Expr) -> pl.Expr:
    """What is left of a word in any spelling: `Kassym` and `Kasim` both give `csm`."""
    consonants = words.str.replace_many(_SOUNDS)
    return consonants.str.replace_many({letter * 2: letter for letter in "cdflmnrstv"})


def name_fit(ours: str, theirs: str) -> str:
    """One of FITS. Each side has a person's names in plain letters, parted by `|`, the longest last."""
    ones, others = ours.split("|"), theirs.split("|")
    if (len(ones) == 1 and ours in others) or (len(others) == 1 and theirs in ones):
        return _same(min(ours, theirs, key=len).split())
    fits = [_fit(one, other) for one in ones for other in others]
    best, fullest = min(fits, key=FITS.index), fits[-1]
    if fullest in _MISFITS and is_spelt_out(ones[-1]) and is_spelt_out(others[-1]):
        # "M. Mount" fits Morgan Mount, but not if he is known to be Mason.
        if best not in FITS[:3]:
            return fullest
        if len(ones) > 1 and len(others) > 1:
            return "other full name"
    return best


def is_spelt_out(name: str) -> bool:
    """`thijs dallinga` is. `rodri` and `a aldeanza` are shared by many more people."""
    return " " in name and name[1] != " "


def _same(words: list[str]) -> str:
    return "same word" if len(words) == 1 else "same" if min(map(len, words)) > 1 else "same initial"


def _fit(one: str, other: str) -> str:
    short, long = sorted((one.split(), other.split()), key=len)
    # "Minjae Kim" is "Min Jae Kim", but "Gunnarsson" is not "G. Unnarsson".
    is_respaced = "".join(short) == "".join(long) and (len(short) > 1 or len(long[0]) > 1)
    if sorted(short) == sorted(long) or is_respaced:
        return _same(long)
    left, how, first_at = list(long), [], None
    for place, word in sorted(enumerate(short), key=lambda pair: (pair[1] not in long, -len(pair[1]))):
        partner = word if word in left else next((rest for rest in left if _are_alike(word, rest)), None)
        if partner is None:
            continue
        left.remove(partner)
        how.append("initial" if 1 in (len(word), len(partner)) else "same" if word == partner else "respelt")
        first_at = long.index(partner) if place == 0 else first_at
    if not {"same", "respelt"} & set(how):
        return "unlike"
    if len(how) < len(short):
        return "other first name" if first_at is None and short[-1] in long[1:] else "shared word"
    if len(short) == 1:
        return "word" if how == ["same"] else "respelt word"
    if first_at and left:
        return "shared word" if "initial" in how or "same" not in how else "later names"
    if "initial" in how:
        return "respelt initial" if "respelt" in how else "initial"
    return "respelt" if "respelt" in how else "part"


@lru_cache(maxsize=1 << 16)
def _are_alike(word: str, other: str) -> bool:
    """`A.`, `Alex`, `Aleksander` and `Alexander`, but not `Mario` and `Marco`."""
    short, long = (word, other) if len(word) <= len(other) else (other, word)
    if not long.isalpha():
        return False
    if len(short) == 1:
        return short == long[0]
    if (short, long) in _NICKNAMES or (len(short) > 3 and long.endswith(short)):
        return True
    if short[:2] == long[:2] and len(stem := _DIMINUTIVE.sub(r"\1", short)) > 2 and long.startswith(stem):
        return True
    likeness = ratio(word, other)
    return likeness > 80 or (likeness >= LEAST_LIKENESS and _sound_of(word) == _sound_of(other))


def _sound_of(word: str) -> list[str]:
    return [letter for letter, _ in groupby("".join(_SOUNDS.get(letter, letter) for letter in word))]


def club_name(team: str) -> str:
    """The same for all of a club's sides: `Ajax` for `Jong Ajax`, `Ajax U19` and `AFC Ajax Women`."""
    words = (_CLUB_WORDS.get(word, word) for word in _SIDE.sub("", fold(team)).split())
    return " ".join(word for word in words if word and not WOMEN.search(word)) or fold(team)


def side_of(team: str) -> int:
    """The age limit of a youth side, 1 for a reserve side, and 0 for a first team."""
    return age_limit(team) or int(bool(_SIDE.search(fold(team))))


def age_limit(team: str) -> int | None:
    limits = [int(side[2]) if side[2] else _YOUTH for side in _SIDE.finditer(fold(team)) if _is_youth(side)]
    return min(limits, default=None)


def _is_youth(side: re.Match[str]) -> bool:
    return bool(side[2]) or side[1] in ("youth", "academy")


def is_womens_side(team: str) -> bool:
    return bool(WOMEN.search(fold(team))) or fold(team).endswith(" w")


def clubs_fit(one: str, other: str) -> bool:
    """`man city` and `manchester city`, or `psg` and `paris saint germain`."""
    return any(
        all(any(rest == word or (len(word) > 2 and rest.startswith(word)) for rest in long) for word in short)
        or (len(long) > 2 and short == ["".join(word[0] for word in long)])
        for short, long in ((one.split(), other.split()), (other.split(), one.split()))
    )
