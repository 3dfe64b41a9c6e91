"""Actions on the board."""

from scoutline.scouting.action import Action, Change
from scoutline.scouting.money.questions import DealTerms
from scoutline.scouting.options import Texts, argument, option
from scoutline.scouting.pack.questions import Cover
from scoutline.scouting.reports.actions import ExportSheet, ImportSheet, InDataset, Subject


class Terms(DealTerms):
    stage: str | None = option(None, "Such as watching. A new target starts in the first.")
    rank: int | None = option(None, "His place in that stage, from 1.", least=1, most=1_000_000)
    position: str | None = option(None, "The position that he is wanted for.")
    owner: str | None = option(None, "Who follows him up.")
    note: str | None = option(None, "Where things stand.")


class ShowBoard(Action):
    """Show the targets, and whose level, price, club or contract has changed."""

    call, command, done_by, route = "board", "board show", "targets.show", "GET /board"
    example = "board show --stage watching"
    by_place = ("stage",)

    stage: str | None = option(None, "Only this stage.")
    removed: bool = option(False, "Show those that were removed.")


class AddTarget(Change, Terms, Subject):
    """Put PLAYER on the board."""

    call, done_by, route = "board.add", "targets.add", "POST /board"
    example = "board add modric --asking-price 12m"


class _OnTarget(Change):
    player: str = argument("An id or a name.")


class EditTarget(_OnTarget, Terms):
    """Move a target, or change his terms. An empty value clears a field."""

    call, done_by, route = "board.edit", "targets.edit", "PUT /board"
    example = 'board edit modric --note "His agent called."'


class RemoveTarget(_OnTarget):
    """Take a target off the board. His reports and his history stay."""

    call, done_by, route = "board.remove", "targets.set_removed", "DELETE /board"
    example = "board remove modric"


class RestoreTarget(_OnTarget):
    """Put a removed target back in his place."""

    call, done_by = "board.restore", "targets.set_removed"
    example = "board restore modric"


class LinkPlayer(_OnTarget, InDataset):
    """Say that PLAYER, of the board or of a report, is the player TO of a dataset."""

    call, done_by, by_place = "board.link", "links.link", ("dataset",)
    example = 'board link "Luka M" modric'

    to: str = argument("An id or a name in the dataset.")


class UnlinkPlayer(_OnTarget):
    """Say that PLAYER, as he was typed, is not the man that he was linked to. His own reports go back."""

    call, done_by = "board.unlink", "links.unlink"
    example = 'board unlink "Luka M"'


class MarkSeen(Change):
    """Mark the changes in the data as seen, for PLAYER or for all."""

    call, done_by = "board.seen", "targets.seen"
    example = "board seen"

    player: str | None = argument("An id or a name.", default=None)


class Stages(Change):
    """List, add, rename or remove stages."""

    call, done_by = "board.stages", "stages.stages"
    example = "board stages --add medical"
    least_role, prints_table = "admin", True

    add: str | None = option(None, "A new stage, after the last open one.", metavar="NAME", changes=True)
    stage: str | None = option(None, "The stage to rename or remove.", metavar="NAME", changes=True)
    rename: str | None = option(None, "Its new name.", metavar="NAME", changes=True)
    remove: bool = option(False, "Remove it. It must be empty.", changes=True)


class BoardPack(Cover, Action):
    """Write the director's pack for some targets. Default: those signed, and the furthest on of the rest."""

    call, done_by, route = "board.report", "targets.pack", ""
    command, by_place = "", ("headline", "budget")

    players: Texts = argument("Ids or names.", default=(), metavar="[PLAYER]...")


class ExportBoard(ExportSheet):
    """Save the board as .xlsx, .csv or .json. The sheet can be edited and imported again."""

    call, done_by, route, download = "board.export", "sheet.export", "GET /files/board", "Board.xlsx"
    example = "board export board.xlsx"


class ImportBoard(ImportSheet):
    """Take in a sheet with one target a row, and list each change. Of an export, only edited cells count."""

    call, command, done_by = "board.import_sheet", "board import", "sheet.take_in"
    example = "board import board.xlsx --dry-run"
    route, by_place = "PUT /files/board", ("dataset",)
