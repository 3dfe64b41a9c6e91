"""Spells of a made-up world in which every player's ability and every league's strength is known."""

import numpy as np
import polars as pl

POSITIONS = ["GK", "CB", "CB", "LB", "RB", "DM", "CM", "AM", "LW", "RW", "ST"] * 2
RATES = {"goals": 0.15, "xg": 0.15, "assists": 0.1, "progressive_carries": 2, "progressive_passes": 4}


def pyramid(strengths, seasons=("2022/23",), clubs=10, moving=0.2, seed=0):
    """Each summer some men swap places with others of about their ability, as if clubs had picked them."""
    rng = np.random.default_rng(seed)
    places = [
        (league, strength, f"{league} club {club}", position)
        for league, strength in strengths.items()
        for club in range(clubs)
        for position in POSITIONS
    ]
    league, strength, club, position = map(np.array, zip(*places, strict=True))
    club_number = np.arange(len(places)) // len(POSITIONS)
    ability = (
        strength + rng.normal(0, 0.45, club_number.max() + 1)[club_number] + rng.normal(0, 0.6, len(places))
    )
    who, tables = np.arange(len(places)), []
    for season in seasons:
        own = ability[who]
        team = (np.bincount(club_number, own) / len(POSITIONS))[club_number]
        share = 1 / (1 + np.exp(-1.3 * (own - team) - rng.normal(0, 0.7, len(own))))
        minutes = np.round(3060 * share) + 1
        output = minutes / 90 * np.exp(0.3 * (own - strength))
        table = {"player_id": who.astype(str), "competition": league, "club_id": club, "team": club}
        table |= {"position": position, "minutes": minutes, "matches": np.ceil(minutes / (50 + 40 * share))}
        table |= {name: rng.poisson(rate * output).astype(float) for name, rate in RATES.items()}
        table |= {"ability": own, "value": 8e6 * np.exp(own + rng.normal(0, 0.3, len(own))), "age": 26}
        table |= {"price_age": 26, "height": 180.0}
        tables.append(
            pl.DataFrame(table).with_columns(season=pl.lit(season), tournament=False, gender=pl.lit("men"))
        )
        for job in dict.fromkeys(POSITIONS):
            movers = np.flatnonzero((position == job) & (rng.random(len(own)) < moving))
            movers = movers[np.argsort(own[movers] + rng.normal(0, 1, len(movers)))][: len(movers) // 2 * 2]
            who[movers] = who[movers.reshape(-1, 2)[:, ::-1].ravel()]
    return pl.concat(tables)


def as_an_export(spells):
    names = {"team": "Team", "position": "Position", "age": "Age", "minutes": "Minutes", "matches": "Matches"}
    names |= {"value": "Market value", "goals": "Goals", "xg": "xG", "assists": "Assists"}
    names |= {"progressive_carries": "Progressive carries", "progressive_passes": "Progressive passes"}
    return spells.select(
        ("Made Up" + pl.col("player_id")).alias("Player"), **{new: old for old, new in names.items()}
    )
