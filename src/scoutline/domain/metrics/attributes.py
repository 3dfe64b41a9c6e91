"""The ratings of the FIFA and EA FC games."""

from scoutline.domain.metrics.definition import Metric

ATTRIBUTES: tuple[Metric, ...] = ()
