"""Whose data it is. Shown wherever the data leaves the workbench."""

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
