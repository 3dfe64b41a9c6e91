"""How strongly two spellings of a name say that they are one man's."""

from rapidfuzz.fuzz import ratio

from scoutline.domain.text import fold

Name = tuple[str, ...]
UNLIKE = -2.0
_PARTICLES = frozenset(
    [
        "de",
        "da",
        "do",
        "dos",
        "das",
        "del",
        "di",
        "van",
        "von",
        "der",
        "den",
        "el",
        "al",
        "la",
        "le",
        "ben",
        "jr",
        "junior",
    ]
)


def name_words(*spellings: str | None) -> list[Name]:
    return list(dict.fromkeys(words for text in spellings if text and (words := tuple(fold(text).split()))))


def telling_words(names: list[Name]) -> set[str]:
    """Those worth looking a man up by."""
    return {
        word
        for name in names
        for word in name
        if len(word) > 1 and (word not in _PARTICLES or len(name) == 1)
    }


def name_points(ours: Name, theirs: Name) -> float:
    """Log-odds, from 9 for the same full name down to UNLIKE."""
    if ours == theirs:
        return 9.0 if len(ours) > 1 else 6.0
    shorter, longer = sorted((ours, theirs), key=len)
    if len(ours[0]) == 1 and len(ours) > 1:
        return _initial_points(ours, theirs)
    if len(shorter) == 1:
        word = shorter[0]
        if word in longer:
            return 4.0
        return (
            8.0
            if word == "".join(longer)
            else 2.5
            if any(_alike(word, other) for other in longer)
            else UNLIKE
        )
    if sorted(ours) == sorted(theirs) or "".join(ours) == "".join(theirs):
        return 9.0
    if set(shorter) <= set(longer):
        return 8.0 if shorter[0] == longer[0] else 7.0
    likeness = max(
        ratio(" ".join(ours), " ".join(theirs)), ratio(" ".join(sorted(ours)), " ".join(sorted(theirs)))
    )
    same_surname = shorter[-1] in longer[1:] or longer[-1] in shorter[1:]
    if likeness >= 90 or all(any(_alike(word, other) for other in longer) for word in shorter):
        return 7.0
    if same_surname:
        return 5.0 if ours[0][:2] == theirs[0][:2] else 3.0
    if likeness >= 80:
        return 4.0
    if (set(ours[1:]) & set(theirs) | set(ours) & set(theirs[1:])) - _PARTICLES or _alike(
        ours[-1], theirs[-1]
    ):
        return 1.0
    return -0.5 if ours[0] == theirs[0] else UNLIKE


def _initial_points(ours: Name, theirs: Name) -> float:
    surname = [word for word in ours if len(word) > 1]
    if set(surname) <= set(theirs) or ratio("".join(surname), "".join(theirs[1:])) >= 85:
        return 6.0 if theirs[0][0] == ours[0] and len(theirs) > 1 else 2.5
    return 1.5 if (set(surname) & set(theirs)) - _PARTICLES else UNLIKE


def _alike(word: str, other: str) -> bool:
    """`Aleksei` and `Aleksey`, or `Alex` and `Alexander`."""
    shortened = min(len(word), len(other)) >= 3 and (word.startswith(other) or other.startswith(word))
    return word == other or shortened or ratio(word, other) >= 80
