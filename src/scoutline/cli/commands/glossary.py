"""`scoutline glossary`."""

from typing import Any

import scoutline
from scoutline.cli.app import app, prints_rows


@app.command(topic="analysis", example="glossary")
@prints_rows()
def glossary() -> Any:
    """Say what every metric means."""
    from scoutline.scouting.players.glossary import glossary

    return scoutline.Answer("", glossary(), headline=("metric", "label", "meaning"))
