"""Finished matches as the typed tables."""

import numpy as np
import polars as pl

from scoutline.domain import schema
from scoutline.simulation.state import CODES, Matches

PROVIDER = "simulated"


def player_id(number: pl.Expr) -> pl.Expr:
    """Null for -1, which is nobody."""
    return pl.when(number >= 0).then(pl.format(f"{PROVIDER}:{{}}", number + 1))


def _named(number: str, names: pl.Series) -> pl.Expr:
    return pl.lit(names).gather(pl.when(pl.col(number) >= 0).then(number))


def events_table(game: Matches, match_ids: pl.Series, team_names: pl.Series) -> pl.DataFrame:
    used = game.log["match"] >= 0
    log = pl.DataFrame({name: values[used] for name, values in game.log.items()}, nan_to_null=True)
    half_time = _named("match", pl.Series(game.half_time))
    events = log.with_columns(
        *(
            _named(name, pl.Series(list(CODES[name]), dtype=schema.EVENTS[name])).alias(name)
            for name in CODES
        ),
        match_id=_named("match", match_ids),
        index=pl.int_range(pl.len()).over("match"),
        second=pl.col("clock") - half_time * (pl.col("period") - 1),
        team=_named("team", team_names),
        player_id=player_id(pl.col("player")),
        recipient_id=player_id(pl.col("recipient")),
        success=pl.when(pl.col("success") >= 0).then(pl.col("success") == 1),
    )
    return schema.conform(events, schema.EVENTS)


def appearances_table(
    game: Matches, match_ids: pl.Series, team_names: pl.Series, positions: pl.Series
) -> pl.DataFrame:
    match, side, _ = np.indices(game.lineup.shape)
    # On the events' clock, which has single precision.
    replaced_at = game.replaced_at.astype(np.float32)
    slot_ends = np.minimum(game.sent_off_at, game.clock[match]).astype(np.float32)
    spells = [
        (game.starters, True, np.zeros_like(slot_ends), np.minimum(replaced_at, slot_ends)),
        (game.bench, False, replaced_at, slot_ends),
    ]
    rows = pl.concat(
        pl.DataFrame(
            {
                "match": match.ravel(),
                "team": game.teams[match, side].ravel(),
                "player": players.ravel(),
                "started": started,
                "clock_on": on.ravel().astype(float),
                "clock_off": off.ravel().astype(float),
            }
        )
        for players, started, on, off in spells
    )
    played = rows.filter(pl.col("clock_on").is_finite()).sort("match", "team", maintain_order=True)
    named = played.with_columns(
        match_id=_named("match", match_ids),
        player_id=player_id(pl.col("player")),
        team=_named("team", team_names),
        position=_named("player", positions),
        minutes=(pl.col("clock_off") - pl.col("clock_on")) / 60,
    )
    return schema.conform(named, schema.APPEARANCES)
