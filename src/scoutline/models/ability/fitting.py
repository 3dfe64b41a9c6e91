"""Fitting the constants that come with the package, against prices. No question runs this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from polars import col
from scipy.optimize import nnls

from scoutline.domain.arrays import Array
from scoutline.domain.competitions import Competition
from scoutline.domain.groups import group_numbers
from scoutline.models.ability import moves, prices
from scoutline.models.ability.careers import PRIOR_MINUTES
from scoutline.models.ability.clubs import SIGNS
from scoutline.models.ability.constants import Constants
from scoutline.models.ability.evaluation import agreement, position_and_age, residuals, within
from scoutline.models.ability.leagues import TOP_TIER, Statements
from scoutline.models.ability.model import PLAYING_TIME, Evidence, Pooled
from scoutline.models.ability.qualities import CLUB, EDITION, JOBS, QUALITIES, REGULAR_SHARE

# Differences between team-mates count this much more than those in a league: they cannot be the club's doing.
_AMONG_TEAM_MATES = 3
# Ridge penalties: on a job's difference from the other outfield jobs, and on any weight.
_LIKE_OTHER_JOBS, _TOWARD_ZERO = 200, 10
_WELL_PRICED = 0.75
_TRUSTED_MINUTES = 900
# Prices follow minutes more than they should. His play is scaled by whichever of these tests best.
_PLAY_OVER_PLAYING_TIME = (1.0, 1.2, 1.4, 1.6)
_MERIT = {"overall": 1, "team_mates": 1, "team_mates_of_equal_minutes": 1}
_LEAST_TABLE_ERROR = 0.2  # Leagues change after the table is made.
_LIST_ERROR = 0.3
_BIG_FIVE = ("ENG", "ESP", "GER", "ITA", "FRA")


@dataclass(frozen=True)
class Training:
    """One dataset's league spells, with prices."""

    evidence: Evidence
    leagues: Mapping[str, Competition]
    weight: float

    def priced_leagues(self, constants: Constants) -> pl.DataFrame:
        return prices.league_prices(self.evidence.spells, constants)[0]

    def pooled(self, constants: Constants) -> tuple[Pooled, Array]:
        """With each league at its price level; and which profiles have a price to learn from."""
        scores = self.priced_leagues(constants).select("competition", league_score="score")
        spells = self.evidence.spells.join(scores, on="competition", maintain_order="left")
        pooled = Pooled.of(spells, self.evidence.club_signs(self.leagues, constants))
        priced = col("value").is_not_null() & col("age").is_not_null() & (col("value") > 0)
        covered = priced.filter(col("share") >= REGULAR_SHARE).mean().over(EDITION) >= _WELL_PRICED
        usable = (priced & covered & col("job").is_in(JOBS)).fill_null(False)
        return pooled, pooled.profiles.select(usable).to_series().to_numpy()


def price_by_age(big_leagues: pl.DataFrame) -> list[float]:
    """From the spells of the five big leagues, whose latest regulars are the scale's zero."""
    regulars = big_leagues.filter(col("share") >= REGULAR_SHARE, col("value") > 0).drop_nulls("age")
    powers = np.vander(regulars["age"].clip(*prices.AGES).to_numpy().astype(float), 4)[:, :-1]
    log_prices = regulars["value"].log().to_numpy()
    at_club = within(group_numbers(regulars, *CLUB), np.column_stack([powers, log_prices]))
    curve = np.linalg.lstsq(at_club[:, :-1], at_club[:, -1], rcond=None)[0]
    latest = (regulars["time"] == regulars["time"].max()).to_numpy()
    return [*curve, float((log_prices - powers @ curve)[latest].mean())]


def with_weights(constants: Constants, trainings: Sequence[Training]) -> Constants:
    """The first training set is the five big leagues. It alone settles the balance and the scale's zero."""
    pools = [training.pooled(constants) for training in trainings]
    products = sum(t.weight * _cross_products(*pool) for t, pool in zip(trainings, pools, strict=True))
    club, playing_time, qualities = _least_squares(np.asarray(products))
    pooled, usable = pools[0]
    regular = (pooled.profiles["share"] >= REGULAR_SHARE).to_numpy()

    def weighted(of_club: float, of_fringe: float, stretch: float, of_play: float) -> Constants:
        place = playing_time * [stretch, stretch, of_fringe]
        worth = pooled.inputs.playing_time @ place
        return replace(
            constants,
            club=dict(zip(SIGNS, of_club * club, strict=True)),
            playing_time=dict(zip(PLAYING_TIME, place, strict=True)),
            usual_playing_time={
                job: worth[regular & (pooled.inputs.jobs == job).to_numpy()].mean() for job in JOBS
            },
            qualities={
                job: {
                    name: stretch * of_play * w for name, w in zip(QUALITIES, own, strict=True) if w > 0.002
                }
                for job, own in zip(JOBS, qualities, strict=True)
            },
        )

    def merit(candidate: Constants) -> float:
        score, price = pooled.scores(candidate)["level_score"], col("value").log()
        players = pooled.profiles.with_columns(score, price=price).filter(usable & regular)
        seasons = [agreement(some, "level_score", "price") for some in players.partition_by("season")]
        return sum(weight * (tests[name] or 0) for tests in seasons for name, weight in _MERIT.items())

    def balanced(of_play: float) -> Constants:
        # Least squares is sure of the club and unsure of the man, so it ranks a champion's full-back above a
        # star elsewhere. His own parts are stretched until team-mates differ as much as their prices do,
        # and the club is left what they do not explain.
        stretch = _price_spread_over_ours(weighted(1, 1, 1, of_play), pooled, usable & regular)
        own = pooled.leagues + sum(pooled.inputs.parts(weighted(0, 0, stretch, of_play)).values())
        fringe = pooled.inputs.playing_time[:, -1] * playing_time[-1]
        columns = [pooled.inputs.club @ club, fringe, pooled.profiles["value"].log().to_numpy() - own]
        table = _net_of_position_and_age(pooled, usable, EDITION, columns)
        of_club, of_fringe = nnls(table[:, :2], table[:, 2])[0]
        return weighted(
            of_club * (1 - _club_premium(pooled, usable & regular, of_club * club, constants)),
            of_fringe,
            stretch,
            of_play,
        )

    return max(map(balanced, _PLAY_OVER_PLAYING_TIME), key=merit)


def _club_premium(pooled: Pooled, rows: Array, club: Array, constants: Constants) -> float:
    """
    The share of a club's effect on prices that the same man gains at once on joining it. That is the club's
    name, not his ability.
    """
    players = pooled.profiles.with_columns(edge=pooled.profiles.select(SIGNS).to_numpy() @ club).filter(rows)
    price = prices.priced_scores(players["value"], players["age"], constants)
    steps = (
        players.with_columns(price=price)
        .sort("player_id", "time")
        .with_columns(
            col("price", "edge", "league_score").diff(),
            moved=(col("player_id") == col("player_id").shift()) & (col("club_id") != col("club_id").shift()),
        )
    )
    moved = steps.filter("moved")
    inputs = np.column_stack([moved["edge"], moved["league_score"], np.ones(len(moved))])
    return float(np.linalg.lstsq(inputs, moved["price"].to_numpy(), rcond=None)[0][0])


def spread_by_league(constants: Constants, training: Training) -> float:
    """How much less men differ in a league for each unit by which it is weaker."""
    pooled, usable = training.pooled(constants)
    own, league = sum(pooled.inputs.parts(constants).values()), pooled.leagues
    columns = [own * league.clip(max=0), pooled.profiles["value"].log().to_numpy() - league - own]
    regular = (pooled.profiles["share"] >= REGULAR_SHARE).to_numpy()
    narrowing, gap = _net_of_position_and_age(pooled, usable & regular, EDITION, columns).T
    return float(narrowing @ gap / (narrowing @ narrowing))


def _net_of_position_and_age(
    pooled: Pooled, rows: Array, keys: Sequence[str], columns: Sequence[Any]
) -> Array:
    """Those rows of the columns, less the mean of their group and what position and age explain."""
    players = pooled.profiles.filter(rows)
    groups = group_numbers(players, *keys)
    return residuals(
        within(groups, np.column_stack(columns)[rows]), within(groups, position_and_age(players))
    )


def _least_squares(products: Array) -> tuple[Array, Array, Array]:
    """On log prices within a league and season, at equal age. No weight may be negative."""
    shared = len(SIGNS) + len(PLAYING_TIME)
    unlike = np.eye(len(JOBS))
    unlike[1:, 1:] -= 1 / (len(JOBS) - 1)
    in_goal = np.array([job == "GK" for job in JOBS])[:, None]
    applies = np.where(
        in_goal, *([getattr(q, who) for q in QUALITIES.values()] for who in ("keepers", "outfield"))
    )
    precision = products[:-1, :-1] + np.eye(len(products) - 1)
    precision[shared:, shared:] += np.kron(
        _LIKE_OTHER_JOBS * unlike + _TOWARD_ZERO * np.eye(len(JOBS)), np.eye(len(QUALITIES))
    )
    root = np.linalg.cholesky(precision)
    weights = nnls(root.T, np.linalg.solve(root, products[:-1, -1]))[0]
    return (
        weights[: len(SIGNS)],
        weights[len(SIGNS) : shared],
        applies * weights[shared:].reshape(len(JOBS), -1),
    )


def _price_spread_over_ours(constants: Constants, pooled: Pooled, rows: Array) -> float:
    both = [pooled.profiles["value"].log(), pooled.scores(constants)["level_score"]]
    theirs, ours = _net_of_position_and_age(pooled, rows, CLUB, both).std(axis=0)
    return float(theirs / ours)


def _cross_products(pooled: Pooled, usable: Array) -> Array:
    inputs, players = pooled.inputs, pooled.profiles
    qualities = [inputs.qualities * (inputs.jobs == job).to_numpy()[:, None] for job in JOBS]
    columns = [
        inputs.club,
        inputs.playing_time,
        *qualities,
        players["value"].log().to_numpy() - pooled.leagues,
    ]
    # The price of a man who hardly plays is mostly hope.
    trust = (players["minutes"].to_numpy()[usable] / _TRUSTED_MINUTES).clip(0.05, 1)
    in_league, at_club = (_net_of_position_and_age(pooled, usable, keys, columns) for keys in (EDITION, CLUB))
    products = (in_league.T * trust) @ in_league + _AMONG_TEAM_MATES * (at_club.T * trust) @ at_club
    return np.asarray(products / (1 + _AMONG_TEAM_MATES))


def variance(constants: Constants, training: Training) -> list[float]:
    """How far prices lie from the score, by the minutes seen. Prices have errors too, so this errs wide."""
    pooled, usable = training.pooled(constants)
    gaps = pooled.profiles["value"].log() - pooled.scores(constants)["level_score"]
    left = _net_of_position_and_age(pooled, usable, EDITION, [gaps])[:, 0]
    thinness = 1 / (pooled.careers.minutes_seen[usable] + PRIOR_MINUTES)
    return list(nnls(np.column_stack([np.ones(len(left)), thinness]), left**2)[0])


def move_constants(constants: Constants, training: Training) -> dict[str, dict[str, float]]:
    """From moves between leagues whose price levels are known."""
    score = dict(training.priced_leagues(constants).select("competition", "score").iter_rows())
    before, after = (col(end).replace_strict(score, default=None) for end in ("before", "competition"))
    made = moves.moves_between_leagues(training.evidence.standings(constants))
    fitted = {}
    for (kind,), some in made.with_columns(down=before - after).drop_nulls("down").group_by("kind"):
        inputs = np.column_stack([some["standing_before"], np.ones(len(some)), some["down"]])
        weights = np.linalg.lstsq(inputs, some["standing"].to_numpy(), rcond=None)[0]
        noise = float((some["standing"].to_numpy() - inputs @ weights).std())
        fitted[kind] = dict(zip(("kept", "shift", "slope"), weights, strict=True)) | {"noise": noise}
    return dict(sorted(fitted.items()))


def with_game_rating(constants: Constants, priced: pl.DataFrame) -> Constants:
    """From players in their prime, whose price holds no hope or decline."""
    prime = priced.filter(col("age").is_between(24, 30), col("value") > 0)
    scores = prices.priced_scores(prime["value"], prime["age"], constants).to_numpy()
    line = np.polyfit(prime["overall"].to_numpy(), scores, 1)
    error = float((scores - np.polyval(line, prime["overall"].to_numpy())).std())
    return replace(constants, game_rating=list(line), game_rating_error=error)


def league_table(
    constants: Constants,
    trainings: Sequence[Training],
    rated: Sequence[Mapping[Competition, float]],
    talent: Mapping[str, float],
) -> dict[str, list[float]]:
    """
    A score for each tier that has prices, or is in one of the `rated` lists. Other countries get one for
    their top tier from `talent`, the log of what their players are worth, with the large error that is due.
    """
    statements, measured = Statements({}, top_tier=(-3.0, 3.0)), set()
    for number, training in enumerate(trainings):
        leagues = {f"{number} {name}": league for name, league in training.leagues.items()}
        for name, league in leagues.items():
            statements.place(name, league)
        steps = moves.steps(moves.moves_between_leagues(training.evidence.standings(constants)), constants)
        statements.add_moves(
            steps.with_columns((f"{number} " + col(end)).alias(end) for end in ("before", "competition"))
        )
        for row in training.priced_leagues(constants).to_dicts():
            league = training.leagues[row["competition"]]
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
    zero = np.mean([means[statements.unknowns[country, "men", 1]] for country in _BIG_FIVE])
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


def _from_talent(known: Array, talent: Mapping[str, float]) -> dict[str, list[float]]:
    # The countries that nobody prices or puts in a game are not the likes of England: leave out the top.
    lesser = known[known[:, 1] < np.quantile(known[:, 1], 0.75)]
    line = np.polyfit(lesser[:, 0], lesser[:, 1], 1)
    error = float((known[:, 1] - np.polyval(line, known[:, 0])).std())
    guesses = {f"{country} 1": float(np.polyval(line, worth)) for country, worth in talent.items()}
    return {league: [score, error] for league, score in guesses.items() if score > TOP_TIER["men"][0]}
