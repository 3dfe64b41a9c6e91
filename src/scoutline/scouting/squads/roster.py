"""A club's players, who of them stays, and the level to expect of anyone there."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from polars import col

from scoutline.data.ability import club_strengths
from scoutline.data.clubs import club_or_ours, our_club
from scoutline.data.money import estimates
from scoutline.data.names import spelt_as_in
from scoutline.data.projection import Destination, all_moving_to, outlook_of, prospects_of, seasons_of
from scoutline.data.today import players_now
from scoutline.data.view import View
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError, UnsupportedError
from scoutline.domain.notices import Notice
from scoutline.domain.positions import LINE, PEER_GROUP, SIDELESS
from scoutline.domain.seasons import season_order
from scoutline.domain.text import fold, listed
from scoutline.models.ability.qualities import REGULAR_SHARE
from scoutline.models.ability.scale import INTERVAL_WIDTH, POINTS, to_level
from scoutline.models.squads.formations import PLACES, misfits, usual_formation
from scoutline.models.squads.points import USUAL_MATCHES, Season
from scoutline.models.squads.side import STAND_IN_BELOW, Slots
from scoutline.scouting.reports.dossiers import OnTheBoard, on_the_board, unavailable
from scoutline.scouting.squads.questions import SquadOptions

LEAVING, LOAN_ENDS, SIGNING, SIGNED = "leaving", "loan ends", "signing", "signed"
CONTRACT_ENDS, CONTRACT_OVER, AWAY = "contract ends", "contract over", "played elsewhere"
_OF_HIS_SEASON = ["player", "position", "positions", "minutes", "minutes_share", "level", "foot"]
_OF_HIS_SEASON += ["nation", "passports", "potential", "level_score"]
_OF_OUR_PLAYERS = ("leaving", "staying", "sell", "may_sell")
_GRACE, _LONGEST_LOAN = timedelta(days=45), timedelta(days=550)
_FEWEST_PEERS, _FULL_SQUAD = 4, 16
_FOR_US = 0.25  # Of his minutes. A man who came in the winter and played has more.
_SEASON_MATCHES = (18, 50)


class Roster:
    def __init__(self, data: View, asked: SquadOptions) -> None:
        self.data, self._asked = data, asked
        self.club = club = club_or_ours(data, asked.team)
        self.name: str = club["team"]
        self.league = (
            asked.league and spelt_as_in(data.competitions["competition"], "league", [asked.league])[0]
        )
        self.place = Destination.of(data, club, self.league)
        self.is_here = col("club_id").eq_missing(club["club_id"])
        self.is_ours = (our_club(data, club["gender"]) or {}).get("club_id") == club["club_id"]
        self._now = players_now(data).filter(self.is_here)
        strengths = club_strengths(data).filter(club_id=club["club_id"], season=club["season"])
        if self._now.is_empty() or not strengths["score"].count():
            raise UnsupportedError(f"This dataset has no player with a level who is now at {self.name}.")
        self.signed = self._signed()
        self.everyone = self.people(
            players_now(data).filter(self.is_here | col("player_id").is_in(self.signed))
        )
        self.score = float(strengths.select(col("score").max()).item())
        self.slots = Slots(asked.formation or self._formation(), to_level(self.score) - STAND_IN_BELOW)

    def _signed(self) -> list[str]:
        """Our signings on the board, until the data has caught up: from then on it says where they are."""
        if self.data.hides_seasons or not self.is_ours:
            return []
        seen_here = {*self.data.spells.filter(self.is_here)["player_id"], *self._now["player_id"]}
        seen_here -= set(self._now.filter("borrowed")["player_id"])
        return [
            who for who, target in self.board.items() if target.outcome == "signed" and who not in seen_here
        ]

    @cached_property
    def board(self) -> dict[str, OnTheBoard]:
        return on_the_board(self.data)

    @cached_property
    def season_end(self) -> date:
        """
        Of the season in which the squad was last seen. An export may be younger than the club's numbers.
        """
        end, today = season_order(self.club["season"]), self._now.select(col("day").max()).item()
        return end.replace(year=max(end.year, today.year + (today > end.replace(year=today.year) + _GRACE)))

    @cached_property
    def members(self) -> pl.DataFrame:
        """With `status`, and whether each `stays` for next season."""
        leaving, staying = (col("player_id").is_in(self.marked(option)) for option in ("leaving", "staying"))
        sold = [who for who, mark in unavailable(self.data).items() if mark.state == "sold"]
        status = (
            pl.when(leaving | (self.is_here & ~staying & col("player_id").is_in(sold)))
            .then(pl.lit(LEAVING))
            .when(col("player_id").is_in(self.signed))
            .then(pl.lit(SIGNED))
            .when(staying)
            .then(None)
            .when("borrowed")
            .then(pl.lit(LOAN_ENDS))
            .when(col("contract_until") < col("day") - 4 * _GRACE)
            .then(pl.lit(CONTRACT_OVER))
            .when(self._played_elsewhere())
            .then(pl.lit(AWAY))
            .when(self.contract_ends)
            .then(pl.lit(CONTRACT_ENDS))
        )
        gone = [LEAVING, LOAN_ENDS, CONTRACT_OVER, AWAY, *[CONTRACT_ENDS] * self._asked.let_expire]
        members = self.everyone.with_columns(status=status)
        return members.with_columns(stays=~col("status").is_in(gone).fill_null(False))

    @property
    def contract_ends(self) -> pl.Expr:
        return (col("contract_until") <= self.season_end + _GRACE).fill_null(False)

    def _played_elsewhere(self) -> pl.Series:
        """
        An export may list a man at the club that owns him, or that he has just left, though he spent the
        season at another. Where the club's own numbers are older than that, he may simply be new.
        """
        ours, last_season = fold(self.name), season_order(self.club["season"])
        seen = self.data.profiles.select("player_id", "team", "season", "minutes")[self.everyone["row"]]
        for_us = (
            self.data.spells.filter(self.is_here)
            .group_by("player_id", "season")
            .agg(for_us=pl.sum("minutes"))
        )
        seen = seen.join(for_us, on=["player_id", "season"], how="left", maintain_order="left")

        def was_away(player: dict[str, Any]) -> bool:
            # A reserve or youth side has the club's name in its own.
            if f" {ours} " in f" {fold(player['team'] or ours)} ":
                return False
            is_comparable = self.season_end == last_season or season_order(player["season"]) > last_season
            return is_comparable and (player["for_us"] or 0) < _FOR_US * (player["minutes"] or 0)

        return pl.Series(list(map(was_away, seen.to_dicts())), dtype=pl.Boolean)

    def marked(self, option: str) -> list[str]:
        return [self.member(name, option) for name in vars(self._asked)[option] if name not in self.have_left]

    @cached_property
    def have_left(self) -> dict[str, str]:
        """The names of our former players, by id, that are still in the options of a saved scenario."""
        typed = (text for option in _OF_OUR_PLAYERS for text in vars(self._asked).get(option, ()))
        gone = {text.partition("=")[0] for text in typed} - set(self.everyone["player_id"])
        were_here = self.data.spells.filter(self.is_here)["player_id"] if gone else ()
        return {who: self.data.find(who)["player"] for who in sorted(gone.intersection(were_here))}

    def anyone(self, name: str) -> str:
        """A player's id. Among the club's own few, a surname is enough."""
        found = [
            player_id
            for player_id, player in self.everyone["player_id", "player"].rows()
            if name == player_id or f" {fold(name)} " in f" {fold(player)} "
        ]
        return str(found[0] if len(found) == 1 else self.data.find(name)["player_id"])

    def named_in(self, option: str, name: str) -> str:
        """Some options are about other clubs' players, who may share a surname with one of ours."""
        is_outsider = option in ("pin", "loan", "rule_out")
        return str(self.data.find(name)["player_id"]) if is_outsider else self.anyone(name)

    def member(self, name: str, option: str) -> str:
        """The id of one of the club's players."""
        player_id = self.anyone(name)
        if player_id not in self.everyone["player_id"]:
            words = f"{{option:{option}}}: '{{given}}' is not at {{club}}."
            raise InputError(Notice("option", words, given=name, club=self.name))
        return player_id

    def outsiders(self, names: Sequence[str], option: str) -> pl.DataFrame:
        """Players who could join, in the order named. One on loan here can be signed."""
        ids = list(dict.fromkeys(self.data.find(name)["player_id"] for name in names))
        now = pl.DataFrame({"player_id": ids}, {"player_id": pl.String}).join(
            players_now(self.data), on="player_id", maintain_order="left"
        )
        people = self.people(now)
        here = col("player_id").is_in(
            self.members.filter(col("status").ne_missing(LOAN_ENDS))["player_id"].to_list()
        )
        for test, problem in (
            (here, "already at {club}"),
            (col("level").is_null(), "with no level to project"),
        ):
            if wrong := people.filter(test)["player"].to_list():
                words = f"{{option:{option}}} names a player {problem}: {{players}}."
                raise InputError(Notice("option", words, club=self.name, players=listed(wrong)))
        return people

    def people(self, now: pl.DataFrame) -> pl.DataFrame:
        """Rows of `players_now`, with the facts of each one's latest season."""
        facts = self.data.full_profiles.select(*_OF_HIS_SEASON, estimates(self.data)["estimated_value"])
        return now.hstack(facts[now["row"]])

    def ahead(self, people: pl.DataFrame, years: int) -> tuple[Array, Array]:
        """Each one's level here, with a column for each coming season; and the chance that he works out."""
        seasons, rows = seasons_of(self.data), people["row"].cast(pl.Int64).to_numpy()
        outlook, chances = outlook_of(self.data)[rows], np.full(len(rows), np.nan)
        for keepers in np.unique(seasons["keeper"][rows]):
            theirs = seasons["keeper"][rows] == keepers
            moves = all_moving_to(self.data, rows[theirs], self.place)
            chances[theirs] = prospects_of(self.data, bool(keepers)).chance(moves)
        return to_level(np.column_stack([outlook.after(year + 1) for year in range(years)])), chances

    def doubts(self, people: pl.DataFrame) -> Array:
        """The standard error of each one's level next season."""
        _, low, high = outlook_of(self.data)[people["row"].cast(pl.Int64).to_numpy()].interval(1)
        return np.asarray(np.nan_to_num(POINTS * (high - low) / 2 / INTERVAL_WIDTH))

    @cached_property
    def season(self) -> Season:
        """Next season's league."""
        league = col("competition").eq_missing(self.place.competition)
        clubs = club_strengths(self.data).filter(league).drop_nulls("level")
        clubs = clubs.filter(col("season") == max(clubs["season"].unique(), key=season_order, default=""))
        unseen = self.score if self.place.league_score is None else self.place.league_score
        # A season may be half played, so it is the longest that counts.
        most = (
            self.data.spells.filter(league)
            .group_by("season", "club_id")
            .agg(col("matches").max())
            .group_by("season")
            .agg(col("matches").quantile(0.75))
            .select(col("matches").max())
            .item()
        )
        matches = int(most) if most and _SEASON_MATCHES[0] <= most <= _SEASON_MATCHES[1] else USUAL_MATCHES
        return Season(clubs.select(col("level").mean()).item() or float(to_level(unseen)), matches)

    def worth(self, people: pl.DataFrame, levels: Array) -> Array:
        return self.slots.worth(levels, misfits(people["positions"].to_list()))

    @cached_property
    def league_levels(self) -> dict[str, float]:
        """The usual regular of next season's league, in each place."""
        league = self.data.full_profiles.select("competition", "season", "position", "level", "minutes_share")
        league = league.filter(col("competition").eq_missing(self.place.competition)).drop_nulls("level")
        regulars = league.filter(
            col("season") == max(league["season"].unique(), key=season_order, default=""),
            # A game's ratings have no minutes, and list whole squads.
            (col("minutes_share") >= REGULAR_SHARE).fill_null(col("level") >= col("level").quantile(0.4)),
        )
        usual = {}
        for place in PLACES:
            alike = [
                p
                for p in PEER_GROUP
                if PEER_GROUP[p] == PEER_GROUP[place] or p in (LINE[place], SIDELESS.get(place))
            ]
            peers = regulars.filter(col("position").is_in(alike))
            peers = peers if peers.height >= _FEWEST_PEERS else regulars
            usual[place] = peers.select(col("level").mean()).item() or to_level(self.score)
        return usual

    def caveats(self) -> list[str]:
        notes: list[str] = []
        if self.members.height < _FULL_SQUAD:
            notes.append(
                f"The data has only {self.members.height} of this club's players. Stand-ins fill the rest."
            )
        if signed := self.members.filter(status=SIGNED)["player"].to_list():
            notes.append(f"Signed on the board, so in the side and paid for: {listed(signed, 11)}.")
        if self.have_left:
            notes.append(
                f"No longer at the club: {listed([*self.have_left.values()], 11)}. "
                "If a sale has brought in a fee, add it to the budget."
            )
        if away := self.members.filter(status=AWAY)["player"].to_list():
            words = (
                "Not counted, because he spent the season at another club: {who}. If he is here next season, "
                "name him in {option:staying}."
            )
            notes.append(Notice("away", words, who=listed(away, 11)))
        if self.season_end > season_order(self.club["season"]):
            notes.append(
                f"The club's own numbers end with {self.club['season']}. Who is there now is from a later "
                "day."
            )
        return notes

    def loans_out(self) -> list[str]:
        """An export names the club that has borrowed a man, and not the one that lent him."""
        # One who played here long ago has probably been sold since.
        recent = [
            season for season in self.data.seasons if self.season_end - season_order(season) <= _LONGEST_LOAN
        ]
        lent = self.data.profiles.select("player_id", "player", "club_id", "season").filter(
            col("season").is_in(recent), club_id=self.club["club_id"]
        )
        away = players_now(self.data).filter(col("on_loan"), col("club_id").ne_missing(self.club["club_id"]))
        names = {fold(name): name for name in lent.join(away, on="player_id", how="semi")["player"].sort()}
        return [
            f"Played here and now on loan elsewhere, so perhaps still ours: {listed([*names.values()])}."
        ] * bool(names)

    def _formation(self) -> str:
        club: dict[str, Any] = {fact: self.club[fact] for fact in ("club_id", "season")}
        played = self.data.full_profiles.select(*club, "position", "minutes", "level").filter(**club)
        best = (col("level").rank("ordinal", descending=True) <= _FULL_SQUAD).cast(pl.Float64)
        minutes = played.select(pl.coalesce("minutes", best, 0)).to_series()
        return usual_formation(played["position"].to_list(), minutes.to_list())
