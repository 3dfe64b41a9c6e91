"""The people of the made-up world: who they are, how good they are, and where they play each season."""

from dataclasses import dataclass

import numpy as np

from scoutline.domain.arrays import Array, Arrays

SLOTS = 11
# Two men for each slot: the first choice, then his deputy.
SQUAD = 2 * SLOTS

# Each slot's position and its place across the pitch.
_BACK_FIVE = [("GK", 34), ("RB", 8), ("CB", 24), ("CB", 44), ("LB", 60)]
FORMATIONS = {
    "4-3-3": [*_BACK_FIVE, ("DM", 34), ("CM", 23), ("CM", 45), ("RW", 11), ("LW", 57), ("ST", 34)],
    "4-2-3-1": [*_BACK_FIVE, ("DM", 27), ("CM", 41), ("AM", 34), ("RW", 11), ("LW", 57), ("ST", 34)],
    "4-4-2": [*_BACK_FIVE, ("DM", 34), ("CM", 18), ("CM", 50), ("AM", 34), ("ST", 27), ("ST", 41)],
}
_FORMATION_CYCLE = ("4-2-3-1", "4-3-3", "4-2-3-1", "4-4-2", "4-3-3")

# Styles and skills are in standard deviations among the men of one position.
STYLES = (
    "involvement",
    "directness",
    "range",
    "advance",
    "width",
    "carrying",
    "dribbling",
    "shooting",
    "crossing",
    "pressing",
    "heading",
    "fouling",
)
SKILLS = ("passing", "control", "movement", "finishing", "defending", "keeping")
TEAM_STYLES = ("directness", "pressing", "width", "crossing")

# How much better than the next each league is, and how far its clubs differ, in the units of ability.
LEAGUE_GAP = 0.5
_CLUB_SPREAD = 0.35
_DEPUTY_GAP = 0.5
_STAR_ABILITY = 4.0
_HEIGHTS = {"GK": 190, "CB": 188, "ST": 184, "DM": 183}
_LEFT_FOOTED = {"LB": 0.92, "RB": 0.03, "LW": 0.45, "RW": 0.45}


@dataclass(frozen=True)
class World:
    """Arrays by player number and by team number."""

    players: Arrays
    teams: Arrays
    squads: Array  # Player numbers by season, team, slot, and first choice or deputy.
    growth: Array  # By season and player: what he has gained in every skill since the first season.
    price_errors: Array  # By season and player: how far the market overrates him, in standard deviations.


def create_world(
    rng: np.random.Generator, *, leagues: int, teams: int, seasons: int, twins: int, transfers: float
) -> World:
    clubs = leagues * teams
    league = np.arange(clubs) // teams
    formation = np.resize(_FORMATION_CYCLE, clubs)
    shapes = [FORMATIONS[name] for name in formation]
    club_table = {
        "league": league,
        "formation": formation,
        "slot_y": np.array([[y for _, y in shape] for shape in shapes], dtype=float),
        **{style: rng.normal(size=clubs) for style in TEAM_STYLES},
    }
    # Leagues beyond the fourth are as strong as the first four, so that a large world stays sensible.
    wealth = _CLUB_SPREAD * rng.normal(size=clubs) - LEAGUE_GAP * (league % 4)
    position = np.repeat([name for shape in shapes for name, _ in shape], 2)
    players = _people(rng, position, np.repeat(wealth, SQUAD))
    _plant_twins(rng, players, twins)
    squads = [np.arange(clubs * SQUAD)]
    for _ in range(1, seasons):
        squads.append(_after_transfers(rng, squads[-1], players, transfers))
    errors = np.tile(players["price_noise"], (seasons, 1))
    return World(players, club_table, np.reshape(squads, (seasons, clubs, SLOTS, 2)), 0 * errors, errors)


def make_star(world: World, team: int, position: str) -> None:
    """Turn the club's first choice in that position into by far the best player of the league."""
    first_choices = world.squads[0, team, :, 0]
    star = first_choices[world.players["position"][first_choices] == position][0]
    for trait in ("ability", *SKILLS):
        world.players[trait][star] = _STAR_ABILITY
    world.players["star"][star] = True


def _people(rng: np.random.Generator, position: Array, wealth: Array) -> Arrays:
    count = len(position)
    deputy = np.arange(count) % 2
    talent = wealth + _DEPUTY_GAP * (0.5 - deputy) + 0.8 * rng.normal(size=count)
    skills = {skill: talent + 0.4 * rng.normal(size=count) for skill in SKILLS}
    styles = {style: rng.normal(size=count).clip(-2.5, 2.5) for style in STYLES}
    height = [_HEIGHTS.get(name, 178) for name in position] + 4 * styles["heading"] + rng.normal(0, 2, count)
    return {
        "position": position,
        "ability": talent,
        **skills,
        **styles,
        "left_footed": rng.random(count) < [_LEFT_FOOTED.get(name, 0.22) for name in position],
        "height": height.round(),
        "weight": (height - 105 + rng.normal(0, 3, count)).round(),
        "first_age": rng.triangular(17.5, 24, 36, count),
        "contract_years": rng.integers(1, 6, count),
        "price_noise": rng.normal(size=count),
        "twin": np.full(count, -1),
        "star": np.zeros(count, dtype=bool),
    }


def _plant_twins(rng: np.random.Generator, players: Arrays, pairs: int) -> None:
    """Pairs of outfield first choices at different clubs, alike in everything that shapes their play."""
    position, twin = players["position"], players["twin"]
    number = np.arange(len(position))
    regulars = rng.permutation(number[(number % 2 == 0) & (position != "GK")])
    for one in regulars:
        if (twin >= 0).sum() == 2 * pairs:
            return
        free = regulars[(twin[regulars] < 0) & (regulars // SQUAD != one // SQUAD)]
        # The same slot, so that two centre-backs stand on the same side.
        fits = free[(position[free] == position[one]) & (free % SQUAD == one % SQUAD)]
        if twin[one] < 0 and len(fits):
            other = rng.choice(fits)
            for trait in ("ability", *SKILLS, *STYLES, "left_footed", "height"):
                players[trait][other] = players[trait][one]
            twin[one], twin[other] = other, one


def _after_transfers(rng: np.random.Generator, holders: Array, players: Arrays, share: float) -> Array:
    """Some men of each position change places. Twins stay, so that they never meet at one club."""
    moving = (rng.random(len(holders)) < share) & (players["twin"][holders] < 0)
    after = holders.copy()
    for position in np.unique(players["position"]):
        places = np.flatnonzero(moving & (players["position"][holders] == position))
        after[places] = np.roll(holders[places], rng.integers(1, max(len(places), 2)))
    return after
