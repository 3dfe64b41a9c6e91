"""Two changes that started from one version, brought together."""

from collections import defaultdict
from difflib import SequenceMatcher
from typing import Any

CLASH: Any = object()


def merged(base: Any, mine: Any, theirs: Any, is_text: bool = False) -> Any:
    """The value with both changes in it, or `CLASH`. Texts merge by line, and dictionaries by key."""
    if mine in (base, theirs):
        return theirs
    if theirs == base:
        return mine
    if is_text:
        return _merged_lines(*((text or "").splitlines() for text in (base, mine, theirs))) or None
    if not (isinstance(mine, dict) and isinstance(theirs, dict)):
        return CLASH
    values = {key: merged((base or {}).get(key), mine.get(key), theirs.get(key)) for key in theirs | mine}
    return CLASH if CLASH in values.values() else {k: v for k, v in values.items() if v is not None}


def _merged_lines(base: list[str], mine: list[str], theirs: list[str]) -> str:
    """A line goes if either side took it out. Every new line stays, so both rewritings of a line are kept."""
    dropped: set[int] = set()
    added_before: dict[int, list[str]] = defaultdict(list)
    for side in (theirs, mine):
        known = {line for lines in added_before.values() for line in lines}
        for tag, start, end, first, last in SequenceMatcher(None, base, side, autojunk=False).get_opcodes():
            if tag != "equal":
                dropped.update(range(start, end))
                added_before[end] += [line for line in side[first:last] if line not in known]
    lines = []
    for number, line in enumerate(base):
        lines += added_before[number] + [line] * (number not in dropped)
    return "\n".join(lines + added_before[len(base)]).strip()
