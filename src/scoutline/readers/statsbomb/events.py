"""StatsBomb's events as ours. Their numbers for types, outcomes and the like are named where used."""

import math

import numpy as np
import polars as pl

from scoutline.domain import schema
from scoutline.domain.errors import InputError
from scoutline.domain.pitch import YARD
from scoutline.readers import assembly
from scoutline.readers.assembly import coded
from scoutline.readers.packing import Record
from scoutline.readers.statsbomb.shapes import NONE, NOWHERE, Bystander, Detail, Event, Point

_PASS, _SHOT, _CARRY, _DUEL, _FIFTY_FIFTY = 30, 16, 43, 4, 33
_DRIBBLE, _DRIBBLED_PAST, _DISPOSSESSED = 14, 39, 3
_RECOVERY, _BLOCK, _INTERCEPTION, _MISCONTROL = 2, 6, 10, 38
_OWN_GOAL, _KEEPER, _FOUL, _FOUL_WON = 20, 23, 22, 21
_AERIAL_WON = -1  # Ours: StatsBomb marks a won header on the action that follows from it.
_AERIAL_LOST, _TACKLE, _FROM_COUNTER, _GOALKEEPER = 10, 11, 6, 1

_TYPES = {
    _PASS: "pass",
    _SHOT: "shot",
    _CARRY: "carry",
    _FOUL: "foul",
    9: "clearance",
    17: "pressure",
    24: "card",
    8: "offside",
    **dict.fromkeys([_DUEL, _DRIBBLE, _DRIBBLED_PAST, _DISPOSSESSED, _FIFTY_FIFTY, _AERIAL_WON], "duel"),
    **dict.fromkeys([_RECOVERY, _BLOCK, _INTERCEPTION, _MISCONTROL, _OWN_GOAL], "touch"),
}
_SAVED, _BEATEN = [29, 33, 109, 114], [26, 28]
_KEEPER_ACTIONS = {25: "claim", 30: "punch", 27: "sweep", 34: "sweep"}
_DUELS = {
    _DRIBBLE: "attacking",
    _DISPOSSESSED: "attacking",
    _DRIBBLED_PAST: "defending",
    _DUEL: "defending",
    _FIFTY_FIFTY: "loose",
    _AERIAL_WON: "aerial",
}
_TECHNIQUES = {95: "volley", 91: "half_volley", 92: "lob", 89: "acrobatic", 90: "acrobatic", 94: "acrobatic"}
_FOULS = {24: "handball", 22: "simulation", 19: "time_wasting"}
_SET_PIECES = {61: "corner", 62: "free_kick", 63: "goal_kick", 65: "kick_off", 67: "throw_in", 88: "penalty"}
_BODY_PARTS = {38: "left_foot", 40: "right_foot", 37: "head", 70: "other", 69: "other"}
_CARDS = {7: "yellow", 6: "second_yellow", 5: "red", 65: "yellow", 66: "second_yellow", 67: "red"}
_HEAD, _KEEPER_ARM, _HIGH, _THROUGH_BALL = 37, 69, 3, 108
_FIRST_TIME_INTERCEPTION, _FIRST_TIME_RECOVERY = 64, 66
_GOAL, _BLOCKED, _ON_TARGET, _PASS_OFFSIDE = 97, 96, [97, 100, 116], 76
_WON = [3, 4, 8, 15, 16, 17]
_LAUNCH_YARDS = 40

# Their pitch is 120 by 80 with the markings in yards, so it is stretched line by line onto ours.
_X = ([0, 6, 12, 18, 60, 102, 108, 114, 120], [0, 5.5, 11, 16.5, 52.5, 88.5, 94, 99.5, 105])
_Y = ([0, 18, 30, 36, 44, 50, 62, 80], [68, 54.16, 43.16, 37.66, 30.34, 24.84, 13.84, 0])

_BALL_RECEIPT = 42
_LONGEST_PERIOD_SECONDS = 6 * 3600
_NO_DETAIL = Detail()
_WANTED = [*_TYPES, _KEEPER, _FOUL_WON]
_RECORD = Record(
    **dict.fromkeys(["index", "period", "code", "pattern", "player", "position", "recipient"], "i"),
    **dict.fromkeys(["kind", "outcome", "body", "height", "technique", "card"], "i"),
    **dict.fromkeys(["under_pressure", "aerial_won", "cross", "cut_back", "through_ball", "assist"], "?"),
    **dict.fromkeys(["key_pass", "first_time", "recovery_failure", "offensive"], "?"),
    **dict.fromkeys(["provider_xg", "x", "y", "end_x", "end_y"], "d"),
)


def each_once(events: list[Event]) -> list[Event]:
    """Without the shoot-out, and without ball receipts, which repeat what the passes say."""
    kept = {e.id: e for e in events if e.type.id != _BALL_RECEIPT and 0 < e.period <= assembly.LAST_PERIOD}
    return list(kept.values())


def seconds_of(timestamps: pl.Series) -> pl.Series:
    """Since the period began, from `00:12:03.250`. Null for anything else."""
    parts = timestamps.str.split_exact(":", 2).struct.unnest().cast(pl.Float64, strict=False)
    hours, minutes, seconds = parts.get_columns()
    total = (hours * 3600 + minutes * 60 + seconds).alias("second")
    return total.set(~((total >= 0) & (total < _LONGEST_PERIOD_SECONDS)).fill_null(False), None)


class Rows:
    """Gathers the events of one match after another, and translates them together."""

    def __init__(self) -> None:
        self._matches: list[tuple[str, str, int]] = []  # The id, the file and the number of events.
        self._records: list[bytes] = []
        self._texts: list[pl.DataFrame] = []
        self._bystanders: list[tuple[int, Bystander]] = []
        self._count = 0

    def add(self, match_id: str, events: list[Event], label: str) -> None:
        # Packed at once, so that the next match reuses this one's memory.
        self._matches.append((match_id, label, len(events)))
        self._records.append(_packed(events))
        texts = {"time": [e.timestamp for e in events], "team": [e.team.name for e in events]}
        self._texts.append(pl.DataFrame([pl.Series(name, cells, pl.String) for name, cells in texts.items()]))
        shots = [(row, e.shot) for row, e in enumerate(events, self._count) if e.shot]
        self._bystanders += [(row, man) for row, shot in shots for man in shot.freeze_frame]
        self._count += len(events)

    def in_order(self) -> pl.DataFrame:
        """StatsBomb's own numbers for every event, by match, period and time."""
        ids, labels, sizes = zip(*self._matches, strict=True)
        match, texts = np.repeat(np.arange(len(ids)), sizes), pl.concat(self._texts, rechunk=True)
        if (seconds := seconds_of(texts["time"])).has_nulls():
            row = seconds.is_null().arg_true()[0]
            raise InputError(f"{labels[match[row]]}: an event has the time '{texts['time'][row]}'.")
        raw = _RECORD.frame(b"".join(self._records)).with_row_index("arrival")
        raw = raw.hstack([seconds, texts["team"], pl.Series("match_id", ids).gather(match)])
        time = (match * 8 + raw["period"].to_numpy()) * _LONGEST_PERIOD_SECONDS + seconds.to_numpy()
        return raw[np.lexsort([raw["index"].to_numpy(), time])]

    def translated(self, raw: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The events and the freeze frames, from the rows `in_order`."""
        raw = _in_metres(raw.filter(pl.col("code").is_in(_WANTED))).with_row_index("row")
        events = assembly.numbered(_translated(_with_implied_events(raw)))
        shots = events.select("arrival", "match_id", "index", "type").filter(pl.col("type") == "shot")
        return events, shots.join(_freeze_frames(self._bystanders), on="arrival", maintain_order="left_right")


def _packed(events: list[Event]) -> bytes:
    pack, records = _RECORD.pack, []
    for e in events:
        d = (
            (e.pass_ or e.carry or e.shot or e.duel or e.dribble or e.clearance or e.miscontrol)
            or (e.interception or e.ball_recovery or e.block or e.fifty_fifty or e.goalkeeper)
            or (e.foul_committed or e.bad_behaviour or _NO_DETAIL)
        )
        start, end, xg = e.location or NOWHERE, d.end_location or NOWHERE, d.statsbomb_xg
        records.append(
            pack(
                e.index, e.period, e.type.id, e.play_pattern.id, (e.player or NONE).id, e.position.id,
                d.recipient.id, d.type.id, d.outcome.id, d.body_part.id, d.height.id, d.technique.id,
                d.card.id, e.under_pressure, d.aerial_won, d.cross, d.cut_back, d.through_ball,
                d.goal_assist, d.shot_assist, d.first_time, d.recovery_failure, d.offensive,
                math.nan if xg is None else xg, start.x, start.y, end.x, end.y,
            )
        )  # fmt: skip
    return b"".join(records)


def _coordinates(points: list[Point], prefix: str = "") -> list[pl.Series]:
    return [
        pl.Series(prefix + "x", [point.x for point in points], pl.Float64),
        pl.Series(prefix + "y", [point.y for point in points], pl.Float64),
    ]


def _in_metres(frame: pl.DataFrame) -> pl.DataFrame:
    lines = {"x": _X, "y": _Y, "end_x": _X, "end_y": _Y}
    return frame.with_columns(
        pl.Series(name, np.interp(frame[name].to_numpy(), *lines[name]), nan_to_null=True)
        for name in lines
        if name in frame
    )


def _with_implied_events(raw: pl.DataFrame) -> pl.DataFrame:
    """A won header and an offside are only marks on a pass. They become events before and after it."""
    basics = ["row", "match_id", "team", "period", "second", "pattern"]
    headers = raw.filter("aerial_won").select(*basics, "player", "x", "y", code=pl.lit(_AERIAL_WON, pl.Int32))
    offsides = raw.filter(code=_PASS, outcome=_PASS_OFFSIDE).select(
        *basics, player="recipient", x="end_x", y="end_y", code=pl.lit(8, pl.Int32)
    )
    both = pl.concat([headers, raw, offsides], how="diagonal", rechunk=True)
    return both[np.argsort(both["row"].to_numpy(), kind="stable")]


def _player_id(number: pl.Expr) -> pl.Expr:
    return pl.when(number != 0).then("statsbomb:" + number.cast(pl.String))


def _translated(raw: pl.DataFrame) -> pl.DataFrame:
    code, kind, outcome, body = pl.col("code"), pl.col("kind"), pl.col("outcome"), pl.col("body")
    is_pass, is_shot, is_keeper = code == _PASS, code == _SHOT, code == _KEEPER

    def named(name: str, dtype: pl.DataType = schema.SUBTYPE) -> pl.Expr:
        return pl.lit(name, dtype)

    length = ((pl.col("end_x") - pl.col("x")) ** 2 + (pl.col("end_y") - pl.col("y")) ** 2).sqrt()
    high = pl.col("height") == _HIGH
    through = pl.col("through_ball") | (pl.col("technique") == _THROUGH_BALL)
    set_piece = pl.when(is_pass | is_shot).then(coded(kind, _SET_PIECES, schema.SET_PIECE))
    into_box = (set_piece == "free_kick") & high & (pl.col("end_x") > 88.5)
    pass_kinds = [
        (pl.col("cross") | (set_piece == "corner") | into_box, "cross"),
        (body == _KEEPER_ARM, "hand"),
        (body == _HEAD, "head"),
        (through, "smart"),
        (high & (length > _LAUNCH_YARDS * YARD), "launch"),
        (high, "high"),
    ]
    subtype = pl.coalesce(
        pl.when(is_pass).then(
            pl.coalesce(*(pl.when(test).then(named(n)) for test, n in pass_kinds), named("simple"))
        ),
        pl.when(is_shot).then(coded(pl.col("technique"), _TECHNIQUES, schema.SUBTYPE)),
        pl.when(is_keeper).then(coded(kind, _KEEPER_ACTIONS, schema.SUBTYPE)),
        pl.when(code == _FOUL).then(coded(kind, _FOULS, schema.SUBTYPE)),
        pl.when((code == _DUEL) & (kind == _AERIAL_LOST)).then(named("aerial")),
        coded(code, _DUELS, schema.SUBTYPE),
    )
    event_type = pl.coalesce(
        coded(code, _TYPES, schema.EVENT_TYPE),
        pl.when(is_keeper & kind.is_in(_SAVED + _BEATEN)).then(named("save", schema.EVENT_TYPE)),
        pl.when(is_keeper & kind.is_in(list(_KEEPER_ACTIONS))).then(
            named("keeper_action", schema.EVENT_TYPE)
        ),
    )
    tackle = (code == _DUEL) & (kind == _TACKLE)
    is_duel = code.is_in(list(_DUELS))
    won = is_duel & (outcome.is_in(_WON) | (code == _AERIAL_WON)).fill_null(False)
    on_target = is_shot & outcome.is_in(_ON_TARGET)
    success = pl.coalesce(
        pl.when(is_pass).then(outcome == 0),
        pl.when(is_shot).then(on_target),
        pl.when(is_duel).then(won | tackle.fill_null(False)),
        pl.when(is_keeper).then(~kind.is_in(_BEATEN)),
        pl.when(code == _CARRY).then(True),
    )
    # The two sides of a foul are logged next to each other, in either order.
    fouled = pl.coalesce(
        pl.when(code.shift(step) == _FOUL_WON).then(pl.col("player").shift(step)) for step in (-1, 1)
    )
    recipient = pl.when(is_pass & (outcome == 0)).then("recipient").when(code == _FOUL).then(fouled)
    gathered = (code == _RECOVERY) & ~pl.col("recovery_failure")
    return raw.select(
        *["arrival", "match_id", "team", "second", "x", "y", "provider_xg"],
        *["under_pressure", "cut_back", "assist", "key_pass", "first_time"],
        pl.col("period").cast(pl.Int8),
        pl.when(is_pass | (code == _CARRY)).then(pl.col("end_x", "end_y")),
        player_id=_player_id(pl.col("player")),
        recipient_id=_player_id(recipient),
        type=event_type,
        subtype=subtype,
        set_piece=set_piece,
        body_part=coded(body, _BODY_PARTS, schema.BODY_PART),
        card=coded(pl.col("card"), _CARDS, schema.CARD),
        success=success,
        goal=is_shot & (outcome == _GOAL),
        # An own goal is logged for both sides. We keep the side that conceded it.
        own_goal=code == _OWN_GOAL,
        on_target=on_target,
        blocked=(is_shot & (outcome == _BLOCKED)) | (is_pass & (code.shift(-1) == _BLOCK)),
        block=(code == _BLOCK) & ~pl.col("offensive"),
        high=high,
        through_ball=through,
        counter_attack=pl.col("pattern") == _FROM_COUNTER,
        interception=(code == _INTERCEPTION) | (is_pass & (kind == _FIRST_TIME_INTERCEPTION)),
        recovery=gathered | (is_pass & (kind == _FIRST_TIME_RECOVERY)),
        won=won,
        take_on=code.is_in([_DRIBBLE, _DRIBBLED_PAST]),
        tackle=tackle,
        miscontrol=code == _MISCONTROL,
    ).drop_nulls("type")


def _freeze_frames(seen: list[tuple[int, Bystander]]) -> pl.DataFrame:
    columns = [
        pl.Series("arrival", [row for row, _ in seen], pl.UInt32),
        pl.Series("teammate", [man.teammate for _, man in seen], pl.Boolean),
        pl.Series("keeper", [man.position.id == _GOALKEEPER for _, man in seen], pl.Boolean),
    ]
    return _in_metres(pl.DataFrame([*columns, *_coordinates([man.location for _, man in seen])]))
