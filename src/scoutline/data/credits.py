"""Whose data it is. Shown wherever the data leaves the workbench."""

_CREDITS = {
    "simulated": "Made-up data: a simulated league. None of these players or clubs exists.",
    "wyscout": "Data: Wyscout (open set: Pappalardo and Massucco, Scientific Data 6:236, 2019, CC BY 4.0).",
    "shots": "Data: your own shot table.",
    "custom": "Data: your own table.",
    "statsbomb": "Data: StatsBomb.",
    "fbref": "Data: FBref and Opta.",
    "wyscout export": "Data: Wyscout.",
    "fifa": "Data: EA Sports, through sofifa.",
    "opta": "Data: Opta.",
    "statsperform": "Data: Stats Perform.",
    "understat": "Data: Understat.",
}


def credit_for(source: str) -> str:
    return _CREDITS.get(source.lower(), f"Data: {source.capitalize()}.")
