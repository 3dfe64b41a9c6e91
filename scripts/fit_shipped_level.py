"""
Refit the level's constants: `python scripts/fit_shipped_level.py FBREF TRANSFERMARKT FIFA_21 EXPORTS`.

FBREF holds soccerdata's tables of the five big leagues, and EXPORTS one Wyscout export for each league and
season, with the season at the end of its name. Later seasons than those below are left out, to test on.
"""

import json
import re
import sys
import tempfile
import zipfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from polars import col

import scoutline
from scoutline.data.ability import leagues_of, level_spells
from scoutline.data.view import View
from scoutline.domain.competitions import Competition
from scoutline.domain.nations import is_nation, nation_code
from scoutline.models.ability import constants as shipped
from scoutline.models.ability import fitting
from scoutline.models.ability.columns import Chosen
from scoutline.models.ability.constants import Constants
from scoutline.models.ability.levels import from_game_ratings
from scoutline.models.ability.model import Evidence
from scoutline.models.ability.prices import priced_scores

LAST_FBREF_SEASON = "2021/22"
EARLY_EXPORT = re.compile(r" (21-22|22-23|2022|2023)$")
SOURCES = {
    "weights": "FBref's five big leagues from 2018/19 to 2021/22 with Transfermarkt's valuations, and "
    "Wyscout exports up to 2022/23 and 2023",
    "leagues": "Price levels and moves in the same data, FIFA 21's overall ratings (EA Sports), and "
    "Transfermarkt's list of players of 2023/24",
    "game_rating": "FIFA 21 (EA Sports) against Transfermarkt's valuations",
}
EXPORTS_WEIGHT = 0.3  # Their prices are later than their seasons, and coarse in lower leagues.
TRANSFERMARKT_LEAGUES = {"GB1": "ENG", "ES1": "ESP", "IT1": "ITA", "L1": "GER", "FR1": "FRA", "NL1": "NED"}
TRANSFERMARKT_LEAGUES |= {"PO1": "POR", "BE1": "BEL", "TR1": "TUR", "RU1": "RUS", "UKR1": "UKR"}
TRANSFERMARKT_LEAGUES |= {"GR1": "GRE", "DK1": "DEN", "SC1": "SCO"}
REGULARS_OF_A_CLUB, FEWEST_CLUBS, FEWEST_NATIONALS = 18, 10, 10


def training(data: View, weight: float) -> fitting.Training:
    spells = level_spells(data).filter(~col("tournament"), col("gender").ne_missing("women"))
    leagues = {name: league for name, league in leagues_of(data).items() if name in spells["competition"]}
    return fitting.Training(Evidence.of(spells), leagues, weight)


def leagues_in_game(game: View, constants: Constants) -> dict[Competition, float]:
    """The game holds only the best clubs of some leagues, and those are left out."""
    rated, leagues = from_game_ratings(game.profiles, constants, Chosen()), leagues_of(game)
    whole = rated.leagues.join(rated.clubs.group_by("competition").len(), on="competition")
    scores = whole.filter(col("len") >= FEWEST_CLUBS).sort("competition").select("competition", "score")
    return {leagues[name]: score for name, score in scores.iter_rows() if name in leagues}


def leagues_on_transfermarkt(players: pl.DataFrame, constants: Constants) -> dict[Competition, float]:
    listed = players.filter(col("last_season") == 2023).drop_nulls("market_value_in_eur")
    ages = 2024 - listed["date_of_birth"].str.slice(0, 4).cast(int)
    listed = listed.with_columns(score=priced_scores(listed["market_value_in_eur"], ages, constants))
    best = listed.filter(
        col("score").rank("ordinal", descending=True).over("current_club_id") <= REGULARS_OF_A_CLUB
    )
    means = best.group_by(league="current_club_domestic_competition_id").agg(pl.mean("score")).sort("league")
    return {Competition(TRANSFERMARKT_LEAGUES[league], 1): score for league, score in means.iter_rows()}


def talent_of_nations(players: pl.DataFrame) -> dict[str, float]:
    worth = col("highest_market_value_in_eur")
    nations = players.drop_nulls("country_of_citizenship").group_by("country_of_citizenship")
    totals = nations.agg(total=worth.sum().log(), men=worth.count()).filter(col("men") >= FEWEST_NATIONALS)
    return {
        nation_code(name): total for name, total, _ in totals.sort("total").iter_rows() if is_nation(name)
    }


def fitted(fbref: View, exports: View, game: View, listed: pl.DataFrame) -> Constants:
    big_five, world = trainings = (
        training(fbref.as_of(LAST_FBREF_SEASON), 1),
        training(exports, EXPORTS_WEIGHT),
    )
    constants = Constants(SOURCES, price_by_age=fitting.price_by_age(big_five.evidence.spells))
    constants = fitting.with_game_rating(constants, game.profiles.drop_nulls("value_date"))
    rated = leagues_in_game(game, constants), leagues_on_transfermarkt(listed, constants)
    # A promoted club's standing needs the table of leagues, which needs the weights: so twice.
    for _ in range(2):
        constants = fitting.with_weights(replace(constants, narrowing=0), trainings)
        constants = replace(constants, narrowing=fitting.spread_by_league(constants, world))
        constants = replace(constants, moves=fitting.move_constants(constants, world))
        table = fitting.league_table(constants, trainings, rated, talent_of_nations(listed))
        constants = replace(constants, leagues=table)
    return replace(constants, variance=fitting.variance(constants, big_five))


def save(constants: Constants) -> None:
    def rounded(value: Any, digits: int) -> Any:
        if isinstance(value, dict):
            return {key: rounded(each, digits) for key, each in value.items()}
        if isinstance(value, list):
            return [rounded(each, digits) for each in value]
        return (
            value
            if isinstance(value, str)
            else float(np.format_float_positional(value, digits, fractional=False))
        )

    fields = {
        name: rounded(value, 6 if name in ("price_by_age", "game_rating") else 3)
        for name, value in asdict(constants).items()
    }
    # One line for each league.
    text = re.sub(
        r"\[\s+([^\]]+?)\s+\]", lambda found: f"[{' '.join(found[1].split())}]", json.dumps(fields, indent=1)
    )
    Path(shipped.__file__).with_name("shipped.json").write_text(text + "\n", encoding="utf-8")


def main(fbref: str, transfermarkt: str, fifa: str, exports: str) -> None:
    early = [path for path in sorted(Path(exports).iterdir()) if EARLY_EXPORT.search(path.stem)]
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(Path(transfermarkt, "players.csv.zip")) as archive,
    ):
        workspace = scoutline.Workspace(scratch)
        workspace.import_files(early, "exports")
        for name, path in (("fbref", fbref), ("game", fifa)):
            workspace.import_files([path], name)
            workspace.dataset(name).link(transfermarkt)
        views = (workspace.view(name) for name in ("fbref", "exports", "game"))
        save(fitted(*views, pl.read_csv(archive.read("players.csv"))))


if __name__ == "__main__":
    main(*sys.argv[1:])
