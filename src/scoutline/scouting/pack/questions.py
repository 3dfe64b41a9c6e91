"""The pack, as a question."""

from scoutline.scouting.options import Options, option
from scoutline.scouting.replace.questions import Replace


class Cover(Options):
    headline: str | None = option(None, "The club's recommendation, in your own words, for the first page.")
    budget: str | None = option(None, "For the fees, such as 40m.", hint="e.g. 40m", metavar="AMOUNT")


class Report(Replace):
    """The director's pack for a brief that is not saved as a shortlist."""

    name, route = "replace.report", ""
    answered_by = "lists.report"

    recommendation: str | None = option(None, "The headline of its first page.")
    budget: str | None = Cover.budget
