"""Actions on the log."""

from scoutline.scouting.action import Action, Change
from scoutline.scouting.options import argument


class ShowHistory(Action):
    """List every change to the records, the latest first, with the number by which it is undone."""

    call, command, done_by, route = "history", "history list", "log.history", "GET /history"
    example = "history list"

    player: str | None = argument("Only his reports, and his place on the board.", default=None)


class ShowBoardHistory(ShowHistory):
    """List every change to the board and the reports."""

    call, command, route = "board.history", "board history", "GET /board/history"
    example = "board history modric"


class Undo(Change):
    """Take back a change to the records, such as a whole sheet. What others have written since stays."""

    call, done_by, prints_details = "history.undo", "log.undo", True
    example = "history undo 12"

    number: int | None = argument("From the history. Default: your last change.", default=None, most=2**53)
