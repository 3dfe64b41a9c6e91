"""Questions about expected goals."""

from scoutline.scouting.options import Texts, argument, option
from scoutline.scouting.question import Question, season_option, seed_option

_TEAM = "A team, by its name or part of it."


class _OfShots(Question):
    needs = ("shots",)
    by_place = ("season",)

    season: str | None = season_option()
    competition: str | None = option(None, "A competition, by its name or part of it.")


class Shots(_OfShots):
    """List shots with their xG."""

    name, command = "xg.shots", "xg shots"
    example = "xg shots --player salah --plot shots.png"
    answered_by = "chances.shot_list"
    picture = "the shot map"

    team: str | None = option(None, _TEAM)
    player: str | None = option(None, "A player, by name or id.")
    match: str | None = option(None, "A match id.")


class Match(Question):
    """Show a match's xG, and the chances of a win, draw and loss."""

    name, command = "xg.match", "xg match"
    example = "xg match wyscout:2500089"
    answered_by = "chances.one_match"
    needs = ("shots",)
    picture = "the running xG and the shots"

    match_id: str = argument("A match id.", flag="match", metavar="ID")


class PointsTable(_OfShots):
    """Rank teams by expected points."""

    name, command = "xg.table", "xg table"
    example = "xg table --season 2017/18"
    answered_by = "chances.points_table"
    picture = "points against expected points"


class Finishers(_OfShots):
    """Compare players' goals with their xG: will the goals last?"""

    name, command = "xg.players", "xg players"
    example = "xg players --min-shots 50"
    answered_by = "chances.finishers"
    picture = "goals less xG with intervals"

    team: str | None = option(None, _TEAM)
    min_shots: int = option(0, "Only players with this many shots.", least=0)
    career: bool = option(False, "Add up each player's seasons.")


class HoldingOut(Question):
    needs = ("shots",)

    hold_out: Texts = option((), "A season not to train on.", metavar="SEASON")
    hold_out_competition: Texts = option((), "A competition not to train on.", metavar="NAME")
    seed: int = seed_option()


class Train(HoldingOut):
    """Fit xG to your own shots, and use that model from now on."""

    name, command, changes = "xg.train", "xg train", True
    example = "xg train --hold-out 2018"
    answered_by = "training.train_model"
    by_place = ("hold_out", "hold_out_competition", "model", "seed")

    model: str = option(
        "ensemble",
        "What to fit. `shipped` drops the trained model.",
        choices=("ensemble", "network", "boosting", "original", "logistic", "count", "shipped"),
    )


class EvaluateXg(HoldingOut):
    """Compare xG models on held-out matches: by default, the latest quarter."""

    name, command = "xg.evaluate", "evaluate xg"
    example = "evaluate xg --plot reliability.png"
    answered_by = "training.comparison"
    by_place = ("hold_out", "hold_out_competition", "seed")
    picture = "the reliability diagram"
