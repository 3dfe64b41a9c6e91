"""The rows of a dataset that archetypes are learnt from, and the models kept for them."""

from functools import cached_property

import numpy as np
import polars as pl
from polars import col

from scoutline.data import derived
from scoutline.data.view import View
from scoutline.domain.arrays import Array, Arrays
from scoutline.domain.errors import UnsupportedError
from scoutline.domain.metrics import Catalogue, Metric
from scoutline.domain.positions import LINE, MIRROR, NAMES, covered_by
from scoutline.models.archetypes import columns
from scoutline.models.archetypes.model import Cohort, Model
from scoutline.models.archetypes.settings import GANS

MATCH_MINUTES = 60
FEWEST_PLAYERS = 8
_MOST_ROWS_A_POSITION = 10_000
_LEAST_KNOWN_SHARE = 0.6


class Regulars:
    """The regular keepers, or outfield players, of one gender. They share metrics and a model."""

    def __init__(self, data: View, keepers: bool, gender: str) -> None:
        self.data, self.keepers, self.gender = data, keepers, gender
        self.profiles = data.full_profiles
        least = col("season").replace_strict(data.regular_minutes, return_dtype=pl.Float64)
        regulars = self.profiles.with_row_index("profile").filter(
            (col("position") == "GK") == keepers,
            (col("minutes") >= least).fill_null(True),
            (col("gender") == gender).fill_null(True) | (gender == "any"),
        )
        self._regulars = self._enough(regulars)
        self.catalogue = data.catalogue.known_in(self.profiles.columns)
        self.metrics = columns.season_metrics(self._well_known(), keepers)
        if len(self.metrics) < 2:
            raise UnsupportedError(f"Dataset '{data.name}' has too few metrics of {self.who} for a type.")

    @property
    def who(self) -> str:
        return "keepers" if self.keepers else "outfield players"

    @property
    def has_levels(self) -> bool:
        return self._regulars["level"].count() > 0

    @cached_property
    def latest_season(self) -> str:
        """No tournament, if they have played anything else."""
        leagues = self._regulars.filter(col("tournament").ne_missing(True))
        played = set((leagues if leagues.height else self._regulars)["season"].unique())
        return [season for season in self.data.seasons if season in played][-1]

    @cached_property
    def cohort(self) -> Cohort:
        return Cohort(**_cohort(self.data, self.keepers, self.gender))

    def model(self, method: str, seed: int, steps: int | None) -> Model:
        return _model(self.data, self.keepers, self.gender, method, seed, steps if method in GANS else None)

    def classes_for(self, position: str) -> list[int]:
        """The classes that stand for a position: itself or its line, else the nearest that the data has."""
        known = self.cohort.positions.tolist()
        line = LINE[position]
        for stand_ins in (covered_by(position), [MIRROR.get(position)], [line], covered_by(line)):
            if found := [number for number, name in enumerate(known) if name in stand_ins]:
                return found
        raise UnsupportedError(
            f"Dataset '{self.data.name}' has too few regulars at {position} ({NAMES[position]}): a type "
            f"needs {FEWEST_PLAYERS}. It has enough at {', '.join(known)}."
        )

    def season_values(self, metrics: list[Metric], rows: Array) -> Array:
        """Per 90 minutes, with NaN for unknown."""
        return self.profiles[rows].select(m.comparable().cast(pl.Float64) for m in metrics).to_numpy()

    def _well_known(self) -> Catalogue:
        """The metrics that most regulars have, and that tell them apart."""
        some = self._regulars.gather_every(1 + self._regulars.height // 2000)
        values = some.select(m.comparable().cast(pl.Float64) for m in self.catalogue).to_numpy()
        known = np.isfinite(values)
        varies = values.max(0, where=known, initial=-np.inf) > values.min(0, where=known, initial=np.inf)
        kept = varies & (known.mean(axis=0) >= _LEAST_KNOWN_SHARE)
        return Catalogue(metric for metric, keep in zip(self.catalogue, kept, strict=True) if keep)

    def _enough(self, rows: pl.DataFrame) -> pl.DataFrame:
        """A position with too few players joins its line, and is left out if that has too few as well."""
        enough = col("profile").n_unique().over("position") >= FEWEST_PLAYERS
        merged = pl.when(enough).then("position").otherwise(col("position").replace(LINE))
        rows = rows.with_columns(position=merged).filter(enough)
        if rows.is_empty():
            gender = "" if self.gender == "any" else f" among the {self.gender}"
            raise UnsupportedError(
                f"Dataset '{self.data.name}' has too few {self.who}{gender} for a type. It takes "
                f"{FEWEST_PLAYERS} regulars who are known to play in one position or line."
            )
        return rows

    def gather_cohort(self) -> Cohort:
        known = pl.mean_horizontal(m.comparable().is_not_null() for m in self.metrics)
        rows, metrics = self._regulars.filter(known >= _LEAST_KNOWN_SHARE), self.metrics
        if by_match := self.data.kind == "events":
            lines = self.data.lines
            metrics = columns.match_metrics(self.catalogue.known_in(lines.columns), self.keepers)
            lines = lines.filter(col("minutes") >= MATCH_MINUTES, (col("position") == "GK") == self.keepers)
            whose = rows.select("player_id", "season", "profile", "position", "level_rank")
            rows = lines.drop("position").join(whose, on=["player_id", "season"], maintain_order="left")
        else:
            rows = rows.with_columns(m.comparable() for m in metrics).sort("season", maintain_order=True)
        keys = [metric.key for metric in metrics]
        latest = pl.int_range(pl.len()).reverse().over("position") < _MOST_ROWS_A_POSITION
        rows = self._enough(rows.filter(latest))
        values = rows.select(col(key).fill_null(col(key).median().over("position")) for key in keys)
        positions = [position for position in NAMES if position in rows["position"]]
        match_ids = self.data.match_table["match_id"].sort()
        return Cohort(
            np.array(keys),
            np.array(positions),
            values.fill_null(strategy="mean").fill_null(0).to_numpy().astype(np.float32),
            rows["position"].cast(pl.Enum(positions)).to_physical().to_numpy().astype(int),
            rows["level_rank"].fill_null(50).to_numpy(),
            rows["profile"].to_numpy(),
            match_ids.search_sorted(rows["match_id"]).to_numpy() if by_match else np.empty(0, int),
        )


@derived.in_memory()
def regulars_of(data: View, keepers: bool, gender: str | None) -> Regulars:
    """Men and women are never pooled unasked. The default is whichever the dataset has more of."""
    commonest = data.imported_profiles["gender"].drop_nulls().mode()
    return Regulars(data, keepers, gender or min(commonest, default="any"))


@derived.arrays()
def _cohort(data: View, keepers: bool, gender: str) -> Arrays:
    return vars(regulars_of(data, keepers, gender).gather_cohort())


@derived.in_memory()
def _model(data: View, keepers: bool, gender: str, method: str, seed: int, steps: int | None) -> Model:
    return Model.from_arrays(_fitted(data, keepers, gender, method, seed, steps))


@derived.arrays()
def _fitted(data: View, keepers: bool, gender: str, method: str, seed: int, steps: int | None) -> Arrays:
    return Model.fit(regulars_of(data, keepers, gender).cohort, method, seed, steps).to_arrays()
