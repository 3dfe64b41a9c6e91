"""Questions about competitions."""

from scoutline.scouting.options import Numbers, Texts, option
from scoutline.scouting.question import Question


class Leagues(Question):
    """Show or correct the leagues and their strengths."""

    name, command = "ratings.leagues", "leagues"
    topic, example = "data", 'leagues\nleagues --competition "Ligue 2" --tier 2'
    answered_by = "strengths.leagues"
    by_place = ("strengths",)

    competition: str | None = option(None, "Only this one. Name it to correct it.")
    rename: str | None = option(None, "Its new name. Another's name makes them one.", changes=True)
    country: str | None = option(None, "Such as Denmark, or DEN.", changes=True)
    tier: int | None = option(None, "1 is the top.", least=1, most=20, changes=True)
    gender: str | None = option(None, "Who plays in it.", choices=("men", "women"), changes=True)
    age_group: str | None = option(None, "senior, reserve, or such as U19.", changes=True)
    forget: bool = option(False, "Forget your corrections to it.", changes=True)
    strengths: Numbers = option(
        {},
        "Keep your own strength for a league, such as 'Ligue 1=-0.3'.",
        flag="set",
        metavar="NAME=NUMBER",
        changes=True,
    )
    unset: Texts = option((), "Forget your strength for this league.", metavar="NAME", changes=True)
    reset: bool = option(False, "Forget all the strengths that you have set.", changes=True)
