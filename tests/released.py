"""Workspaces as earlier releases wrote them."""

import tarfile
from pathlib import Path


def unpack(name, folder, only=""):
    with tarfile.open(Path(__file__).parent / "store" / name) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Not in Python 3.11.2.
        archive.extractall(folder, [member for member in archive if only in member.name])
