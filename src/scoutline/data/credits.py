"""Whose data it is. Shown wherever the data leaves the workbench."""

from scoutline.readers.tables.formats import FORMATS

_CREDITS = {
    "simulated": "Made-up data: a simulated league. None of these players or clubs exists.",
    "wyscout": "Data: Wyscout (open set: Pappalardo and Massucco, Scientific Data 6:236, 2019, CC BY 4.0).",
    "shots": "Data: your own shot table.",
    "statsbomb": "Data: StatsBomb.",
    "opta": "Data: Opta.",
    "statsperform": "Data: Stats Perform.",
    "understat": "Data: Understat.",
} | {form.source: form.credit for form in FORMATS}


def credit_for(source: str) -> str:
    return _CREDITS.get(source.lower(), f"Data: {source.capitalize()}.")
