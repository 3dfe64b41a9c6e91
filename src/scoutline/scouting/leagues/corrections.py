"""What is known of each competition, and the user's corrections to it."""

from scoutline.data import competitions
from scoutline.data.view import View
from scoutline.domain.errors import InputError
from scoutline.domain.notices import Notice
from scoutline.scouting.leagues.questions import Leagues

FACTS = ("country", "tier", "gender", "age_group", "calendar")


def after_corrections(data: View, asked: Leagues) -> tuple[View, str | None]:
    """The dataset as corrected, and the name that the competition asked about has there."""
    said = {"name": asked.rename, **{fact: getattr(asked, fact) for fact in FACTS if fact in asked.declared}}
    is_corrected = asked.forget or any(value is not None for value in said.values())
    if not asked.competition:
        if is_corrected:
            raise InputError(Notice("option", "Name the competition to correct.", field="competition"))
        return data, None
    if not is_corrected:
        return data, competitions.named(data, asked.competition)["competition"]
    competitions.correct(data, asked.competition, said, forget=asked.forget)
    data = data.reopened()
    # Forgetting may bring back an earlier name, or several.
    return data, None if asked.forget else competitions.named(data, asked.rename or asked.competition)[
        "competition"
    ]
