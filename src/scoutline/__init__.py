"""Scoutline: an open football recruitment workbench. Start from `Workspace`."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from scoutline.domain.errors import InputError as InputError
from scoutline.version import __version__ as __version__

if TYPE_CHECKING:
    from scoutline.scouting.answer import Answer as Answer
    from scoutline.scouting.dataset import Dataset as Dataset
    from scoutline.scouting.filters import Filters as Filters
    from scoutline.scouting.workspace import Workspace as Workspace

# Polars otherwise shares the rows of a few large groups among its threads, and adds up their parts in the
# order in which they finish. The same data would then give sums that differ in their last digits.
os.environ.setdefault("POLARS_NO_PARTITION", "1")

_HOMES = {"Answer": "answer", "Dataset": "dataset", "Filters": "filters", "Workspace": "workspace"}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `scoutline --help` does not wait for Polars.
    if name not in _HOMES:
        raise AttributeError(f"module 'scoutline' has no attribute {name!r}")
    return getattr(import_module(f"scoutline.scouting.{_HOMES[name]}"), name)
