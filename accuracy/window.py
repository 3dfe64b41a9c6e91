"""League points and the advice on a club's own players, against the season that followed."""

import numpy as np
import polars as pl
from polars import col

from accuracy.page import percent, table
from scoutline.data.ability import club_strengths
from scoutline.domain.errors import UnsupportedError
from scoutline.models.squads.advice import KEEP, LOAN_OUT, RELEASE, RENEW
from scoutline.models.squads.points import Season
from scoutline.scouting.squads.decisions import Decisions
from scoutline.scouting.squads.questions import SquadOptions
from scoutline.scouting.squads.roster import Roster
from scripts.fit_points import fitted_clubs, seasons_ahead

BEFORE, AFTER = "2022/23", "2023/24"
_EVERY_CLUB = {"world": 4, "fbref": 1}
_CHARGES_FOR_AGE = (0, 0.01, 0.02, 0.04, 0.06, 0.1)  # Of the minutes, for a year.


def _rms(errors):
    return float(np.sqrt(np.mean(np.asarray(errors) ** 2)))


@table
def points(bench):
    earlier = fitted_clubs(bench)
    for label, name, figure in (
        ("FBref, points", "fbref", "points"),
        ("FBref, goal difference", "fbref", "goals"),
        ("World, goal difference", "world", "goals"),
    ):
        clubs = seasons_ahead(bench.dataset(name).view, BEFORE)
        seasons = [(Season(league, n), side) for league, n, side in clubs["league", "matches", "side"].rows()]
        matches = clubs["matches"].to_numpy()
        said = np.array([getattr(season, figure)(side) for season, side in seasons])
        said, truth = (
            said * (matches[:, None] if figure == "goals" else 1),
            clubs[figure].to_numpy() * matches,
        )
        known = earlier.drop_nulls(figure)
        line = np.linalg.lstsq(_last_season(known), known[figure].to_numpy())[0]
        yield {
            "Data": label,
            "Clubs": clubs.height,
            "Error": f"{_rms(said[:, 0] - truth):.1f}",
            "From last season's goal difference": f"{_rms(_last_season(clubs) @ line * matches - truth):.1f}",
            "Inside the 80% interval": percent(np.mean((said[:, 1] <= truth) & (truth <= said[:, 2])), 0),
        }


def _last_season(clubs):
    """A club that has changed its league has none there, so it counts as one that went up or down."""
    is_new = col("goals_before").is_null()
    terms = clubs.select(
        col("goals_before").fill_null(0), one=1, new=is_new, down=is_new & (col("club") > col("league"))
    )
    return terms.cast(pl.Float64).to_numpy()


def _advised(data, every):
    """The players of clubs whose league has the next season too, with what they did in it, anywhere."""
    then, strengths = data.as_of(BEFORE), club_strengths(data).drop_nulls("club_id")
    seen_again = strengths.filter(season=AFTER)
    clubs = strengths.filter(season=BEFORE).join(seen_again, on=["club_id", "competition"], how="semi")
    tables = []
    for club_id in clubs["club_id"].unique().sort()[::every]:
        try:
            roster = Roster(then, SquadOptions(team=club_id))
        except UnsupportedError:
            continue
        members = roster.members.with_columns(advice=pl.Series(Decisions(roster, roster.members).advice))
        tables.append(members.with_columns(ours=roster.score).filter(~col("borrowed").fill_null(False)))
    later = (
        data.full_profiles.filter(col("season").is_in([AFTER, AFTER[:2] + AFTER[-2:]]), ~col("tournament"))
        .sort("minutes")
        .unique("player_id", keep="last")
        .select("player_id", share=col("minutes_share"), club="club_score")
    )
    players = pl.concat(tables).drop_nulls(["age", "minutes_share"]).join(later, on="player_id", how="left")
    return players.with_columns(col("share").fill_null(0), step=7 * (col("club") - col("ours")))


@table
def decisions(bench):
    for label, name in (("World", "world"), ("FBref", "fbref")):
        players = _advised(bench.dataset(name).view, _EVERY_CLUB[name])
        # A loan is advice for the young who play little, which a rule of minutes would release.
        players = players.filter(col("advice") != LOAN_OUT)
        kept, released = col("advice").is_in([KEEP, RENEW]), col("advice") == RELEASE

        def by_rule(charge, kept=kept, released=released):
            """It keeps and releases as many at each club."""
            score = col("minutes_share") - charge * (col("age") - 23).clip(0)
            place = score.rank("ordinal", descending=True).over("club_id")
            return place <= kept.sum().over("club_id"), place > (~released).sum().over("club_id")

        def gap(groups, players=players):
            return players.select(
                col("share").filter(groups[0]).mean() - col("share").filter(groups[1]).mean()
            ).item()

        rule = max(map(by_rule, _CHARGES_FOR_AGE), key=gap)
        for method, groups in (("Our advice", (kept, released)), ("Minutes and age", rule)):
            for group, test in zip(("Keep or renew", "Release"), groups, strict=True):
                some = players.filter(test)
                yield {
                    "Data": label,
                    "By": method,
                    "Group": group,
                    "Players": some.height,
                    "Share of minutes": percent(some["share"].mean(), 0),
                    "Level of his club, against ours": f"{some['step'].mean():+.1f}",
                    "A regular at our level or above": percent(
                        some.select(
                            ((col("share") >= 0.4) & (col("step") >= -3)).fill_null(False).mean()
                        ).item(),
                        0,
                    ),
                }
