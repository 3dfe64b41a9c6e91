"""A made-up league: its fixtures, its matches, and the truth behind them."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial

import numpy as np
import polars as pl

from scoutline.domain import schema
from scoutline.domain.arrays import Array
from scoutline.domain.errors import InputError
from scoutline.domain.positions import LINE
from scoutline.domain.seasons import spanning
from scoutline.readers.plan import EventPlan
from scoutline.simulation import careers, engine, names, squads, tables
from scoutline.simulation.state import Matches

COMPETITION = "Made-up League"
BATCH = 420
_SEASON_DAYS = 280
_LEAST = {"teams": 2, "seasons": 1, "leagues": 1, "seed": 0, "luck": 0, "twins": 0, "risers": 0}


@dataclass(frozen=True)
class League:
    """`seed` decides the people and `luck` the matches. The same settings always give the same events."""

    teams: int = 20  # In each league. Every pair meets twice a season.
    seasons: int = 1
    leagues: int = 1  # The second, third and fourth are each weaker than the one before.
    seed: int = 0
    luck: int = 0
    twins: int = 10  # Pairs, as far as the clubs allow.
    transfers: float = 0.15  # The share of players who move each summer.
    stars: tuple[tuple[int, str], ...] = ()  # Team numbers and positions: see `with_star`.
    first_year: int = 2024
    careers: bool = False  # Players grow and fade with age, and the best of those who move go up.
    priced: bool = True  # The matches come with each player's latest true value.
    risers: int = 0  # Outfield players under 23 who gain `rise` in every skill, in the last season.
    rise: float = 3.0
    rise_after: int = 15  # The last round before they do.

    def __post_init__(self) -> None:
        for setting, least in _LEAST.items():
            if getattr(self, setting) < least:
                raise InputError(f"A made-up league needs `{setting}` of at least {least}.")

    def replayed(self, luck: int = 1) -> "League":
        """The same players and fixtures, with other luck."""
        return replace(self, luck=luck)

    def with_star(self, team: int = 0, position: str = "ST") -> "League":
        """The same league, but that team's first choice in that position is by far its best player."""
        world = self._world()
        clubs = range(self.teams * self.leagues)
        if team not in clubs or position not in world.players["position"][world.squads[0, team]]:
            raise InputError(f"The made-up league has no team {team} that plays with a {position}.")
        return replace(self, stars=(*self.stars, (team, position)))

    def plan(self, since: date = date.min, before: date = date.max) -> EventPlan:
        fixtures = self.fixtures(since, before)
        jobs = [partial(self.play, first, BATCH, since, before) for first in range(0, len(fixtures), BATCH)]
        return EventPlan(tables.PROVIDER, list(jobs), listed_matches=tuple(fixtures["match_id"]))

    def play(
        self, first: int = 0, count: int = BATCH, since: date = date.min, before: date = date.max
    ) -> schema.MatchData:
        """Play some of the fixtures. Their luck depends on which are played together."""
        world, fixtures = self._world(), self.fixtures(since, before).slice(first, count)
        stage = fixtures["season_number"]
        if self.risers:
            world = careers.with_rise(world, self._risers(), self.rise)
            stage += (stage == self.seasons - 1) & (fixtures["round"] > self.rise_after)
        game = Matches(
            world,
            stage.to_numpy(),
            fixtures.select("home_number", "away_number").to_numpy(),
            np.random.default_rng([self.seed, 1, self.luck, first]),
        )
        engine.play(game)
        ids, clubs = fixtures["match_id"], self._team_names()
        results = fixtures.with_columns(
            home_goals=game.goals[:, 0],
            away_goals=game.goals[:, 1],
            minutes=game.clock / 60,
            gender=pl.lit("men"),
            tournament=False,
        )
        appearances = tables.appearances_table(game, ids, clubs, pl.Series(world.players["position"]))
        people = self.true_players().join(appearances, on="player_id", how="semi", maintain_order="left")
        return schema.MatchData(
            matches=schema.conform(results, schema.MATCHES),
            players=schema.conform(people, schema.PLAYERS).with_columns(
                people.select("contract_until", value=pl.when(self.priced).then("value"))
            ),
            appearances=appearances,
            events=tables.events_table(game, ids, clubs),
        )

    def fixtures(self, since: date = date.min, before: date = date.max) -> pl.DataFrame:
        rounds = _double_round_robin(self.teams)
        rows = [
            (
                season,
                spanning(self.first_year + season),
                self._competition(league),
                number + 1,
                day,
                home + first,
                away + first,
            )
            for season in range(self.seasons)
            for league, first in enumerate(range(0, self.leagues * self.teams, self.teams))
            for number, pairs in enumerate(rounds)
            for day in [
                date(self.first_year + season, 8, 10) + timedelta(number * _SEASON_DAYS // len(rounds))
            ]
            for home, away in pairs
        ]
        columns = ["season_number", "season", "competition", "round", "date", "home_number", "away_number"]
        clubs = pl.lit(self._team_names())
        fixtures = pl.DataFrame(rows, schema=columns, orient="row").with_columns(
            match_id=(pl.int_range(pl.len()) + 1_000_001).cast(pl.String),
            home=clubs.gather("home_number"),
            away=clubs.gather("away_number"),
        )
        return fixtures.filter(pl.col("date").is_between(since, before, closed="left"))

    def true_players(self) -> pl.DataFrame:
        """Everyone's ability, skills and style, his twin if he has one, and the club that he starts at."""
        people = pl.DataFrame(self._world().players).with_row_index("number")
        last_year = self.first_year + self.seasons
        name = pl.Series(names.player_names(np.random.default_rng([self.seed, 2]), len(people)))
        return people.select(
            tables.player_id(pl.col("number")).alias("player_id"),
            name.alias("player"),
            name.alias("full_name"),
            pl.lit(self._team_names()).gather(pl.col("number") // squads.SQUAD).alias("team"),
            "position",
            "ability",
            *squads.SKILLS,
            *squads.STYLES,
            "star",
            "height",
            "weight",
            twin_id=tables.player_id(pl.col("twin")),
            line=pl.col("position").replace_strict(LINE),
            foot=pl.when("left_footed").then(pl.lit("left")).otherwise(pl.lit("right")),
            birth_date=pl.date(self.first_year + 1, 6, 30) - pl.duration(days=pl.col("first_age") * 365.25),
            value=self.true_seasons()["value"].tail(len(people)),
            contract_until=pl.date(last_year + pl.col("contract_years"), 6, 30),
        )

    def true_seasons(self) -> pl.DataFrame:
        """A row a season and player: his club and ability, what he is worth, and what the market says."""
        world = self._world()
        season, number = np.indices(world.growth.shape).reshape(2, -1)
        club = world.squads.reshape(self.seasons, -1).argsort(axis=1).ravel() // squads.SQUAD
        ability, age = (
            world.players["ability"][number] + world.growth.ravel(),
            world.players["first_age"][number] + season,
        )
        worth = 5e6 * np.exp(0.85 * ability - ((age - 24) / 8) ** 2)
        rows = {
            "season": [spanning(self.first_year + year) for year in season.tolist()],
            "team": self._team_names().gather(club),
            "competition": [self._competition(league) for league in world.teams["league"][club]],
            "ability": ability,
            "worth": worth,
            "value": (worth * np.exp(0.35 * world.price_errors.ravel())).clip(1e5, 2e8),
            "wage": 15e3 * np.exp(0.6 * ability),
        }
        return (
            pl.select(player_id=tables.player_id(pl.lit(pl.Series(number))))
            .hstack(pl.DataFrame(rows))
            .with_columns(pl.col("value", "wage").round_sig_figs(2).round())
        )

    def true_teams(self) -> pl.DataFrame:
        clubs = self._world().teams
        return pl.DataFrame(
            {
                "team": self._team_names(),
                "competition": [self._competition(league) for league in clubs["league"]],
                **{name: clubs[name] for name in ("formation", *squads.TEAM_STYLES)},
            }
        )

    def true_twins(self) -> pl.DataFrame:
        """Each pair twice, once from either side."""
        return self.true_players().select("player_id", "twin_id", "position").drop_nulls()

    def true_risers(self) -> pl.DataFrame:
        return self.true_players().select("player_id", "player")[self._risers()]

    def _risers(self) -> Array:
        players = self._world().players
        young = np.flatnonzero((players["first_age"] + self.seasons - 1 < 23) & (players["position"] != "GK"))
        return np.random.default_rng([self.seed, 9]).choice(
            young, min(self.risers, len(young)), replace=False
        )

    def _world(self) -> squads.World:
        world = squads.create_world(
            np.random.default_rng([self.seed, 0]),
            leagues=self.leagues,
            teams=self.teams,
            seasons=self.seasons,
            twins=self.twins,
            transfers=self.transfers,
        )
        for team, position in self.stars:
            squads.make_star(world, team, position)
        if self.careers:
            return careers.with_careers(world, np.random.default_rng([self.seed, 4]), self.transfers)
        return world

    def _team_names(self) -> pl.Series:
        return pl.Series(names.team_names(np.random.default_rng([self.seed, 3]), self.leagues * self.teams))

    def _competition(self, league: int) -> str:
        return COMPETITION if self.leagues == 1 else f"{COMPETITION} {league + 1}"


def _double_round_robin(teams: int) -> list[list[tuple[int, int]]]:
    """The circle method. With an odd number of teams, one rests each round."""
    seats = teams + teams % 2
    rounds = []
    for turn in range(seats - 1):
        circle = [seats - 1, *((turn + step) % (seats - 1) for step in range(seats - 1))]
        pairs = [(circle[at], circle[-1 - at]) for at in range(seats // 2)]
        rounds.append([pair[::-1] if turn % 2 else pair for pair in pairs if max(pair) < teams])
    return rounds + [[(away, home) for home, away in pairs] for pairs in rounds]
