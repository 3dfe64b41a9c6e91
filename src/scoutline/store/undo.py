"""Taking back one change. What colleagues have written since stays."""

from typing import Any

from msgspec.structs import asdict, replace

from scoutline.domain.errors import InputError
from scoutline.store import department, shortlists
from scoutline.store.merging import CLASH, merged
from scoutline.store.versions import Record, Transaction, decoded, kind_of

# A kind comes after those that it refers to.
KINDS = {
    kind_of(kind): kind
    for module in (department, shortlists)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Record) and kind is not Record
}


def take_back(records: Transaction, number: int) -> list[str]:
    """Returns, in words, what was left as it is because someone has changed it since."""
    before, after = (_rows(records, column, number) for column in ("until", "since"))
    left = []
    for (kind, record_id), was in before.items():
        now = records.find(kind, id=record_id)
        if (written := after.get((kind, record_id))) is None:
            records.write(now, now or was)
        elif now:
            old, new = asdict(was), asdict(written)
            values = {n: merged(new[n], old[n], value, n in now.texts) for n, value in asdict(now).items()}
            records.write(now, replace(now, **{n: v for n, v in values.items() if v is not CLASH}))
            clashes = (n for n, value in values.items() if value is CLASH and n not in now.unlogged)
            left += [_named(records, now, name) for name in clashes]
    for kind in reversed(KINDS.values()):
        added = [record for key, record in after.items() if key[0] is kind and key not in before]
        in_use = _in_use(records, kind, number) if added else set()
        for record in added:
            if not (now := records.find(kind, id=record.id)):
                continue
            as_added = replace(now, **{name: getattr(record, name) for name in kind.unlogged}) == record
            if as_added and record.id not in in_use:
                records.write(now, None)
            elif kind.is_logged:
                left.append(_named(records, now))
    for now in filter(None, (records.find(kind, id=record_id) for kind, record_id in before)):
        for name, other in now.refers.items():
            if (wanted := getattr(now, name)) and not records.find(other, id=wanted):
                gone = records.latest(other, wanted).title(records)
                raise InputError(f"The {gone} has been deleted since. Undo that first.")
    if records.number is None:
        raise InputError("There is nothing left to undo: all of it has been changed since.")
    _mark(records, number)
    return left


def _rows(records: Transaction, column: str, number: int) -> dict[tuple[type[Record], int], Record]:
    rows = records.database.execute(f"SELECT * FROM records WHERE {column} = ?", [number])
    return {(KINDS[row["kind"]], row["id"]): decoded(KINDS[row["kind"]], row) for row in rows}


def _in_use(records: Transaction, kind: type[Record], number: int) -> set[int]:
    """The ids that other records have come to refer to since that change."""

    def references(then: Transaction) -> set[tuple[Any, ...]]:
        fields = [
            (user, name) for user in KINDS.values() for name in user.refers if user.refers[name] is kind
        ]
        return {(user, each.id, getattr(each, name)) for user, name in fields for each in then.all(user)}

    return {
        wanted
        for *_, wanted in references(records) - references(Transaction(records.database, moment=number - 1))
    }


def _named(records: Transaction, record: Record, field: str = "") -> str:
    player = records.latest(department.Player, record.about).name if record.about else ""
    return ", ".join(filter(None, [player, record.title(records), field.replace("_", " ")]))


def _mark(records: Transaction, number: int | None) -> None:
    """Undoing an undo makes the first change count again."""
    records.database.execute("UPDATE changes SET undoes = ? WHERE id = ?", [number, records.number])
    undone = True
    while number:
        query = "UPDATE changes SET undone = ? WHERE id = ? RETURNING undoes"
        [(number,)], undone = records.database.execute(query, [undone, number]).fetchall(), not undone
