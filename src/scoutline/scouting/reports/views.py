"""What the scouts think of a man, and where that differs from the model."""

import datetime as dt
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from scoutline.domain.notices import tagged
from scoutline.domain.text import listed, plural
from scoutline.store.department import Report

# Judgements. A disagreement needs one side clearly above a usual regular and the other clearly below.
_GOOD_GRADE, _POOR_GRADE = 7.0, 4.5
_HIGH_PERCENTILE, _LOW_PERCENTILE = 67, 33


def latest_first(reports: Sequence[Report]) -> list[Report]:
    return sorted(
        reports, key=lambda report: (report.date or dt.date.min, report.written, report.id), reverse=True
    )


def mean_grade(reports: Sequence[Report]) -> float | None:
    """Each scout counts once, however often he saw him."""
    grades: dict[tuple[str | None, ...], list[float]] = {}
    for report in reports:
        if report.grade:
            grades.setdefault((report.author, report.account), []).append(report.grade)
    return round(fmean(map(fmean, grades.values())), 1) if grades else None


def advice(reports: Sequence[Report]) -> dict[tuple[str | None, str | None], str]:
    """Each scout's latest recommendation, by his name and account."""
    return {
        (r.author, r.account): r.recommendation for r in reversed(latest_first(reports)) if r.recommendation
    }


def would_pass(reports: Sequence[Report]) -> bool:
    """Whether at least half of the scouts who have given their advice say so."""
    votes = list(advice(reports).values())
    return votes.count("pass") >= max(len(votes) / 2, 1)


def summary(reports: Sequence[Report], short: bool = False) -> str:
    """Such as `7.5/10 in 3 reports: sign (2), watch`."""
    if not reports:
        return ""
    lead = plural(len(reports), "report")
    if mean := mean_grade(reports):
        lead = f"{mean:g}/10" + f" in {lead}" * (not short)
    votes = Counter(advice(reports).values()).most_common()
    words = ", ".join(word + f" ({count})" * (count > 1) for word, count in votes)
    return f"{lead}: {words}".removesuffix(": ")


def models_view(profile: Mapping[str, Any]) -> str:
    if profile.get("level") is None:
        return ""
    if profile["level_percentile"] is None:
        return f"Level {profile['level']:.0f}."
    share = min(profile["level_percentile"], 99)
    return f"Level {profile['level']:.0f}: above {share:.0f}% of his league's regulars in his position."


def disagreements(reports: Sequence[Report], profile: Mapping[str, Any]) -> list[str]:
    """`profile` is a full profile, or empty for a man whom the data lacks."""
    grade, votes, found = mean_grade(reports), advice(reports), []
    keen, against = (
        [name or "no name" for (name, _), vote in votes.items() if vote == v] for v in ("sign", "pass")
    )
    is_good = grade >= _GOOD_GRADE if grade else len(keen) > len(votes) / 2
    is_poor = grade <= _POOR_GRADE if grade else len(against) > len(votes) / 2
    if (percentile := profile.get("level_percentile")) is not None:
        if is_good and percentile <= _LOW_PERCENTILE:
            found.append("The scouts rate him well, but the model has him in his league's weakest third.")
        elif is_poor and percentile >= _HIGH_PERCENTILE:
            found.append("The scouts rate him poorly, but the model has him in his league's best third.")
        elif len(against) > len(votes) / 2 and percentile >= _HIGH_PERCENTILE:
            found.append("The scouts would pass, though the model has him in his league's best third.")
    if keen and against:
        found.append(f"The scouts differ: {listed(keen)} would sign him, and {listed(against)} would pass.")
    return found


def against_the_model(reports: Sequence[Report], profile: Mapping[str, Any]) -> list[str]:
    return [
        models_view(profile),
        *(tagged("disagreement", words) for words in disagreements(reports, profile)),
    ]
