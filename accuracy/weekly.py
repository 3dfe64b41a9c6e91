"""The digest: a made-up season comes in as weekly exports, and a few young players become better."""

import numpy as np
import polars as pl
from polars import col

from accuracy.page import percent, table
from scoutline import Workspace
from scoutline.models.ability import rises as model
from scoutline.profiles.lines import match_lines
from scoutline.simulation import League

SEEDS = range(500, 506)  # The method and its threshold were chosen on other seeds.
WITHIN = 10  # Matches.
_OF_AN_EXPORT = (
    "goals non_penalty_goals shots shots_on_target assists key_passes touches touches_in_box passes "
    "passes_completed passes_received long_passes long_passes_completed forward_passes "
    "forward_passes_completed progressive_passes passes_into_final_third passes_into_box deep_completions "
    "through_balls crosses corners carries progressive_carries take_ons take_ons_won fouls_won tackles "
    "interceptions recoveries aerials aerials_won defensive_duels defensive_duels_won attacking_duels "
    "attacking_duels_won"
)
_RIVALS = (
    "minutes",
    "goals",
    "shots",
    "touches",
    "passes_completed",
    "progressive_passes",
    "defensive_duels_won",
)


def weekly_exports(league, rounds):
    """After each round, the table of the season so far."""
    lines = match_lines(league.play(0, rounds * league.teams // 2)).join(
        league.fixtures()["match_id", "round"], "match_id"
    )
    age = (pl.date(league.first_year + 1, 6, 30) - col("birth_date")).dt.total_days() // 365.25
    people = league.true_players().select("player_id", "player", "team", "position", age=age.cast(int))
    for last in range(1, rounds + 1):
        totals = lines.filter(col("round") <= last).group_by("player_id")
        totals = totals.agg(col("minutes").sum().round(), col(_OF_AN_EXPORT.split()).sum(), matches=pl.len())
        yield people.join(totals, "player_id", maintain_order="left").drop("player_id")


def follow(league, folder, rounds=38, since=1):
    """Run the scheduler's command each week. Gives the round in which each player is named."""
    workspace, export = Workspace(folder / "workspace"), folder / "exports" / "Made-up League 2024-25.csv"
    export.parent.mkdir(parents=True)
    alerts = {}
    for number, rows in list(enumerate(weekly_exports(league, rounds), 1))[since - 1 :]:
        rows.write_csv(export)
        told = workspace.digest(import_from=export.parent, dataset="league", seen=True).rows
        alerts |= dict.fromkeys(told["player"], number)
    return alerts


def score(league, alerts):
    """The jumpers who are named in time, and the alerts that are noise."""
    jumpers, start = set(league.true_risers()["player"]), league.rise_after
    true = {name: number for name, number in alerts.items() if name in jumpers and number > start}
    return sum(number <= start + WITHIN for number in true.values()), len(alerts) - len(true)


def _totals(leagues, alerts):
    found, noise = np.sum([score(*pair) for pair in zip(leagues, alerts, strict=True)], axis=0)
    return found / sum(league.risers for league in leagues), int(noise), sum(map(len, alerts))


def _gains(league):
    """For each young player and round: the last five to ten rounds against the earlier ones, as a z-score."""
    weeks = pl.concat(rows.with_columns(round=n) for n, rows in enumerate(weekly_exports(league, 38), 1))
    weeks = weeks.filter(col("age") <= 23).select("player", "round", pl.col(_RIVALS).cast(pl.Float64))
    pairs = weeks.join(weeks.filter(col("round") >= 4), "player", suffix="_then")
    pairs = pairs.filter((col("round") - col("round_then")).is_between(5, WITHIN))

    def gain(name, per):
        share = 1 - col(f"{per}_then") / col(per)
        return (col(name) * (1 - share) - col(f"{name}_then")) / (col(name) * share * (1 - share)).sqrt()

    gains = {f"{name} per {per}": gain(name, per) for name in _RIVALS for per in ("round", "minutes")}
    return pairs.select("player", "round", **gains).fill_nan(None)


def best_rival(leagues, noise):
    """A rise in one figure. It gets the figure and the threshold that suit these very seasons best."""
    gains, results = list(map(_gains, leagues)), [(0, 0, 0)]
    for name in gains[0].columns[2:]:
        for least in pl.concat(gains).group_by("player").agg(pl.max(name))[name].drop_nulls().top_k(80):
            named = (
                each.filter(col(name) >= least).group_by("player").agg(pl.min("round")) for each in gains
            )
            results.append(_totals(leagues, [dict(each.rows()) for each in named]))
    return max((each for each in results if each[1] <= max(noise, each[2] / 5)), key=lambda r: (r[0], -r[1]))


@table
def rises(bench):
    for size in (4, 3, 2):
        leagues = [League(seed=s, twins=0, risers=8, rise=size, rise_after=10 + 3 * (s % 6)) for s in SEEDS]
        alerts = [follow(league, bench.scratch / f"weekly-{size}-{league.seed}") for league in leagues]
        found, noise, count = _totals(leagues, alerts)
        rival = best_rival(leagues, noise)
        yield {
            "Jump, in standard deviations": size,
            "Found within ten matches": percent(found, 0),
            "Alerts that are noise": f"{noise} of {count}",
            "Rival: found": percent(rival[0], 0),
            "Rival: noise": f"{rival[1]} of {rival[2]}",
        }


@table
def rises_in_real_leagues(bench):
    """With each club's matches shuffled, every alert is noise."""
    data = bench.dataset("wyscout")
    lines = data.lines.filter(~col("tournament")).join(
        data.profiles["player_id", "season", "age"], ["player_id", "season"]
    )
    orders = {"As they were played": [col("date")]}
    orders["Shuffled, mean of five"] = [pl.struct("match_id", "team").hash(seed) for seed in range(5)]
    for label, keys in orders.items():
        seasons = (lines.with_columns(step=key.rank("dense").over("team")) for key in keys)
        named = sum(_named(league) for season in seasons for league in season.partition_by("competition"))
        young = lines.filter(col("age") <= 23)["player_id"].n_unique()
        yield {"Order of the matches": label, "Young players": young, "Named": f"{named / len(keys):g}"}


def _named(lines):
    numbers, spell = ["minutes", *(key for key in model.METRICS if key in lines)], ["player_id", "team"]
    players = lines.group_by(spell, maintain_order=True).agg(
        is_young=(col("age") <= 23).any(), is_keeper=(col("position") == "GK").any()
    )
    players = players.with_columns(has_moved=pl.len().over("player_id") > 1).with_row_index("spell")
    steps = players.select("spell", *spell).join(lines.select("step").unique(), how="cross")
    totals = steps.join(lines.select(*spell, "step", *numbers), [*spell, "step"], "left").sort("step")
    totals = totals.with_columns(col(numbers).fill_null(0).cum_sum().over("spell"))
    weeks = (model.rises(players, totals.filter(col("step") <= week)) for week in range(2, 39))
    return pl.concat(weeks)["player_id"].n_unique()
