"""Questions about a dataset's imports."""

from scoutline.scouting.options import option
from scoutline.scouting.question import Question, season_option


class Imports(Question):
    """List a dataset's imports, or remove or relabel one.

    The dataset is then what it would be if the remaining imports had been made in their order.
    """

    name = command = "imports"
    topic, example = "data", "imports\nimports --relabel 2 --season 2023/24"
    answered_by = "changes.imports"

    remove: int | None = option(None, "Take this import out of the dataset.", metavar="ID", changes=True)
    relabel: int | None = option(
        None, "File this import under another season or competition.", metavar="ID", changes=True
    )
    season: str | None = season_option("Its right season.")
    competition: str | None = option(None, "Its right competition.")


class Undo(Question):
    """Take back the last change to a dataset."""

    name = route = "undo"
    answered_by = "changes.undo"
    changes = True
