"""Wyscout's events, from JSON to columns of its own numbers. Most of an import's time is spent here."""

from functools import lru_cache
from typing import Annotated

import msgspec
import polars as pl

from scoutline.domain.errors import InputError
from scoutline.readers import json_files
from scoutline.readers.plan import Id, Seconds
from scoutline.readers.sources import Source
from scoutline.readers.wyscout.events import BIT_OF_TAG, OFFSIDE, PERIODS

WHAT = "a Wyscout events file"
_OFFSIDE_EVENT = 6
_Code = Annotated[int, msgspec.Meta(ge=0, le=9999)]


class _Tag(msgspec.Struct):
    id: int


class _Point(msgspec.Struct, gc=False):
    x: float | None = None
    y: float | None = None


class Event(msgspec.Struct, rename="camel", gc=False):
    id: Id
    match_id: Id
    team_id: Id
    player_id: Id
    match_period: str
    event_sec: Seconds
    event_id: _Code
    sub_event_id: _Code | str | None  # An offside has "".
    tags: msgspec.Raw = msgspec.Raw(b"[]")  # Few sets of tags occur, so each is decoded once.
    positions: tuple[_Point, ...] = ()


_NOWHERE = _Point()


def read(source: Source, start: int = 0, stop: int | None = None) -> pl.DataFrame:
    pieces = json_files.decode_in_pieces(source, list[Event], WHAT, "matchId", start, stop)
    return pl.concat([of([], source), *(of(events, source) for events in pieces)], rechunk=True)


def of(events: list[Event], source: Source) -> pl.DataFrame:
    try:
        tags = [_bits(bytes(event.tags)) for event in events]
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{source.label}: this is not {WHAT}: in an event's tags, {error}.") from error
    positions = [event.positions for event in events]
    starts = [points[0] if points else _NOWHERE for points in positions]
    ends = [points[1] if len(points) > 1 else _NOWHERE for points in positions]
    codes = [OFFSIDE if event.event_id == _OFFSIDE_EVENT else event.sub_event_id for event in events]
    return pl.DataFrame(
        [
            pl.Series("id", [event.id for event in events], pl.Int64),
            pl.Series("match_number", [event.match_id for event in events], pl.Int64),
            pl.Series("team_id", [event.team_id for event in events], pl.Int64),
            pl.Series("player", [event.player_id for event in events], pl.Int64),
            pl.Series("period", [PERIODS.get(event.match_period, 0) for event in events], pl.Int8),
            pl.Series("second", [event.event_sec for event in events], pl.Float32),
            pl.Series("code", [code if type(code) is int else _number(code) for code in codes], pl.Int32),
            pl.Series("tags", tags, pl.Int32),
            pl.Series("x", [point.x for point in starts], pl.Float32),
            pl.Series("y", [point.y for point in starts], pl.Float32),
            pl.Series("end_x", [point.x for point in ends], pl.Float32),
            pl.Series("end_y", [point.y for point in ends], pl.Float32),
        ]
    )


def _number(code: object) -> int:
    return int(code) if isinstance(code, str) and code.isdecimal() and len(code) < 5 else 0


@lru_cache(maxsize=1 << 14)
def _bits(tags: bytes) -> int:
    decoded = msgspec.json.decode(tags, type=list[_Tag] | None, strict=False) or []
    return sum({BIT_OF_TAG.get(tag.id, 0) for tag in decoded})
