"""What a scout says in a report. The library, the command line, the API and the form all read this."""

from scoutline.scouting.options import Options, Texts, argument, option

RECOMMENDATIONS = ("sign", "watch", "pass")


class Opinion(Options):
    text: str | None = option(None, "What you saw.")
    grade: float | None = option(
        None, "1 to 10, against his league: a usual regular is 5 or 6.", least=1, most=10
    )
    recommendation: str | None = option(None, "What the club should do.", choices=RECOMMENDATIONS)
    match: str | None = option(None, "The match that you saw.", label="Match seen")
    date: str | None = option(None, "Of the match, such as 2025-03-01. Default: today.", metavar="DATE")
    links: Texts = option((), "The address of a video or an article.", flag="link")
    author: str | None = option(None, "Default: your user name. With an account, always its name.")


class Subject(Options):
    player: str = argument("An id or a name.", metavar="PLAYER")
    dataset: str | None = option(None, "Where to look for him, if there are several.")
    new: bool = option(False, "He is in no dataset. He can be linked later.", label="He is not in the data")
    team: str | None = option(None, "His club.", label="Club")


class NewReport(Opinion, Subject):
    token: str | None = option(
        None, "Any text of your own. A report that is sent twice with it is kept once."
    )
