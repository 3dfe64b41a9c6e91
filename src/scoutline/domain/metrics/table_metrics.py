"""Metrics that only season tables give."""

from scoutline.domain.metrics.definition import Metric

TABLE_METRICS: tuple[Metric, ...] = ()
