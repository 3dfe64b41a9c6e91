"""Whose data it is. Shown wherever the data leaves the workbench."""

from scoutline.domain.metrics import Catalogue
from scoutline.domain.text import fold

_CREDITS = {
    "simulated": "Made-up data: a simulated league. None of these players or clubs exists.",
    "wyscout": "Data: Wyscout (open set: Pappalardo and Massucco, Scientific Data 6:236, 2019, CC BY 4.0).",
    "shots": "Data: your own shot table.",
    "statsbomb": "Data: StatsBomb.",
    "opta": "Data: Opta.",
    "statsperform": "Data: Stats Perform.",
    "understat": "Data: Understat.",
}


def credit_for(source: str) -> str:
    # The readers take a while to load, and most answers show no credit.
    from scoutline.readers.tables.formats import FORMATS

    known = _CREDITS | {form.source: form.credit for form in FORMATS}
    return known.get(source.lower(), f"Data: {source.capitalize()}.")


def providers_names(source: str, metrics: Catalogue) -> dict[str, str]:
    """By each metric's key, the name of its column in the provider's tables, where that is not our name."""
    from scoutline.readers.tables.formats import FORMATS

    return {
        key: f"{form.provider.capitalize()}: {name}"
        for form in FORMATS
        if form.source == source.lower()
        for key, name in form.column_names.items()
        if key in metrics and fold(name) != fold(metrics[key].label)
    }
