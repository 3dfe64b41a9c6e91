"""The parts of a StatsBomb event that we read. Whatever is not declared is skipped without being built."""

import math
from typing import Annotated

import msgspec

WHAT = "a StatsBomb events file"
Id = Annotated[int, msgspec.Meta(ge=-(2**31), lt=2**31)]


class Code(msgspec.Struct, gc=False, frozen=True):
    id: Id


class Named(msgspec.Struct, gc=False, frozen=True):
    id: Id
    name: str = ""


class Point(msgspec.Struct, gc=False, frozen=True, array_like=True):
    """A third number, the height, is skipped."""

    x: float = math.nan
    y: float = math.nan


NONE, NOWHERE = Code(0), Point()


class Bystander(msgspec.Struct, gc=False):
    location: Point
    teammate: bool
    position: Code = NONE


class Detail(msgspec.Struct, gc=False, frozen=True):
    """The object named after the event's type. One shape serves them all."""

    type: Code = NONE
    outcome: Code = NONE
    body_part: Code = NONE
    height: Code = NONE
    technique: Code = NONE
    card: Code = NONE
    recipient: Code = NONE
    replacement: Named | None = None
    end_location: Point | None = None
    statsbomb_xg: float | None = None
    freeze_frame: tuple[Bystander, ...] = ()
    aerial_won: bool = False
    cross: bool = False
    cut_back: bool = False
    through_ball: bool = False
    goal_assist: bool = False
    shot_assist: bool = False
    first_time: bool = False
    recovery_failure: bool = False
    offensive: bool = False
    permanent: bool = False


class Slot(msgspec.Struct, gc=False):
    player: Named
    position: Code


class Tactics(msgspec.Struct, gc=False):
    lineup: list[Slot]


class Event(msgspec.Struct, gc=False):
    id: str
    index: Id
    period: int
    timestamp: str
    type: Code
    team: Named
    play_pattern: Code = NONE
    player: Code | None = None
    position: Code = NONE
    location: Point | None = None
    under_pressure: bool = False
    tactics: Tactics | None = None
    pass_: Detail | None = msgspec.field(name="pass", default=None)
    fifty_fifty: Detail | None = msgspec.field(name="50_50", default=None)
    carry: Detail | None = None
    shot: Detail | None = None
    duel: Detail | None = None
    dribble: Detail | None = None
    clearance: Detail | None = None
    interception: Detail | None = None
    ball_recovery: Detail | None = None
    block: Detail | None = None
    miscontrol: Detail | None = None
    foul_committed: Detail | None = None
    bad_behaviour: Detail | None = None
    goalkeeper: Detail | None = None
    substitution: Detail | None = None
    player_off: Detail | None = None
