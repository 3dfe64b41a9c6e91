"""Every metric, defined once. Merging, per-90 values, radars, reasons and the glossary all read these."""

from scoutline.domain.metrics.attributes import ATTRIBUTES
from scoutline.domain.metrics.definition import GROUPS, Catalogue, Metric
from scoutline.domain.metrics.match_metrics import MATCH_METRICS
from scoutline.domain.metrics.table_metrics import TABLE_METRICS

METRICS = Catalogue([*MATCH_METRICS, *TABLE_METRICS, *ATTRIBUTES])

__all__ = ["GROUPS", "METRICS", "Catalogue", "Metric"]
