"""The level and potential, against judges that they never read."""

from functools import cache

import numpy as np
import polars as pl
from polars import col

from accuracy.page import by, percent, shown, table
from scoutline.data.ability import club_strengths
from scoutline.data.prices import links
from scoutline.data.projection import outlook_of
from scoutline.models.ability.evaluation import position_and_age
from scoutline.models.ability.scale import to_level
from scoutline.scouting.ability.evaluation import AGREEMENT, RESULTS, TIERS
from scripts.fit_ability.judges import valuation, with_places
from scripts.fit_ability.leagues import rated_clubs

TABLE_DATA = {"World": "world", "FBref": "fbref"}
_CHARGES_FOR_AGE = (0.5, 1, 1.5, 2, 2.5, 3, 3.5)


@cache
def _level_tests(bench, name, season):
    return (bench.dataset(name) if name == "world" else bench.priced(name)).level.evaluate(season=season)


@table
def level(bench):
    for label, name, season in (
        ("FBref 2022/23", "fbref", "2022/23"),
        ("FBref 2023/24", "fbref", "2023/24"),
        ("Wyscout events 2017/18", "wyscout", "2017/18"),
    ):
        tests = by(_level_tests(bench, name, season).rows, "test")
        overall, mates, equal, equal_mates = (tests[test] for test in AGREEMENT.values())
        yield {
            "Data": label,
            "Players": overall["sample"],
            "Level": f"{overall['result']:.2f} / {mates['result']:.2f}",
            "Regression": f"{overall['rival']:.2f} / {mates['rival']:.2f}",
            "Level, at equal minutes": f"{equal['result']:.2f} / {equal_mates['result']:.2f}",
        }


@table
def level_checks(bench):
    for label, name, season, wanted in (
        ("World", "world", "2023/24", (RESULTS, TIERS, "points by", "correlation with his")),
        ("FBref", "fbref", "2023/24", (RESULTS, "correlation with his")),
        ("Wyscout events", "wyscout", "2017/18", ("log loss",)),
    ):
        for row in _level_tests(bench, name, season).rows.to_dicts():
            if row["test"].startswith(wanted):
                digits = 3 if row["test"].startswith("log loss") else 2
                yield {
                    "Test": row["test"][0].upper() + row["test"][1:],
                    "Data": label,
                    "Cases": row["sample"],
                    "Level": shown(row["result"], digits),
                    "Rival": row["rival_is"] and f"{row['rival']:.{digits}f}, {row['rival_is']}",
                }


@table
def level_after_a_move(bench):
    for label, name in TABLE_DATA.items():
        [steps] = _level_tests(bench, name, "2023/24").details.values()
        for row in steps.to_dicts():
            yield {"Data": label} | {key.replace("_", " ").capitalize(): cell for key, cell in row.items()}


def _with_pasts(data):
    players = with_places(data.full_profiles.filter(~col("tournament")), data).sort("player_id", "end")
    was_in_england = (col("competition").shift().over("player_id") == "Premier League") & (
        col("country") != "ENG"
    )
    return players.with_columns(step=col("club_score").diff().over("player_id"), left_england=was_in_england)


def _bias(players, judge):
    """The level less what the judge implies, in points. Each group's own control is left out for its row."""
    players = players.filter(col("minutes") >= 900).drop_nulls([judge, "age", "level"])
    place = col("club_score").rank("dense", descending=True).over("competition")
    groups = {
        "Two leading clubs of a smaller top league": ~col("big") & (col("tier") == 1) & (place <= 2),
        "New at a much stronger club": col("step") > 1,
        "New at a much weaker club": col("step") < -1,
        "Former Premier League players": col("left_england"),
        "Keepers": col("position") == "GK",
        "21 or under": col("age") <= 21,
        "31 or over": col("age") >= 31,
    }
    controls = position_and_age(players)
    for name, group in groups.items():
        own = np.column_stack([np.ones(len(players)), controls[:, -3:]]) if name == "Keepers" else controls
        inputs = np.column_stack([own, players["level"]])
        weights = np.linalg.lstsq(inputs, players[judge], rcond=None)[0]
        found = players.with_columns(bias=(inputs @ weights - players[judge]) / weights[-1]).filter(group)
        yield name, f"{found['bias'].mean():+z.1f} ({found.height:,})" if found.height >= 10 else None


@table
def level_bias(bench):
    world, fbref, game = bench.dataset("world").view, bench.priced("fbref").view, bench.priced("fifa").view
    exports = _with_pasts(world).filter(season="2023/24")
    exports = exports.with_columns(
        price=valuation(
            exports.with_columns(col("end").dt.offset_by("-5mo")), bench.priced("world").view, 0
        ).log()
    )
    exports = exports.filter(
        col("price").is_not_null().filter(col("minutes") >= 900).mean().over("competition") >= 0.7
    )
    ratings = (
        game.profiles.join(links(game), on="player_id")
        .drop_nulls("transfermarkt_id")
        .select("transfermarkt_id", "overall")
    )
    tables = _with_pasts(bench.dataset("fbref").view).join(links(fbref), on="player_id")
    judged = {
        "World 2023/24, valuations": dict(_bias(exports, "price")),
        "FBref 2019/20, FIFA 21": dict(
            _bias(tables.filter(season="2019/20").join(ratings, on="transfermarkt_id"), "overall")
        ),
    }
    for group in next(iter(judged.values())):
        yield {"Group": group} | {label: found[group] for label, found in judged.items()}


@cache
def _two_years_on(bench):
    """Everyone in the middle of 2024, with what 2025/26 says of him. The prices of 2024 are known."""
    world, later = bench.dataset("world").view, bench.dataset("later").view
    score, low, high = map(to_level, outlook_of(world).interval(2))
    players = with_places(world.full_profiles.with_columns(expected=score, low=low, high=high), world)
    players = (
        players.filter(col("end").dt.year() >= 2023, col("season") != "2022/23")
        .sort("end")
        .unique("player_id", keep="last")
    )
    after = with_places(later.full_profiles, later).filter(col("end").dt.year() > 2025).sort("minutes")
    after = after.unique("player_id", keep="last").select(
        "player_id", later="level", arrived=col("big") & (col("minutes") >= 450)
    )
    return players.join(after, on="player_id", how="left").drop_nulls("potential")


@table
def potential(bench):
    young = _two_years_on(bench).filter(col("age") <= 22, ~col("big"))

    def found(players, rating, top):
        return players.top_k(top, by=rating)["arrived"].sum()

    charged = [col("level") - points * col("exact_age") for points in _CHARGES_FOR_AGE]
    charge = max(charged, key=lambda rating: found(young.filter("fitted"), rating, 200))
    for label, players in (
        ("Countries left out of the fit", young.filter(~col("fitted"))),
        ("Countries in the fit", young.filter("fitted")),
        ("All", young),
    ):
        yield {
            "Players": f"{label} ({players.height:,})",
            "Reached the big five": players["arrived"].sum(),
        } | {
            name: f"{found(players, rating, 100)} / {found(players, rating, 200)}"
            for name, rating in (
                ("Potential", "potential"),
                ("Level", "level"),
                ("Level less a charge for age", charge),
            )
        }


@table
def potential_intervals(bench):
    seen = _two_years_on(bench).filter(~col("fitted"), season="2023/24").drop_nulls("later")
    ages = {"19 or under": (0, 19), "20 to 22": (20, 22), "23 to 28": (23, 28), "29 or over": (29, 99)}
    for label, limits in ages.items():
        some = seen.filter(col("age").is_between(*limits))
        above, below = some.select(
            (col("later") > col("high")).mean(), below=(col("later") < col("low")).mean()
        ).row(0)
        yield {
            "Age": label,
            "Seen again": some.height,
            "Inside": percent(1 - above - below, 0),
            "Above": percent(above, 0),
            "Below": percent(below, 0),
        }


@table
def keepers(bench):
    for label, name in TABLE_DATA.items():
        data = bench.dataset(name).view
        rate = (col("goals_prevented").sum() / col("minutes").sum()).over("player_id")
        rows = with_places(data.full_profiles, data).filter(position="GK").with_columns(prevented=rate)
        rows = rows.filter("big", col("minutes") >= 900, season="2023/24")
        figures = rows.select(
            pl.len(), club=pl.corr("level", "club_score"), saves=pl.corr("level", "prevented")
        )
        yield {"Data": label} | dict(
            zip(("Keepers", "With his club", "With goals prevented"), figures.row(0), strict=True)
        )


@table
def womens_clubs(bench):
    data = bench.dataset("women").view
    clubs = rated_clubs(club_strengths(data), pl.read_csv(bench.data / "women/club-ratings.csv"))
    goals = data.spells.group_by("club_id").agg(scored=col("goals").sum() / col("minutes").sum())
    leagues = (
        clubs.join(goals, on="club_id")
        .group_by("competition")
        .agg(
            pl.len(),
            *(pl.corr(name, "rating", method="spearman").alias(name) for name in ("score", "scored")),
        )
    )
    leagues = leagues.filter(col("len") >= 6)
    for label, name in (("Club strength", "score"), ("Goals scored", "scored")):
        figures = leagues[name]
        yield {
            "Measure": label,
            "Leagues": len(figures),
            "Mean": figures.mean(),
            "Worst": figures.min(),
            "Best": figures.max(),
        }
