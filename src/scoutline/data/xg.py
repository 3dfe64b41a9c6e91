"""A dataset's shots, and their expected goals."""

import numpy as np
import polars as pl

from scoutline.data import derived
from scoutline.data.stored import Stored
from scoutline.domain.arrays import Arrays
from scoutline.domain.shots import SHOTS, weak_foot_from_habit
from scoutline.store.files import arrays_from_bytes

XG_MODEL = "xg-model.npz"
_SCORED = [
    *["match_id", "index", "season", "competition", "period", "minute", "clock", "team", "player_id"],
    *["assist_player_id", "xg", "goal", "penalty", "provider_xg", "x", "y", "body_part", "situation"],
    *["assist", "move"],
]


@derived.in_memory(reads=())
def shot_table(data: Stored) -> pl.DataFrame:
    """Every shot with all that the models know of it (`domain.shots.SHOTS`), by match and then in order."""
    from scoutline.models.xg.build_up import shots_of, with_stated_foot

    data.require("shots")
    if (stored := data.table("shots")) is not None:
        # A man's better foot is judged from his shots, of which the view may hide some.
        return stored.with_columns(weak_foot=weak_foot_from_habit().cast(SHOTS["weak_foot"]))
    fixtures = data.match_table.select("match_id", "season", "competition")
    shots = data.per_part("shots", shots_of).drop("season", "competition").join(fixtures, on="match_id")
    return with_stated_foot(shots.sort("match_id", "index"), data.player_table).select(SHOTS.names())


def trained_model(data: Stored) -> bytes | None:
    """The user's own. It has seen every match, so a view that hides some does without it."""
    return None if data.hides_seasons else data.attachment(XG_MODEL)


@derived.frame(reads=[XG_MODEL])
def scored_shots(data: Stored) -> pl.DataFrame:
    """One row a shot, with `xg` from a model that did not train on its match. Null without a location."""
    from scoutline.models.xg.adapting import adapted_xg
    from scoutline.models.xg.model import PENALTY, XgModel
    from scoutline.models.xg.outcomes import with_moves
    from scoutline.models.xg.shipped import ShippedModel
    from scoutline.models.xg.training import TrainedModel

    shots, shipped, saved = shot_table(data), ShippedModel(data.source), trained_model(data)
    if saved:
        xg = TrainedModel(XgModel.from_arrays(arrays_from_bytes(saved)), shipped).predict(shots)
    else:
        xg = adapted_xg(shipped, shots) if is_adapted(data) else shipped.predict(shots)
    return with_moves(shots).with_columns(xg=xg, penalty=PENALTY).select(_SCORED)


def is_adapted(data: Stored) -> bool:
    """Whether the shipped model is adapted to this dataset's shots."""
    return bool(_adapting(data)["adapted"])


@derived.arrays(reads=())
def _adapting(data: Stored) -> Arrays:
    from scoutline.models.xg.adapting import can_adapt
    from scoutline.models.xg.shipped import ShippedModel

    return {"adapted": np.array(can_adapt(ShippedModel(data.source), shot_table(data)))}


def with_xg(data: Stored, profiles: pl.DataFrame) -> pl.DataFrame:
    """Add `xg`, `npxg` and `xag`. Season tables keep their provider's own."""
    if data.lacks("shots"):
        return profiles
    totals = _totals(data)
    added = totals.columns[2:]
    joined = profiles.drop(added, strict=False).join(
        totals, ["player_id", "season"], "left", maintain_order="left"
    )
    return joined.with_columns(pl.col(added).fill_null(0))


@derived.frame(reads=[XG_MODEL])
def _totals(data: Stored) -> pl.DataFrame:
    from scoutline.models.xg.finishing import player_totals

    shots = scored_shots(data)
    totals = player_totals(shots, ["player_id", "season"])
    names_passers = data.kind == "events" or shots["assist_player_id"].is_not_null().any()
    return totals if names_passers else totals.drop("xag")
