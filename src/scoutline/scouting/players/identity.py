"""Who is who in a dataset of tables, and the user's last word on it."""

import polars as pl

from scoutline.data.view import View
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.notices import Notice
from scoutline.domain.text import fold, listed
from scoutline.importing.summary import ImportSummary
from scoutline.importing.tables_build import rebuild
from scoutline.scouting.answer import Answer
from scoutline.scouting.players.questions import Confirm, Identity, Merge, ResetIdentities, Split
from scoutline.store import files

_SHOWN = ("player_id", "player", "season", "team", "positions", "birth_year", "matches", "minutes", "doubt")


def identity(data: View, asked: Identity) -> Answer:
    player, merged = asked.player, asked.merged
    stints = _stints(data)
    if player:
        ids = data.names.search(player)["player_id"].to_list() or [_id(data, player)]
        return _answer(data, f"The rows behind '{player}'", pl.col("player_id").is_in(ids))
    if merged:
        return _answer(data, "Seasons at several clubs", pl.len().over("player_id", "season") > 1)
    doubted = stints.drop_nulls("doubt")["player_id"].to_list()
    return _answer(
        data, "People in doubt" if doubted else "Nobody is in doubt", pl.col("player_id").is_in(doubted)
    )


def merge(data: View, asked: Merge) -> Answer:
    one, other = asked.one, asked.other
    ids = {_id(data, one), _id(data, other)}
    if len(ids) == 1:
        raise InputError(f"'{one}' and '{other}' are one person already: {ids.pop()}.")
    return _pin(data, "Merged", _stints(data).filter(pl.col("player_id").is_in(list(ids))))


def split(data: View, asked: Split) -> Answer:
    player, team, season = asked.player, asked.team, asked.season
    stints = _stints(data).filter(player_id=_id(data, player))
    season = season and data.season(season)
    chosen = pl.Series(
        (not team or fold(team) in fold(club or "")) and season in (None, played)
        for club, played in stints["team", "season"].rows()
    )
    if chosen.all() or not chosen.any():
        rows = listed([f"{club} {played}" for club, played in stints["team", "season"].rows()], 20)
        words = "{option:team} and {option:season} have to pick some of his rows and not all. He has {rows}."
        raise InputError(Notice("option", words, rows=rows))
    return _pin(data, "Split", stints.filter(chosen), stints.filter(~chosen))


def confirm(data: View, asked: Confirm) -> Answer:
    stints = _stints(data)
    return _pin(data, "Confirmed", *(stints.filter(player_id=_id(data, player)) for player in asked.player))


def doubts(data: View, player: str = "") -> list[pl.DataFrame]:
    """The rows of the people in doubt, or of one name: namesakes together, those with most minutes first."""
    rows = identity(data, Identity(player=player or None)).rows
    names = pl.Series([fold(name) for name in rows["player"]], dtype=pl.String)
    rows = rows.with_columns(name=names).with_columns(pl.col("name").min().over("player_id"))
    if player:
        return [rows.sort("player_id", "season")] if rows.height else []
    by_weight = rows.sort(-pl.col("minutes").sum().over("name"), "name", "player_id", "season")
    return by_weight.partition_by("name", maintain_order=True)


def reset(data: View, _: ResetIdentities) -> Answer:
    _stints(data)
    with data.change("forgetting your merges and splits") as draft:
        draft.manifest.facts.pop("pins", None)
        rebuild(draft, ImportSummary(draft.name), set())
    return identity(data.reopened(), Identity())


def _pin(data: View, title: str, *people: pl.DataFrame) -> Answer:
    with data.change("a merge or split of players") as draft:
        pins = draft.manifest.facts.setdefault("pins", {})
        for person in people:
            pins |= dict.fromkeys(person["key"], "user-" + files.digest(*map(str.encode, person["key"])))
        rebuild(draft, ImportSummary(draft.name), set())
    keys = [key for person in people for key in person["key"]]
    return _answer(data.reopened(), title, pl.col("key").is_in(keys))


def _id(data: View, player: str) -> str:
    return str(data.find(player)["player_id"])


def _stints(data: View) -> pl.DataFrame:
    stints = data.table("stints")
    if stints is None:
        raise UnsupportedError(
            f"In dataset '{data.name}' the provider's ids say who is who. "
            "Only people from player tables can be merged or split."
        )
    return stints


def _answer(data: View, title: str, wanted: pl.Expr) -> Answer:
    rows = _stints(data).filter(wanted).drop("key", "merged").sort("player", "player_id", "season", "team")
    hint = Notice("how_to", "Overrule with {command:identity merge} or {command:identity split}.")
    return Answer(title, rows, (hint,) if rows.height else (), _SHOWN)
