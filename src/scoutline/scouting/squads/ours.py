"""`club`: whose workspace this is."""

import polars as pl

from scoutline.data.clubs import find_club, our_club
from scoutline.data.view import View
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.scouting.answer import Answer
from scoutline.scouting.squads.questions import OurClub
from scoutline.store.records import Records

_SHOWN = ("club_id", "team", "competition", "season", "dataset")


def club(data: View, asked: OurClub) -> Answer:
    records = Records(data.store.workspace)
    if asked.team and asked.forget:
        raise InputError(Notice("option", "Name a club or give {option:forget}, but not both."))
    if asked.is_a_change:
        data.require_present()
        found = None if asked.forget else find_club(data, asked.team or "", "")
        records.set(
            "club", found and {fact: found[fact] for fact in ("club_id", "team", "country", "gender")}
        )
        records.set("dataset", found and data.name)
    ours, kept = our_club(data), records.setting("club")
    rows = pl.DataFrame([ours | {"dataset": data.name}] if ours else [], dict.fromkeys(_SHOWN, pl.String))
    if not kept:
        return Answer("Our club", rows, ("No club is set. Name one to set it.",))
    missing = [] if ours else [f"Our club, {kept['team']}, is not in dataset '{data.name}' under that name."]
    return Answer("Our club", rows, (*missing, f"The default dataset is '{records.setting('dataset')}'."))
