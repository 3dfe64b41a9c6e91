"""Wyscout's events, from JSON to columns of its own numbers. Most of an import's time is spent here."""

import math
import struct
from typing import Annotated

import msgspec
import polars as pl

from scoutline.domain.errors import InputError
from scoutline.readers import json_files
from scoutline.readers.packing import Record
from scoutline.readers.plan import Id, Seconds
from scoutline.readers.sources import Source
from scoutline.readers.wyscout.events import BIT_OF_TAG, OFFSIDE, PERIODS

WHAT = "a Wyscout events file"
_OFFSIDE_EVENT = 6
_Code = Annotated[int, msgspec.Meta(ge=0, le=9999)]


class _Tag(msgspec.Struct):
    id: int


class _Point(msgspec.Struct, gc=False, frozen=True):
    x: float | None = math.nan
    y: float | None = math.nan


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
    tags: msgspec.Raw = msgspec.Raw(b"[]")
    positions: _Ends = _Ends()


_RECORD = Record(
    **dict.fromkeys(["id", "match_number", "team_id", "player"], "q"),
    period="b",
    code="i",
    tags="i",
    **dict.fromkeys(["second", "x", "y", "end_x", "end_y"], "d"),
)


def read(source: Source, start: int = 0, stop: int | None = None) -> pl.DataFrame:
    pieces, tags = (
        json_files.decode_in_pieces(source, list[Event], WHAT, "matchId", start, stop),
        _Tags(source),
    )
    return _frame(b"".join(_packed(events, tags) for events in pieces))


def of(events: list[Event], source: Source) -> pl.DataFrame:
    return _frame(_packed(events, _Tags(source)))


def _frame(packed: bytes) -> pl.DataFrame:
    return _RECORD.frame(packed).cast({pl.Float64: pl.Float32})


def _packed(events: list[Event], tags: "_Tags") -> bytes:
    pack, period = _RECORD.pack, PERIODS.get
    # JSON holds no zero byte, and one split is much quicker than a conversion for each event.
    texts = b"\0".join([event.tags for event in events]).split(b"\0")
    try:
        return b"".join(
            [
                pack(
                    e.id,
                    e.match_id,
                    e.team_id,
                    e.player_id,
                    period(e.match_period, 0),
                    e.sub_event_id if type(e.sub_event_id) is int else _number(e),
                    tags[text],
                    e.event_sec,
                    e.positions.start.x,
                    e.positions.start.y,
                    e.positions.end.x,
                    e.positions.end.y,
                )
                for e, text in zip(events, texts, strict=False)
            ]
        )
    except struct.error:
        for event in events:
            event.positions = _Ends(*map(_without_nulls, (event.positions.start, event.positions.end)))
        return _packed(events, tags)


def _without_nulls(point: _Point) -> _Point:
    return _Point(*(math.nan if value is None else value for value in (point.x, point.y)))


def _number(event: Event) -> int:
    if event.event_id == _OFFSIDE_EVENT:
        return OFFSIDE
    code = event.sub_event_id
    return int(code) if isinstance(code, str) and code.isdecimal() and len(code) < 5 else 0


class _Tags(dict[bytes, int]):
    """The bits of each list of tags. Few different lists occur, so each is decoded once."""

    def __init__(self, source: Source) -> None:
        self.label = source.label

    def __missing__(self, text: bytes) -> int:
        try:
            tags = msgspec.json.decode(text, type=list[_Tag] | None, strict=False) or []
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise InputError(f"{self.label}: this is not {WHAT}: in an event's tags, {error}.") from error
        self[text] = sum({BIT_OF_TAG.get(tag.id, 0) for tag in tags})
        return self[text]
