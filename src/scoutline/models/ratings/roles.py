"""PlayeRank's eight roles, found from where a player acts, and the search by pitch zones."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from polars import col

from scoutline.domain import pitch
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.groups import group_sums
from scoutline.domain.text import fold

# Where k-means starts each centre, in metres. Starting from named places keeps the names true on any data.
_STARTS = {
    "left centre-back": (34, 47),
    "right centre-back": (34, 21),
    "left full-back": (50, 58),
    "right full-back": (50, 10),
    "central midfielder": (50, 34),
    "left forward": (65, 50),
    "right forward": (65, 18),
    "central forward": (68, 34),
}
ROLES = tuple(_STARTS)
HYBRID_MARGIN = 0.1
RANKED_SHARE = 0.4
GRID = 10
_MOST_ROUNDS = 300


def parse_role(text: str) -> str:
    def letters(name: str) -> str:
        return "".join(filter(str.isalpha, fold(name))).replace("center", "centre")

    for role in ROLES:
        if letters(role) == letters(text):
            return role
    raise InputError(f"'{text}' is not a role. The roles are: {', '.join(ROLES)}.")


def _distances(places: Array, centres: Array) -> Array:
    # As in the paper, the pitch is a square: a metre across counts for more than a metre along.
    along = (places[:, :1] - centres[:, 0]) / pitch.LENGTH
    across = (places[:, 1:] - centres[:, 1]) / pitch.WIDTH
    return np.asarray(np.sqrt(along**2 + across**2))


def find_centres(places: Array) -> Array:
    """K-means on mean event positions. A role that nobody plays keeps its starting place."""
    centres = np.array(list(_STARTS.values()), dtype=float)
    for _ in range(_MOST_ROUNDS):
        nearest = _distances(places, centres).argmin(axis=1)
        sizes = np.bincount(nearest, minlength=len(ROLES))[:, None]
        sums = group_sums(nearest, places, len(ROLES))
        before, centres = centres, np.where(sizes > 0, sums / np.maximum(sizes, 1), centres)
        if np.abs(centres - before).max() < 0.01:
            break
    return centres


def assign_roles(places: Array, centres: Array) -> pl.DataFrame:
    """The nearest `role` of each place, and whether it holds each role, hybrids included."""
    distances = _distances(places, centres)
    held = distances - distances.min(axis=1, keepdims=True) <= HYBRID_MARGIN * distances
    nearest = pl.Series(ROLES).gather(distances.argmin(axis=1))
    return pl.DataFrame(held, schema=ROLES, orient="row").with_columns(role=nearest)


def role_summary(lines: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    """Each player's share of matches in every role, his main one, those he ranks in, and versatility."""
    shares = lines.drop_nulls("role").group_by(keys, maintain_order=True).agg(col(ROLES).mean())
    parts = [col(role) / pl.sum_horizontal(ROLES) for role in ROLES]
    entropy = pl.sum_horizontal(pl.when(part > 0).then(-part * part.log()) for part in parts)
    ranked_in = [pl.when(col(role) >= RANKED_SHARE).then(pl.lit(role)) for role in ROLES]
    return shares.with_columns(
        role=pl.lit(pl.Series(ROLES)).gather(pl.concat_list(ROLES).list.arg_max()),
        roles=pl.concat_list(ranked_in).list.drop_nulls(),
        versatility=(entropy / np.log(len(ROLES))).abs(),
    )


def zone_counts(events: pl.DataFrame) -> pl.DataFrame:
    """Each player-match's events in every cell of the grid, as one array."""
    located = events.select(
        "match_id", "player_id", zone=pitch.zone(col("x"), col("y"), GRID, GRID)
    ).drop_nulls()
    lines = located.select("match_id", "player_id").unique(maintain_order=True)
    numbered = located.join(lines.with_row_index("line"), on=["match_id", "player_id"])
    cells = numbered["line"].to_numpy().astype(int) * GRID**2 + numbered["zone"].to_numpy()
    counts = np.bincount(cells, minlength=len(lines) * GRID**2).reshape(-1, GRID**2)
    return lines.with_columns(zones=pl.Series(counts.clip(max=255).astype(np.uint8)))


def zone_shares(counts: pl.DataFrame, keys: Sequence[str]) -> pl.DataFrame:
    """Zone counts added up by `keys`, as shares of the whole."""
    counts = counts.sort(keys)
    first = counts.select(pl.struct(keys).is_first_distinct()).to_series()
    totals = np.add.reduceat(
        counts["zones"].to_numpy(), first.arg_true().to_numpy().astype(int), dtype=np.float32
    )
    return counts.filter(first).select(*keys, zones=pl.Series(totals / totals.sum(axis=1, keepdims=True)))


def parse_zones(zones: Sequence[str | int]) -> list[int]:
    """
    Cells such as `H1`, blocks such as `H1:J3`, or cell numbers.
    A to J run from his own goal line, and 1 to 10 from the left touchline.
    """
    cells: set[int] = set()
    for zone in (part.strip().upper() for text in zones for part in str(text).split(",")):
        if zone.isascii() and zone.isdigit() and int(zone) < GRID**2:
            cells.add(int(zone))
            continue
        corners = [_CELLS.get(corner) for corner in zone.split(":")]
        if None in corners or len(corners) > 2:
            raise InputError(
                f"'{zone}' is not a zone. Give a cell such as H1 or a block such as H1:J3: "
                "A to J run from his own goal line, and 1 to 10 from the left touchline."
            )
        columns, rows = np.divmod(np.array(corners), GRID)
        cells |= {
            column * GRID + row
            for column in range(columns.min(), columns.max() + 1)
            for row in range(rows.min(), rows.max() + 1)
        }
    if not cells:
        raise InputError("Choose at least one zone, such as H1:J3.")
    return sorted(cells)


_CELLS = {
    f"{letter}{GRID - row}": column * GRID + row
    for column, letter in enumerate("ABCDEFGHIJ")
    for row in range(GRID)
}
