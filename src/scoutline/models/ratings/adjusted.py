"""The adjusted rating: action values per 90, less what the setting gave him, shrunk on thin evidence."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from polars import col

from scoutline.domain.arrays import Array
from scoutline.domain.groups import group_numbers, group_sums
from scoutline.domain.positions import PEER_GROUP
from scoutline.models.ratings.actions import PARTS

KEY = ("player_id", "season")
FEWEST_MATCHES = 10
# Noise is measured from how a man differs from himself, so some must have played more than once.
FEWEST_REPEATS = 100
TEAM_PARTS = {"team_defence": "Share of the team's defence", "team_mates": "Allowance for team-mates"}
INTERVAL = 0.9
_INTERVAL_WIDTH = 1.645
# The share of his team-mates' mean edge that is taken to rub off on a player's own numbers.
TEAM_MATE_SHARE = 0.33
# Defending off the ball leaves no event, so each position takes a share of how little xG its team allows.
_DEFENCE_SHARES = {
    "GK": 0.0,
    "CB": 0.22,
    "LB": 0.18,
    "RB": 0.18,
    "DF": 0.2,
    "DM": 0.19,
    "CM": 0.14,
    "MF": 0.14,
}
_FORWARDS_DEFENCE_SHARE = 0.09
_DEFENCE_PRIOR = 6  # Matches.
# Before any evidence, an opponent is average with the weight of this many player-matches (about five games).
_OPPONENT_PRIOR = 50
# A position borrows the others' spread with the weight of this many players, which steadies a small dataset.
_BORROWED_PLAYERS = 8
_BORROWED_NINETIES = 15
# A thin sample is mostly cameos against tired legs, which mislead more than chance alone would. In nineties.
_CAMEOS = 3
_ROUNDS = 4

# Where a position's job differs, how much a man's difference from the usual counts. A striker is there to
# get shots, and a keeper's long kicks say more about his coach than about him.
EMPHASIS = {
    "GK": {"creating": 0.2, "progressing": 0.2, "keeping_the_ball": 0.5, "defending": 0.5},
    "CB": {"duelling": 2.0},
    "ST": {"shooting": 1.8, "carrying": 0.75, "duelling": 0.75}
    | dict.fromkeys(["progressing", "keeping_the_ball", "defending"], 0.6),
}


@dataclass(frozen=True)
class Rated:
    # KEY, rating, low, high and position_mean; then PARTS and TEAM_PARTS, which add up to the rating.
    players: pl.DataFrame
    match_ratings: pl.Series  # One for each line.


def can_rate(lines: pl.DataFrame) -> bool:
    repeats = len(lines) - lines.select(KEY).n_unique()
    return lines["match_id"].n_unique() >= FEWEST_MATCHES and repeats >= FEWEST_REPEATS


def main_of(column: str) -> pl.Expr:
    """Within a group of lines, the value with most minutes."""
    return col(column).sort_by(col("minutes").sum().over(column).round(3), column).drop_nulls().last()


def rate(lines: pl.DataFrame) -> Rated:
    """From lines that have PARTS and their setting: opponent, venue, possession and xg_against."""
    players = lines.group_by(KEY).agg(main_of("position"), main_of("team")).sort(KEY)
    player, side = group_numbers(lines, *KEY), group_numbers(lines, "match_id", "team")
    group = group_numbers(players.select(col("position").replace_strict(PEER_GROUP, default="")), "position")
    outfield = players["position"].ne_missing("GK").to_numpy()
    nineties = np.maximum(lines["minutes"].to_numpy(), 1) / 90
    played = np.bincount(player, nineties)

    values = lines.with_columns(col("defending") * _time_without_the_ball()).select(*PARTS).to_numpy()
    usual = _usual(group_sums(player, values), played, group, outfield)
    edges = values - usual[player] * nineties[:, None]
    edges -= _setting(lines, edges, nineties, player, group[player])
    emphasis = [
        [EMPHASIS.get(position, {}).get(part, 1.0) for part in PARTS] for position in players["position"]
    ]
    edges *= np.array(emphasis)[player]

    games = lines.group_by("season", "team").agg(games=col("match_id").n_unique())
    available = players.join(games, on=["season", "team"], maintain_order="left")["games"].to_numpy()
    parts, variance = _shrunk(edges, nineties, player, group, outfield, np.minimum(played / available, 1))
    # The more of the play goes through a man, the more of him rubs off.
    involvement = outfield * ((usual + parts).sum(axis=1) / usual.sum(axis=1).clip(0.01)).clip(0.3, 3)
    mates = _mean_of_the_others(parts.sum(axis=1)[player], nineties * involvement[player], side)
    duty = players["position"].replace_strict(_DEFENCE_SHARES, default=_FORWARDS_DEFENCE_SHARE).to_numpy()

    def over_his_matches(by_line: Array) -> Array:
        # The less he has played, the less his team has to do with his rating.
        return np.asarray(np.bincount(player, nineties * by_line) / (played + 2))

    from_team = {
        "team_defence": duty * over_his_matches(_xg_spared(lines)),
        "team_mates": -TEAM_MATE_SHARE * outfield * over_his_matches(mates),
    }
    base = usual.sum(axis=1) + sum(from_team.values())
    rating = base + parts.sum(axis=1)
    margin = _INTERVAL_WIDTH * np.sqrt(variance)
    table = players.select(KEY).with_columns(
        rating=rating,
        low=rating - margin,
        high=rating + margin,
        position_mean=usual.sum(axis=1),
        **dict(zip(PARTS, (usual + parts).T, strict=True)),
        **from_team,
    )
    # A cameo counts as half a match, so that one touch in stoppage time cannot top the chart.
    by_match = base[player] + edges.sum(axis=1) / np.maximum(nineties, 0.5)
    return Rated(table, pl.Series("rating", by_match))


def _usual(totals: Array, played: Array, group: Array, outfield: Array) -> Array:
    """His position's mean per 90. A rare position leans on the others, or he would be his own mean."""
    kind = outfield.astype(int)
    overall = group_sums(kind, totals)[kind] / np.bincount(kind, played)[kind, None]
    own = group_sums(group, totals)[group] + _BORROWED_NINETIES * overall
    return np.asarray(own / (np.bincount(group, played)[group, None] + _BORROWED_NINETIES))


def _time_without_the_ball() -> pl.Expr:
    """Scales defending to a team that has half of the ball."""
    without = 1 - col("possession").mean().over("season", "team").fill_null(0.5)
    return (0.5 / without.clip(0.25, 0.75)).sqrt()


def _setting(lines: pl.DataFrame, edges: Array, nineties: Array, player: Array, group: Array) -> Array:
    """What the opponent and the venue added to each line, fitted in turn with the players' own effects."""
    opponent, venue = group_numbers(lines, "season", "opponent"), lines["venue"].to_numpy()
    time = nineties[:, None]
    # An easy opponent adds more shots to a striker than to a defender, so effects scale with the position.
    spread = np.sqrt(group_sums(group, edges**2) / np.bincount(group, nineties)[:, None])[group] + 1e-9
    setting = np.zeros_like(edges)
    for _ in range(_ROUNDS):
        own = group_sums(player, edges - setting) / (np.bincount(player, nineties) + 3)[:, None]
        rest = (edges - own[player] * time) / spread
        at_home = venue[:, None] * (venue @ rest / (nineties @ venue**2 + _OPPONENT_PRIOR))
        against = (
            group_sums(opponent, rest - at_home * time)
            / (np.bincount(opponent, nineties) + _OPPONENT_PRIOR)[:, None]
        )
        setting = spread * time * (against[opponent] + at_home)
    return setting


def _shrunk(
    edges: Array, nineties: Array, player: Array, group: Array, outfield: Array, share_played: Array
) -> tuple[Array, Array]:
    """Empirical Bayes, by part and position: each player's parts, and their sum's variance."""
    played = np.bincount(player, nineties)
    rates = group_sums(player, edges) / played[:, None]
    # Cameos are lumpy, so they say less about noise than their minutes suggest.
    steadiness = 1 / np.maximum(nineties, 0.3)
    residuals = (edges - rates[player] * nineties[:, None]) * np.sqrt(steadiness)[:, None]
    freedom = steadiness * nineties * (1 - nineties / played[player])

    # Coaches pick their better players, so a man who seldom plays starts from a lower expectation.
    expected = np.zeros_like(rates)
    for members in (outfield, ~outfield):
        weight = played[members]
        picked = share_played[members] - weight @ share_played[members] / (weight.sum() + 1e-9)
        expected[members] = np.outer(picked, (weight * picked) @ rates[members] / (weight @ picked**2 + 10))
    surprise = rates - expected

    def spreads(members: Array) -> tuple[Array, Array]:
        """The covariance of the parts from match to match, and from player to player."""
        own = residuals[members[player]]
        noise = own.T @ own / max(freedom[members[player]].sum(), 1)
        seen = (surprise[members] * played[members, None]).T @ surprise[members]
        return noise, (seen - members.sum() * noise) / max(played[members].sum(), 1)

    evidence = played**2 / (played + _CAMEOS)
    pooled = {True: spreads(outfield), False: spreads(~outfield)}
    parts, variance = np.zeros_like(rates), np.zeros(len(rates))
    for members in (group == number for number in range(group.max() + 1)):
        trust = members.sum() / (members.sum() + _BORROWED_PLAYERS)
        borrowed = pooled[bool(outfield[members][0])]
        noise, talent = (
            trust * own + (1 - trust) * all_ for own, all_ in zip(spreads(members), borrowed, strict=True)
        )
        sizes, axes = np.linalg.eigh(talent)
        # Even where no difference between players shows yet, some is assumed.
        talent = (axes * sizes.clip(0)) @ axes.T
        talent += np.diag(1e-12 + (0.015 * noise - talent).diagonal().clip(0))
        kept = talent.diagonal() / (talent.diagonal() + noise.diagonal() / evidence[members, None])
        parts[members] = expected[members] + kept * surprise[members]
        missed = ((1 - kept) @ talent * (1 - kept)).sum(axis=1)
        variance[members] = missed + (kept @ noise * kept).sum(axis=1) / evidence[members]
    return parts, variance


def _mean_of_the_others(values: Array, weights: Array, side: Array) -> Array:
    """For each line, the weighted mean over the other lines of his side."""
    weighted = weights * values
    others = np.maximum(np.bincount(side, weights)[side] - weights, 1)
    return np.asarray((np.bincount(side, weighted)[side] - weighted) / others)


def _xg_spared(lines: pl.DataFrame) -> Array:
    """For each line, how much less xG a match his team allows than its competition's average, shrunk."""
    edition, team = ("season", "competition"), ("season", "competition", "team")
    sides = lines.unique(["match_id", "team"], maintain_order=True)
    sides = sides.with_columns(spared=col("xg_against").mean().over(edition) - col("xg_against"))
    teams = sides.group_by(team).agg(col("spared").sum() / (pl.len() + _DEFENCE_PRIOR))
    return lines.select(team).join(teams, on=team, maintain_order="left")["spared"].to_numpy()
