"""Showing the log, and undoing a change."""

from scoutline.domain.errors import ForbiddenError, InputError, NotFoundError
from scoutline.domain.text import listed
from scoutline.scouting.answer import Answer
from scoutline.scouting.department.acting import Department
from scoutline.scouting.department.players import PlayerIndex, fitting, handle
from scoutline.scouting.history import actions
from scoutline.store import log
from scoutline.store.undo import take_back

_HEADLINE = ("number", "time", "author", "player", "change", "was", "now")


def history(department: Department, asked: actions.ShowHistory) -> Answer:
    players = None
    if asked.player:
        index = PlayerIndex.of(department)
        people = index.located(index.players).values()
        known = {
            w.records: ([*map(handle, w.records), w.columns["player_id"]], index.names(w)) for w in people
        }
        if not (players := [record for records in fitting(asked.player, known, None) for record in records]):
            raise NotFoundError(f"Nothing has been written about '{asked.player}'.")
    with department.reading() as records:
        read = log.of_the_board if isinstance(asked, actions.ShowBoardHistory) else log.lines
        return Answer("History", read(records, department.user, players), headline=_HEADLINE)


def undo(department: Department, asked: actions.Undo) -> Answer:
    with department.change(asked) as records:
        mine = "account IS :account AND undoes IS NULL AND NOT undone AND least_role NOT NULL"
        query = log.LINES.format("id = :number" if asked.number is not None else mine)
        if not (
            line := records.database.execute(
                query, {"number": asked.number, "account": records.account}
            ).fetchone()
        ):
            raise NotFoundError("There is no such change to undo.")
        if line["undone"] or not line["least_role"]:
            raise InputError(f"That change {'is undone already' if line['undone'] else 'cannot be undone'}.")
        if not log.may_undo(department.user, line):
            raise ForbiddenError("Only whoever made a change, or an admin, can undo it.")
        if records.database.execute(log.LINES.format("id = ? AND kind = 'account'"), [line["id"]]).fetchone():
            department.user.require_in_person()
        records.least_role = line["least_role"]
        left = take_back(records, line["id"])
        if log.of_this_change(records).is_empty():  # The log does not mention some fields, such as an order.
            said = [records.number, line["kind"], line["player"], f"undone: {line['change']}"]
            records.database.execute("INSERT INTO log VALUES (?, ?, ?, ?, NULL, NULL)", said)
        rows = log.of_this_change(records)
    kept = f" These have been changed or used since, and stay as they are: {listed(left, 20)}." * bool(left)
    return Answer(f"The change is undone.{kept}", rows, details={"Changes": rows})
