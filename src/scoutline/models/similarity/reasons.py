"""Why two players are near or far: the distance split over its topics, and said in words."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.domain.metrics import Metric
from scoutline.domain.text import brief_number
from scoutline.models.similarity.habits import HABITS, Habit
from scoutline.models.similarity.style import Points, StyleSpace

_REASONS = 3
_MOST_HABITS = 2
_SAME_THING = {
    "goals": "non_penalty_goals",
    "xg": "npxg",
    "touches": "passes",
    "passes_received": "passes",
    "carry_metres": "carries",
    "progressive_carry_metres": "progressive_carries",
    "progressive_pass_metres": "progressive_passes",
    "penalty_goals": "penalties",
}
_VISIBLE_GAP = 0.6  # In the position's standard deviations.
_SHARED_ABSENCE = 0.25  # What both do says more to a scout than what neither does.
_NOTABLE = 0.15
_FEWEST_ACTIONS = 30
_FEWEST_EVENTS = 12
# The weight of a topic that is not central to it, and of one that is neither good nor bad as well.
_BESIDE_THE_JOB, _MERE_DETAIL = 0.15, 0.02
# Who takes the corners is the coach's choice, and cards are rare. They are named only if the user stresses
# them.
_INCIDENTAL = ("set-pieces", "discipline")


@dataclass(frozen=True)
class Side:
    """One of the two players, real or blended."""

    scores: Array
    seen: Array  # The same, with the context left in. Only the metrics' part is used.
    point: Points
    values: Array  # His metrics as a reader sees them; NaN where unknown.
    habit_counts: Array
    actions: Array  # How many each metric's figure rests on: events for a count, attempts for a ratio.


@dataclass(frozen=True)
class Job:
    """The model player's position, as the reader sees it."""

    central: Collection[str]  # The metrics that a scout judges it by.
    # For each metric, the figures that count as low and high among the peers of the percentile bars.
    low: Array
    high: Array


def gap_by_topic(space: StyleSpace, one: Side, other: Side) -> Array:
    """Parts that add up to half the squared distance between the two unit vectors: one less their cosine."""
    apart = one.point.unit[0] - other.point.unit[0]
    pulls = [side.scores * (space.projection @ (side.point.gain[0] * apart)) for side in (one, other)]
    return np.add.reduceat((pulls[0] - pulls[1]) / 2, space.features.starts[:-1])


def likeness_by_topic(space: StyleSpace, one: Side, other: Side, usual: Array) -> Array:
    """Parts of the product of the two players' departures from the `usual` man of the position."""
    departures = [side.scores - usual for side in (one, other)]
    both = one.point.gain[0] * other.point.gain[0]
    pulls = [
        own * (space.projection @ (both * (theirs @ space.projection)))
        for own, theirs in (departures, departures[::-1])
    ]
    return np.add.reduceat((pulls[0] + pulls[1]) / 2, space.features.starts[:-1])


class Explainer:
    """Reasons why candidates are like and unlike one model player."""

    def __init__(self, space: StyleSpace, model: Side, position: int, job: Job) -> None:
        self._space, self._model, self._job = space, model, job
        self._importance = np.array([self._weight_of(topic) for topic in space.features.topics])
        self._usual = space.model.position_means[position]
        self._usual_habits = space.model.position_habits[position]

    def reasons(self, other: Side) -> tuple[list[str], list[str]]:
        """His main likenesses and his main gaps. No topic is both."""
        gaps = self._leading(gap_by_topic(self._space, self._model, other), other, False, ())
        shared = likeness_by_topic(self._space, self._model, other, self._usual)
        count = len(self._model.values)
        shared[:count] *= np.where(self._model.seen[:count] < self._usual[:count], _SHARED_ABSENCE, 1)
        likenesses = self._leading(shared, other, True, gaps)
        return list(likenesses.values()), list(gaps.values())

    def _weight_of(self, topic: Metric | Habit) -> float:
        if (stress := self._space.weights.get(topic.group, 1)) != 1:
            return stress
        if (
            topic.group in _INCIDENTAL
            or "free_kick" in topic.key
            or "penalt" in topic.key.removeprefix("non_penalty")
        ):
            return 0
        if isinstance(topic, Habit) or topic.key in self._job.central:
            return 1
        is_detail = topic.better == 0 or topic.key.startswith(("back_", "sideways_", "short_"))
        return _MERE_DETAIL if is_detail else _BESIDE_THE_JOB

    def _leading(self, parts: Array, other: Side, alike: bool, taken: Collection[str]) -> dict[str, str]:
        """The largest parts that a reader can see in the numbers, one from each family of topics."""
        features, parts = self._space.features, parts * self._importance
        said: dict[str, str] = {}
        habits = 0
        for number in np.argsort(-parts, kind="stable"):
            topic = features.topics[number]
            if len(said) == _REASONS or parts[number] <= 0:
                break
            family = _family(topic)
            if family in said or family in taken:
                continue
            if isinstance(topic, Metric):
                text = self._about_metric(topic, number, other, alike)
            else:
                # A habit sums dozens of features and would crowd out every metric that a scout knows by name.
                text = self._about_habit(topic, number, other, alike) if habits < _MOST_HABITS else None
                habits += text is not None
            if text:
                said[family] = text
        return said

    def _about_metric(self, metric: Metric, number: int, other: Side, alike: bool) -> str | None:
        mine, theirs = self._model.values[number], other.values[number]
        # Judged on the figures that the reader sees, before the team's share was taken out of them.
        spread, usual = self._space.model.spread[number], self._usual[number]
        my_z, his_z = ((side.seen[number] - usual) / spread for side in (self._model, other))
        actions = (self._model.actions[number], other.actions[number])
        reliable = (
            min(actions) >= _FEWEST_ACTIONS if metric.kind == "ratio" else max(actions) >= _FEWEST_EVENTS
        )
        if np.isnan(mine + theirs) or mine == theirs == 0 or not reliable:
            return None
        unit = "%" if metric.unit == "%" else f" {metric.unit}".rstrip()
        unit += " per 90" if metric.kind == "count" and self._space.model.timed else ""
        figures, label = (
            f"({brief_number(theirs)} v {brief_number(mine)}{unit})",
            metric.label.replace(" %", " rate"),
        )
        if alike:
            nearer = min(abs(my_z), abs(his_z))
            if my_z * his_z <= 0 or nearer < _NOTABLE or abs(my_z - his_z) > max(_VISIBLE_GAP, nearer / 2):
                return None
            if min(mine, theirs) <= self._job.high[number] and max(mine, theirs) >= self._job.low[number]:
                return None
            # Where less is better a low figure has a long bar, so other words are used.
            high, low = ("many", "few") if metric.better < 0 else ("high", "low")
            return f"{label}: both {high if mine > self._job.high[number] else low} {figures}"
        if (
            abs(my_z - his_z) < _VISIBLE_GAP
            or (theirs - mine) * (his_z - my_z) <= 0
            or brief_number(theirs) == brief_number(mine)
        ):
            return None
        return f"{label}: {'higher' if theirs > mine else 'lower'} {figures}"

    def _about_habit(self, habit: Habit, number: int, other: Side, alike: bool) -> str | None:
        first = len(self._space.features.metrics)
        start = self._space.features.starts[number] - first
        names, classes = _named_classes(habit.key)
        counts = np.array(
            [
                c[start : start + habit.size]
                for c in (self._model.habit_counts, other.habit_counts, self._usual_habits)
            ]
        )
        if not names or counts.sum(axis=1).min() < _FEWEST_ACTIONS:
            return None
        shares = counts / counts.sum(axis=1, keepdims=True) @ classes
        mine, theirs, usual = np.sqrt(shares)
        telling = (
            np.minimum(mine, theirs) - usual - 2 * np.abs(mine - theirs) if alike else np.abs(mine - theirs)
        )
        best = int(np.argmax(telling * (shares[:2].max(axis=0) > 0.08)))
        if telling[best] < (0.02 if alike else 0.06):
            return None
        verdict = "both often" if alike else "more often" if theirs[best] > mine[best] else "less often"
        return f"{habit.label}: {verdict} {names[best]} ({shares[1, best]:.0%} v {shares[0, best]:.0%})"


def _family(topic: Metric | Habit) -> str:
    """Passes, completed passes and pass completion are one reason. So is where he receives and passes."""
    if isinstance(topic, Habit):
        return "area" if topic.key in ("pass_origins", "pass_targets", "receptions") else topic.key
    key = topic.denominator if topic.unit == "%" else topic.key
    return _SAME_THING.get(key, key.removesuffix("_completed").removesuffix("_won"))


@cache
def _named_classes(key: str) -> tuple[list[str], Array]:
    """The phrases for a habit's classes, and which cells each phrase covers."""
    habit = next(habit for habit in HABITS if habit.key == key)
    cells = product(*(axis.names for axis in habit.axes))
    phrases = [{phrase.format(*cell) for phrase in habit.phrases} for cell in cells]
    names = sorted(set().union(*phrases))
    return names, np.array([[name in covered for name in names] for covered in phrases], float)
