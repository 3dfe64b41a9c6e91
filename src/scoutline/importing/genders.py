"""The gender of tables that do not show their own. Beside women's football they are never taken for men's."""

import polars as pl

from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.domain.text import listed
from scoutline.importing.rows_in_use import TABLE, squeezed
from scoutline.readers.tables.labels import PlayerTable
from scoutline.store.datasets import Draft

_SAME_PLAYERS = 0.3


def settle_genders(draft: Draft, tables: list[PlayerTable], given: str | None) -> None:
    """`given` is the user's word. It covers all the tables, unless they show both genders."""
    unclear = [table for table in tables if table.gender_is_unclear]
    shown = {g for table in tables if not table.gender_is_unclear for g in table.rows["gender"].unique()}
    if given:
        for table in unclear if len(shown) > 1 else tables:
            _set(table, given, is_assumed=False)
        return
    held = draft.table(TABLE) if unclear and draft.manifest.imports else None
    if held is not None:
        unclear = [table for table in unclear if not _follows_its_players(table, held)]
        shown = shown or set(held["gender"].unique())
    if shown == {"women"}:
        for table in unclear:
            _set(table, "women", is_assumed=True)
    elif "women" in shown and unclear:
        text = (
            "{files}: nothing shows whether this is men's or women's football, and other files have both. "
            "Say which with {option:gender}, or put 'men' or 'women' in the file's name."
        )
        names = listed([table.label.rpartition("/")[2] for table in unclear], 5)
        raise InputError(Notice("unclear_gender", text, field="gender", files=names))


def _follows_its_players(table: PlayerTable, held: pl.DataFrame) -> bool:
    """An update, or a next season, has the gender of the rows that the dataset holds for its players."""
    teams = held.filter(pl.col("team").is_in(table.rows["team"].drop_nulls().implode()))
    own = table.rows.select("team", player=squeezed("player"))
    known = teams.join(own, on=["player", "team"], how="semi")
    if known.height < _SAME_PLAYERS * table.rows.height:
        return False
    if (gender := known["gender"].mode().min()) == "women":
        _set(table, str(gender), is_assumed=known["gender_assumed"].all())
    return True


def _set(table: PlayerTable, gender: str, *, is_assumed: bool) -> None:
    table.rows = table.rows.with_columns(gender=pl.lit(gender), gender_assumed=is_assumed)
