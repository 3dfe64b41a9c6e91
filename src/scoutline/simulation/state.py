"""Many matches in progress at once. Functions take `m`, the numbers of the matches that they act on."""

from typing import Any

import numpy as np

from scoutline.domain import schema
from scoutline.domain.arrays import Array, Arrays
from scoutline.domain.pitch import LENGTH, WIDTH
from scoutline.simulation.squads import SKILLS, SLOTS, TEAM_STYLES, World

MIDDLE = WIDTH / 2
KEEPER = 0  # His slot.
OPEN_PLAY = -1
CODES = {
    column: {name: code for code, name in enumerate(enum.categories)}
    for column, enum in schema.EVENTS.items()
    if hasattr(enum, "categories")
}
SET_PIECE, SUBTYPE = CODES["set_piece"], CODES["subtype"]

_HOME_ADVANTAGE = 0.25  # Added to every skill.
_TEAM_STYLE_WEIGHT = 0.6
_FIRST_CHOICE_STARTS = 0.76
_MOST_EVENTS = 2600  # Ten standard deviations above the mean.

# What a position asks of a man: his depth when the ball is on the halfway line, how far he follows it,
# and leanings that add to his own style.
_DEMANDS = (
    "depth",
    "follow",
    "dribbling",
    "carrying",
    "heading",
    "pressing",
    "fouling",
    "involvement",
    "shooting",
)
_POSITIONS = {
    "GK": (10, 0.13, -9.0, -2.0, -9.0, -5.0, -3.0, 0.0, 0.0),
    "CB": (35, 0.52, -2.5, -0.3, 2.5, 0.6, 0.0, 3.2, 0.0),
    "LB": (48, 0.68, -0.5, 0.0, -0.5, 0.6, 0.0, 1.4, 0.0),
    "RB": (48, 0.68, -0.5, 0.0, -0.5, 0.6, 0.0, 1.4, 0.0),
    "DM": (46, 0.62, -1.0, -0.3, 0.3, 0.0, 0.5, -1.2, 1.0),
    "CM": (54, 0.68, 0.0, 0.0, -0.8, -0.7, 0.0, -1.0, 1.0),
    "AM": (62, 0.68, 0.7, 0.4, -2.0, -2.0, 0.0, -0.8, -0.3),
    "LW": (66, 0.68, 1.3, 0.8, -2.0, -1.0, 0.0, 0.6, 1.5),
    "RW": (66, 0.68, 1.3, 0.8, -2.0, -1.0, 0.0, 0.6, 1.5),
    "ST": (70, 0.64, 0.2, -0.3, 1.2, -2.0, 0.3, -0.4, -0.7),
}


def logistic(logit: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-logit)))


def on_pitch(x: Array, y: Array) -> tuple[Array, Array]:
    """Points beyond a line are folded back, so that they do not pile up on it."""
    x = LENGTH - 1 - np.abs(LENGTH - 2 - np.abs(x - 1))
    return x, WIDTH - 0.5 - np.abs(WIDTH - 1 - np.abs(y - 0.5))


class Matches:
    """The ball is in the coordinates of the side that has it. Side 0 is at home."""

    def __init__(self, world: World, season: Array, teams: Array, rng: np.random.Generator) -> None:
        count = len(teams)
        self.rng = rng
        self.teams = teams
        self._world, self._season = world, season
        self._demands = np.array([_POSITIONS[name] for name in world.players["position"]])
        squads = world.squads[season[:, None], teams]
        rested = rng.random((count, 2, SLOTS)) > _FIRST_CHOICE_STARTS + 0.15 * (np.arange(SLOTS) == KEEPER)
        self.starters = np.where(rested, squads[..., 1], squads[..., 0])
        self.bench = np.where(rested, squads[..., 0], squads[..., 1])
        self.lineup = self.starters.copy()
        # By match, side and slot, for the men now on the pitch.
        self.traits: Arrays = self._traits_of(*np.indices(self.lineup.shape))
        self.booked = np.zeros(self.lineup.shape, dtype=bool)
        self.replaced_at = np.full(self.lineup.shape, np.inf)
        self.sent_off_at = np.full(self.lineup.shape, np.inf)

        self.side = np.zeros(count, dtype=int)
        self.holder = np.zeros(count, dtype=int)
        self.x, self.y = np.zeros(count), np.zeros(count)
        self.restart = np.full(count, SET_PIECE["kick_off"])
        self.clock = np.zeros(count)
        self.period = np.ones(count, dtype=int)
        self.half_time = np.zeros(count)
        self.goals = np.zeros((count, 2), dtype=int)
        self.counter_until = np.zeros(count)
        self.supply = np.full(count, -1)  # The row of the pass that found the holder.
        self.in_air = np.zeros(count, dtype=bool)
        self.in_space = np.zeros(count, dtype=bool)  # He has just been played through, or beaten his man.

        self.next_row = np.arange(count) * _MOST_EVENTS
        self.log = _empty_log(count * _MOST_EVENTS)

    def _traits_of(self, m: Array, side: Array, slot: Array) -> Arrays:
        player, team = self.lineup[m, side, slot], self.teams[m, side]
        people, clubs = self._world.players, self._world.teams
        traits = {name: values[player] for name, values in people.items() if values.dtype.kind in "fb"}
        for skill in SKILLS:
            traits[skill] += _HOME_ADVANTAGE * (0.5 - side) + self._world.growth[self._season[m], player]
        for style in TEAM_STYLES:
            traits[style] += _TEAM_STYLE_WEIGHT * clubs[style][team]
        for column, name in enumerate(_DEMANDS):
            traits[name] = traits.get(name, 0) + self._demands[player, column]
        traits["depth"] += 2.2 * traits["advance"] * np.where(slot == KEEPER, 0.4, 1)
        traits["across"] = (clubs["slot_y"][team, slot] - MIDDLE) * (1 + 0.09 * traits["width"])
        traits["roaming"] = np.where(slot == KEEPER, 0.3, 1 + 0.06 * traits["width"])
        traits["present"] = np.ones(player.shape)
        return traits

    def substitute(self, m: Array, side: Array, slot: Array) -> None:
        self.lineup[m, side, slot] = self.bench[m, side, slot]
        self.replaced_at[m, side, slot] = self.clock[m]
        self.booked[m, side, slot] = False
        for name, values in self._traits_of(m, side, slot).items():
            self.traits[name][m, side, slot] = values

    def own(self, trait: str, m: Array) -> Array:
        """A trait of the man on the ball."""
        return np.asarray(self.traits[trait][m, self.side[m], self.holder[m]])

    def rival(self, trait: str, m: Array, slot: Array | int) -> Array:
        return np.asarray(self.traits[trait][m, 1 - self.side[m], slot])

    def attackers(self, trait: str, m: Array) -> Array:
        return np.asarray(self.traits[trait][m, self.side[m]])

    def defenders(self, trait: str, m: Array) -> Array:
        return np.asarray(self.traits[trait][m, 1 - self.side[m]])

    def chance(self, m: Array, probability: Array | float) -> Array:
        return np.asarray(self.rng.random(len(m)) < probability)

    def noise(self, m: Array, spread: float) -> Array:
        return self.rng.normal(0, spread, len(m))

    def pick(self, weights: Array) -> Array:
        """One column of each row, in proportion to its weight."""
        running = weights.cumsum(axis=1)
        return np.asarray((running < (1 - self.rng.random((len(weights), 1))) * running[:, -1:]).sum(axis=1))

    def shape(self, m: Array, side: Array, x: Array, y: Array) -> tuple[Array, Array]:
        """Where a side's men tend to stand when the ball is at (x, y), in their own coordinates."""
        depth, follow, across = (self.traits[name][m, side] for name in ("depth", "follow", "across"))
        return depth + follow * (x[:, None] - LENGTH / 2), MIDDLE + across + 0.3 * follow * (
            y[:, None] - MIDDLE
        )

    def nearest_defender(self, m: Array, x: Array, y: Array, keenness: str = "pressing") -> Array:
        """The outfield opponent who contests a ball at (x, y)."""
        x, y = LENGTH - x, WIDTH - y
        their_x, their_y = self.shape(m, 1 - self.side[m], x, y)
        gap = np.hypot(their_x - 5 - x[:, None], 0.8 * (their_y - MIDDLE) + MIDDLE - y[:, None])
        pull = 0.22 * self.defenders(keenness, m) + 0.12 * self.defenders("defending", m) - gap / 6.5
        weights = np.exp(pull) * self.defenders("present", m)
        weights[:, KEEPER] = 0
        return self.pick(weights)

    def nearest_attacker(self, m: Array, keenness: str = "involvement") -> Array:
        """The outfield man, of the side in possession, who goes to the ball."""
        x, y = self.x[m], self.y[m]
        their_x, their_y = self.shape(m, self.side[m], x, y)
        gap = np.hypot(their_x - x[:, None], their_y - y[:, None])
        weights = np.exp(0.2 * self.attackers(keenness, m) - gap / 6) * self.attackers("present", m)
        weights[:, KEEPER] = 0
        return self.pick(weights)

    def move_ball(self, m: Array, x: Array, y: Array, seconds: Array | float) -> None:
        self.x[m], self.y[m] = on_pitch(x, y)
        self.clock[m] += seconds

    def give_to(self, m: Array, slot: Array | int) -> None:
        """A team-mate has the ball, and not from a pass."""
        self.holder[m] = slot
        self.supply[m] = -1
        self.in_air[m] = self.in_space[m] = False

    def turn_over(self, m: Array, slot: Array | int) -> None:
        self.side[m] = 1 - self.side[m]
        self.x[m], self.y[m] = LENGTH - self.x[m], WIDTH - self.y[m]
        self.give_to(m, slot)
        breaks = self.chance(m, 0.09 * np.exp(0.3 * self.own("directness", m))) & (self.x[m] < 60)
        self.counter_until[m] = np.where(breaks, self.clock[m] + 16, 0)

    def stop(self, m: Array, set_piece: str, seconds: float) -> None:
        """The side in possession will restart play, after about so long."""
        self.restart[m] = SET_PIECE[set_piece]
        self.clock[m] += seconds * self.rng.uniform(0.6, 1.4, len(m))
        self.counter_until[m] = 0
        self.give_to(m, KEEPER)

    def record(self, m: Array, kind: str, **columns: Any) -> Array:
        """Log an event by the man on the ball, and give its rows."""
        countering = self.clock[m] < self.counter_until[m]
        spot = {"x": self.x[m], "y": self.y[m], "counter_attack": countering}
        return self._write(m, self.side[m], self.holder[m], kind, spot | columns)

    def record_rival(self, m: Array, slot: Array | int, kind: str, **columns: Any) -> Array:
        spot = {"x": LENGTH - self.x[m], "y": WIDTH - self.y[m]}
        return self._write(m, 1 - self.side[m], slot, kind, spot | columns)

    def _write(self, m: Array, side: Array, slot: Array | int, kind: str, columns: dict[str, Any]) -> Array:
        rows: Array = self.next_row[m]
        self.next_row[m] += 1
        who = {"match": m, "team": self.teams[m, side], "player": self.lineup[m, side, slot]}
        for name, values in (who | columns | {"type": kind, "clock": self.clock[m]}).items():
            self.log[name][rows] = CODES[name][values] if isinstance(values, str) else values
        self.log["period"][rows] = self.period[m]
        return rows


def _empty_log(rows: int) -> Arrays:
    """Unknown is -1 for a code and NaN for a measure."""
    return (
        {name: np.full(rows, -1, np.int8) for name in (*CODES, "period", "success")}
        | {name: np.full(rows, -1, np.int32) for name in ("match", "team", "player", "recipient")}
        | {
            name: np.full(rows, np.nan, np.float32)
            for name in ("clock", "x", "y", "end_x", "end_y", "provider_xg")
        }
        | {flag: np.zeros(rows, bool) for flag in schema.EVENT_FLAGS}
    )
