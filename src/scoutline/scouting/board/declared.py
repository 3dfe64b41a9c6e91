"""What the department says of a target. The library, the command line, the API and the forms read this."""

from scoutline.scouting.options import Options, option
from scoutline.scouting.reports.declared import Subject


class Terms(Options):
    stage: str | None = option(None, "Such as watching. A new target starts in the first.")
    rank: int | None = option(None, "His place in that stage, from 1.", least=1, most=1_000_000)
    position: str | None = option(None, "The position that he is wanted for.")
    owner: str | None = option(None, "Who follows him up.")
    asking_price: str | None = option(None, "Such as 12m, or free.", hint="e.g. 12m", metavar="AMOUNT")
    wage: str | None = option(
        None, "A week, such as 40k.", label="Wage a week", hint="e.g. 40k", metavar="AMOUNT"
    )
    note: str | None = option(None, "Where things stand.")
    author: str | None = option(None, "For the history. Default: your user name.")


class NewTarget(Terms, Subject):
    pass


class StageChange(Options):
    add: str | None = option(None, "A new stage. It comes after the last open one.", metavar="NAME")
    stage: str | None = option(None, "The stage to rename or remove.", metavar="NAME")
    rename: str | None = option(None, "Its new name.", metavar="NAME")
    remove: bool = option(False, "Remove it. It must be empty.")
