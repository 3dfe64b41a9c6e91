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


class _Point(msgspec.Struct, gc=False, frozen=True):
    x: float | None = None
    y: float | None = None


class _Ends(msgspec.Struct, gc=False, frozen=True, array_like=True):
    """A list of two points, or of fewer."""

    start: _Point = _Point()
    end: _Point = _Point()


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
    positions: _Ends = _Ends()


def read(source: Source, start: int = 0, stop: int | None = None) -> pl.DataFrame:
    pieces = json_files.decode_in_pieces(source, list[Event], WHAT, "matchId", start, stop)
    return pl.concat([of([], source), *(of(events, source) for events in pieces)], rechunk=True)


def of(events: list[Event], source: Source) -> pl.DataFrame:
    try:
        # JSON holds no zero byte, and one split is much quicker than a conversion for each event.
        tags = list(map(_bits, b"\0".join([event.tags for event in events]).split(b"\0"))) if events else []
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{source.label}: this is not {WHAT}: in an event's tags, {error}.") from error
    starts, ends = [event.positions.start for event in events], [event.positions.end for event in events]
    codes = [code if type(code := event.sub_event_id) is int else _number(event) for event in events]
    return pl.DataFrame(
        [
            pl.Series("id", [event.id for event in events], pl.Int64),
            pl.Series("match_number", [event.match_id for event in events], pl.Int64),
            pl.Series("team_id", [event.team_id for event in events], pl.Int64),
            pl.Series("player", [event.player_id for event in events], pl.Int64),
            pl.Series("period", [PERIODS.get(event.match_period, 0) for event in events], pl.Int8),
            pl.Series("second", [event.event_sec for event in events], pl.Float32),
            pl.Series("code", codes, pl.Int32),
            pl.Series("tags", tags, pl.Int32),
            pl.Series("x", [point.x for point in starts], pl.Float32),
            pl.Series("y", [point.y for point in starts], pl.Float32),
            pl.Series("end_x", [point.x for point in ends], pl.Float32),
            pl.Series("end_y", [point.y for point in ends], pl.Float32),
        ]
    )


def _number(event: Event) -> int:
    if event.event_id == _OFFSIDE_EVENT:
        return OFFSIDE
    code = event.sub_event_id
    return int(code) if isinstance(code, str) and code.isdecimal() and len(code) < 5 else 0


@lru_cache(maxsize=1 << 14)
def _bits(tags: bytes) -> int:
    decoded = msgspec.json.decode(tags, type=list[_Tag] | None, strict=False) or []
    return sum({BIT_OF_TAG.get(tag.id, 0) for tag in decoded})
