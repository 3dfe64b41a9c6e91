"""Who a record is about."""

from datetime import date

import msgspec


class Person(msgspec.Struct, omit_defaults=True):
    """A player as he stood in one season: enough to know him again when the data gives him another id."""

    player_id: str
    player: str
    season: str | None = None
    team: str | None = None
    position: str | None = None
    age: int | None = None
    full_name: str | None = None
    birth_date: date | None = None
    birth_year: int | None = None
    nation: str | None = None
    height: float | None = None
    gender: str | None = None
