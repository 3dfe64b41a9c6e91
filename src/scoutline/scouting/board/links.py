"""Saying who a typed name is in a dataset, and taking that back."""

import polars as pl

from scoutline.data.recognising import person_of
from scoutline.domain.errors import InputError, NotFoundError
from scoutline.domain.text import listed
from scoutline.scouting.answer import Answer
from scoutline.scouting.board import actions, facts
from scoutline.scouting.department.acting import Department
from scoutline.scouting.department.players import PlayerIndex, fitting, handle
from scoutline.scouting.reports.dossiers import target_of
from scoutline.store.department import Identity, Player, Target
from scoutline.store.records import Records


def link(department: Department, asked: actions.LinkPlayer) -> Answer:
    index, data = PlayerIndex.of(department), department.view(asked.dataset)
    player, person = _meant(department, index, asked.player), person_of(data.find(asked.to))
    [who] = index.in_dataset(data, [person])
    seen = facts.facts_of(facts.today([who])[0])
    # A link corrects a mistake too. Then what he was taken for in other datasets is wrong as well.
    is_another = any(
        i.dataset == data.name and i.person.player_id != person.player_id for i in player.identities
    )
    kept = [each for each in player.identities if each.dataset != data.name and not is_another]
    with department.change(asked) as records:
        own, other = target_of(records, [player.id]), target_of(records, set(who.records) - {player.id})
        if own and other and not (own.removed or other.removed):
            raise InputError(f"{who.name} is on the board already. Remove one of the two, then link.")
        records.update(player, identities=(Identity(data.name, person), *kept), linked=True)
        if own:
            records.set(own, seen=seen, position=own.position or person.position)
    return Answer(
        f"Linked {player.name} to {who.name} in dataset '{data.name}'.", pl.DataFrame([who.columns])
    )


def unlink(department: Department, asked: actions.UnlinkPlayer) -> Answer:
    player = _meant(department, PlayerIndex.of(department), asked.player)
    with department.change(asked) as records:
        records.update(player, identities=(), linked=False)
        for target in records.all(Target, player.id):
            records.set(target, seen=None)
    row = {"player_id": handle(player.id), "player": player.name, "team": player.team, "dataset": None}
    return Answer(f"{player.name} is now in no dataset.", pl.DataFrame([row]))


def _meant(department: Department, index: PlayerIndex, typed: str) -> Player:
    """By the name that he was written under, or else by his name in the data. A target comes first."""
    found = fitting(typed, {r: ([handle(r)], [player.name]) for r, player in index.players.items()}, None)
    if not found:
        people = index.located(index.players).items()
        found = fitting(typed, {r: ([who.columns["player_id"]], [who.name]) for r, who in people}, None)
    targets = [
        t.player for t in Records(department.folder).all(Target) if t.player in found and not t.removed
    ]
    players = [index.players[record] for record in targets or found]
    if len(players) > 1:
        names = listed([f"{p.name} of {p.team or 'no club'} ({handle(p.id)})" for p in players])
        raise InputError(f"'{typed}' fits several: {names}. Give one of these ids.")
    if not players:
        raise NotFoundError(f"'{typed}' is not on the board, and has no report.")
    return players[0]
