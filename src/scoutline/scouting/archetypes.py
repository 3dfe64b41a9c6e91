from typing import TYPE_CHECKING

import polars as pl

if TYPE_CHECKING:
    from scoutline.scouting.dataset import Dataset


class Archetypes:
    def __init__(self, dataset: "Dataset") -> None:
        self._dataset = dataset

    def attach(self, profiles: pl.DataFrame) -> pl.DataFrame:
        return profiles
