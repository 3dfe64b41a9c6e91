"""Event providers read through kloppy."""

from scoutline.readers.sources import Source


def recognises(source: Source) -> bool:
    return False
