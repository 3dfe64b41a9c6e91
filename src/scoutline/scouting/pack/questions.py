"""The pack, as a question."""

from scoutline.scouting.replace.questions import Replace


class Report(Replace):
    """The director's pack for a brief that is not saved as a shortlist."""

    name, route = "replace.report", ""
    answered_by = "document.report"
