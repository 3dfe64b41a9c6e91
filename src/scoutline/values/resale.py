"""What age and development will do to a price."""

import numpy as np

from scoutline.domain.arrays import Array
from scoutline.level.constants import shipped
from scoutline.level.prices import AGES
from scoutline.projection.model import Prospects

RESALE_YEARS = 2


def resale_factors(prospects: Prospects, rows: Array, years: int = RESALE_YEARS) -> Array:
    """A unit of score goes with a factor of e in price, and the market pays less for each year of age."""
    seasons = prospects.seasons
    score = prospects.forecast(seasons.staying(rows), years).projected[:, 0]
    now, later = (
        np.polyval(shipped().price_by_age, (seasons["age"][rows] + n).clip(AGES[0])) for n in (0, years)
    )
    return np.asarray(np.exp(score - seasons["score"][rows] + later - now))
