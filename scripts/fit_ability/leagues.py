"""The shipped table of leagues, and the scale that prices and a game's ratings are put on."""

from dataclasses import replace

import numpy as np
import polars as pl
from polars import col

from scoutline.data.ability import leagues_of, level_spells
from scoutline.domain.competitions import Competition
from scoutline.domain.groups import group_numbers
from scoutline.domain.nations import is_nation, nation_code
from scoutline.domain.series import folded
from scoutline.models.ability import moves, prices
from scoutline.models.ability.columns import Chosen
from scoutline.models.ability.evaluation import within
from scoutline.models.ability.leagues import TOP_TIER, Statements, table_key
from scoutline.models.ability.levels import from_game_ratings, from_play, within_leagues
from scoutline.models.ability.prices import priced_scores
from scoutline.models.ability.qualities import CLUB, REGULAR_SHARE
from scripts.fit_ability.judges import BIG_FIVE, careers_of

_LEAST_TABLE_ERROR = 0.2  # Leagues change after the table is made.
_LIST_ERROR = 0.3
TRANSFERMARKT_LEAGUES = {"GB1": "ENG", "ES1": "ESP", "IT1": "ITA", "L1": "GER", "FR1": "FRA", "NL1": "NED"}
TRANSFERMARKT_LEAGUES |= {"PO1": "POR", "BE1": "BEL", "TR1": "TUR", "RU1": "RUS", "UKR1": "UKR"}
TRANSFERMARKT_LEAGUES |= {"GR1": "GRE", "DK1": "DEN", "SC1": "SCO"}
REGULARS_OF_A_CLUB, FEWEST_CLUBS, FEWEST_NATIONALS = 15, 10, 10


def price_by_age(big_leagues: pl.DataFrame) -> list[float]:
    """From the spells of the five big leagues, whose latest regulars are the scale's zero."""
    regulars = big_leagues.filter(col("share") >= REGULAR_SHARE, col("value") > 0).drop_nulls("age")
    powers = np.vander(regulars["age"].clip(*prices.AGES).to_numpy().astype(float), 4)[:, :-1]
    log_prices = regulars["value"].log().to_numpy()
    at_club = within(group_numbers(regulars, *CLUB), np.column_stack([powers, log_prices]))
    curve = np.linalg.lstsq(at_club[:, :-1], at_club[:, -1], rcond=None)[0]
    latest = (regulars["time"] == regulars["time"].max()).to_numpy()
    return [*curve, float((log_prices - powers @ curve)[latest].mean())]


def move_constants(constants, careers):
    """From moves between leagues whose price levels are known."""
    score = dict(
        prices.league_prices(careers.spells, constants)[0].select("competition", "score").iter_rows()
    )
    before, after = (col(end).replace_strict(score, default=None) for end in ("before", "competition"))
    made = moves.moves_between_leagues(within_leagues(careers, constants))
    fitted = {}
    for (kind,), some in made.with_columns(down=before - after).drop_nulls("down").group_by("kind"):
        inputs = np.column_stack([some["above_before"], np.ones(len(some)), some["down"]])
        weights = np.linalg.lstsq(inputs, some["above_league"].to_numpy(), rcond=None)[0]
        noise = float((some["above_league"].to_numpy() - inputs @ weights).std())
        fitted[kind] = dict(zip(("kept", "shift", "slope"), weights, strict=True)) | {"noise": noise}
    return dict(sorted(fitted.items()))


def with_game_rating(constants, priced):
    """From players in their prime, whose price holds no hope or decline."""
    prime = priced.filter(col("age").is_between(24, 30), col("value") > 0)
    scores = prices.priced_scores(prime["value"], prime["age"], constants).to_numpy()
    line = np.polyfit(prime["overall"].to_numpy(), scores, 1)
    error = float((scores - np.polyval(line, prime["overall"].to_numpy())).std())
    return replace(constants, game_rating=list(line), game_rating_error=error)


def leagues_in_game(game, constants) -> dict[Competition, float]:
    """The game holds only the best clubs of some leagues, and those are left out."""
    rated, leagues = from_game_ratings(game.profiles, constants, Chosen()), leagues_of(game)
    whole = rated.leagues.join(rated.clubs.group_by("competition").len(), on="competition")
    scores = whole.filter(col("len") >= FEWEST_CLUBS).sort("competition").select("competition", "score")
    return {leagues[name]: score for name, score in scores.iter_rows() if name in leagues}


def leagues_on_transfermarkt(players: pl.DataFrame, constants) -> dict[Competition, float]:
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


def league_table(constants, datasets, rated, talent):
    """
    A score for each tier that has prices, or is in one of the `rated` lists. Other countries get one for
    their top tier from `talent`, the log of what their players are worth, with the large error that is due.
    """
    statements, measured = Statements({}, top_tier=(-3.0, 3.0)), set()
    for number, data in enumerate(datasets):
        careers, facts = careers_of(data), leagues_of(data)
        leagues = {
            f"{number} {name}": league
            for name, league in facts.items()
            if name in careers.clubs["competition"]
        }
        for name, league in leagues.items():
            statements.place(name, league)
        steps = moves.steps(moves.moves_between_leagues(within_leagues(careers, constants)), constants)
        statements.add_moves(
            steps.with_columns((f"{number} " + col(end)).alias(end) for end in ("before", "competition"))
        )
        for row in prices.league_prices(careers.spells, constants)[0].to_dicts():
            league = facts[row["competition"]]
            statements.add_price(f"{number} {row['competition']}", "men", row["score"], row["error"])
            measured.add((league.country, league.tier))
    for number, scores in enumerate(rated):
        statements.say({("list", number): 1}, 0, _LIST_ERROR)
        for league, score in scores.items():
            if league.country and league.tier:
                tier = statements.tier(league.country, "men", league.tier)
                statements.say({tier: 1, ("list", number): 1}, score, _LIST_ERROR)
                measured.add((league.country, league.tier))
    means, covariance = statements.solve()
    zero = np.mean([means[statements.unknowns[country, "men", 1]] for country in BIG_FIVE])
    table = {}
    for country, tier in measured:
        if country and tier:
            at = statements.unknowns[country, "men", tier]
            table[f"{country} {tier}"] = [
                means[at] - zero,
                max(covariance[at, at] ** 0.5, _LEAST_TABLE_ERROR),
            ]

    both = np.array([(worth, table[f"{c} 1"][0]) for c, worth in talent.items() if f"{c} 1" in table])
    return dict(sorted((_from_talent(both, talent) | table).items()))


def _from_talent(known, talent):
    # The countries that nobody prices or puts in a game are not the likes of England: leave out the top.
    lesser = known[known[:, 1] < np.quantile(known[:, 1], 0.75)]
    line = np.polyfit(lesser[:, 0], lesser[:, 1], 1)
    error = float((known[:, 1] - np.polyval(line, known[:, 0])).std())
    guesses = {f"{country} 1": float(np.polyval(line, worth)) for country, worth in talent.items()}
    return {league: [score, error] for league, score in guesses.items() if score > TOP_TIER["men"][0]}


def rated_clubs(women, ratings):
    """Each club of the women's exports that has one `rating` under its name."""

    def plain(names):
        return folded(names).str.replace_all(r"\b(w?fc|lfc|w|women|ladies|cf|sc)\b", "").str.strip_chars()

    ratings = ratings.select("rating", name=plain(ratings["team"])).unique("name", keep="first")
    return women.with_columns(name=plain(women["team"])).join(ratings, on="name")


def womens_table(constants, women, ratings):
    """
    A league's mean rating, put on our scale by how our club scores and the ratings go together inside
    leagues. The women's scale has its zero at the mean of the big countries' top leagues.
    """
    facts = leagues_of(women)
    clubs = rated_clubs(from_play(level_spells(women), facts, constants, Chosen()).clubs, ratings)
    rating, score = within(group_numbers(clubs, "competition"), clubs["rating", "score"].to_numpy()).T
    slope = score.std() / rating.std()
    means = {facts[name]: mean for name, mean in clubs.group_by("competition").agg(pl.mean("rating")).rows()}
    zero = np.mean([mean for at, mean in means.items() if at.country in BIG_FIVE and at.tier == 1])
    return {
        table_key(at.country, "women", at.tier): [slope * (mean - zero), _LIST_ERROR]
        for at, mean in means.items()
    }
