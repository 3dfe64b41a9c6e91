"""Two tables list some of the same players. Is the later an update, or another competition?"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from scoutline.domain.competitions import describe
from scoutline.domain.seasons import UNDATED
from scoutline.domain.text import fold

Verdict = Literal["update", "other competition", "unrelated", "unclear"]
_ENOUGH_PAIRS = 5
_ENOUGH_FOR_A_TREND = 10


class Trust(IntEnum):
    """How well a table's season or competition is known."""

    GUESSED = 0  # There is none, or it comes from a name such as "Search results".
    NAMED = 1
    STATED = 2


@dataclass
class Sheet:
    """One season of one table."""

    label: str
    file: str  # A checksum of the file.
    metrics: set[str]
    season: str
    season_trust: Trust
    competition: str | None  # None if it holds several.
    competition_trust: Trust
    competition_stated: bool
    tournament: bool
    gender: str | None  # None if it holds both.
    gender_assumed: bool
    size: int


@dataclass(frozen=True)
class Evidence:
    """From the pairs of rows that are one player at one club. All but `pairs` and `growth` are shares."""

    pairs: int
    same_club: float
    same_competition: float
    same_figures: float
    same_minutes: float
    none_fewer: float  # Minutes, matches and goals only grow as a season goes on.
    correlation: float  # Of minutes. It is about 0.5 from one season to the next.
    growth: float | None  # Of all their minutes. None for tables without minutes.

    def is_most_of(self, old: Sheet, new: Sheet) -> bool:
        return 2 * self.pairs >= min(old.size, new.size)


def judge(old: Sheet, new: Sheet, seen: Evidence, answer: str | None) -> Verdict:
    """`answer` is the user's: `replace` or `add`."""
    most, enough = seen.is_most_of(old, new), seen.pairs >= _ENOUGH_PAIRS
    same_season, same_competition = old.season == new.season, seen.same_competition >= 0.5
    if answer == "add":
        return "other competition" if most and same_season and not same_competition else "unrelated"
    if old.file == new.file:
        return "update" if same_season or seen.same_figures > 0.8 else "unrelated"
    if most and enough and seen.same_figures >= 0.8:
        return "update"
    if not same_season and (not most or (old.season_trust and new.season_trust)):
        return "unrelated"
    if (most and answer == "replace") or (same_season and same_competition and new.season != UNDATED):
        return "update"
    if enough and seen.same_minutes >= 0.5:
        return "update"
    if not same_competition and _is_cup(old) != _is_cup(new) and new.competition_trust:
        return "other competition" if same_season and seen.same_club else "unrelated"
    if seen.pairs < _ENOUGH_FOR_A_TREND or seen.growth is None:
        told_apart = not same_competition and old.competition_trust == new.competition_trust == Trust.STATED
        if not same_season:
            return "unclear" if enough and new.season == UNDATED else "unrelated"
        return "update" if most and not told_apart else "unrelated"
    both_named = not same_competition and old.competition_trust and new.competition_trust
    if 0.5 <= seen.growth <= 2 and (seen.correlation >= 0.9 or seen.none_fewer >= 0.97):
        return "update"
    if seen.none_fewer >= 0.97:
        # Far more of everything: the same league months later, or the league after a short cup run.
        return "update" if not both_named else "unclear" if most else "unrelated"
    if not most or (not same_season and new.season != UNDATED):
        return "unrelated"
    stated = not same_competition and new.competition_trust == Trust.STATED
    return "other competition" if same_season and (stated or (both_named and new.season_trust)) else "unclear"


def _is_cup(sheet: Sheet) -> bool:
    told = describe(sheet.competition or "")
    return told.is_cup or told.tournament


def share_labels(old: Sheet, new: Sheet) -> None:
    """An update and what it updates take one season and competition: the better known, else the later."""
    dates = old if (old.season_trust, new.season == UNDATED) > (new.season_trust, False) else new
    old.season, old.season_trust = new.season, new.season_trust = dates.season, dates.season_trust
    if old.competition and new.competition:
        # A file's name changes from week to week, and the league's should not.
        renames = new.competition_trust == Trust.STATED or new.competition_trust > old.competition_trust
        renames |= old.file == new.file and new.competition_trust == old.competition_trust
        names = new if renames else old
        if fold(old.competition) != fold(new.competition):
            old.competition = new.competition = names.competition
        old.competition_trust = new.competition_trust = names.competition_trust
        old.competition_stated = new.competition_stated = names.competition_stated
        old.tournament = new.tournament = names.tournament
    if old.gender and new.gender:
        side = old if new.gender_assumed else new
        old.gender, old.gender_assumed = new.gender, new.gender_assumed = side.gender, side.gender_assumed
