"""What an import says when it ends."""

from dataclasses import dataclass, field

from scoutline.domain.notices import IN_PYTHON, Notice, Wording

_MOST_ALIKE = 3


def about(file: str, remark: str) -> Notice:
    """A remark on one file. It keeps its kind, and the option that it is about."""
    kind, option = (remark.kind, remark.field) if isinstance(remark, Notice) else ("remark", None)
    return Notice(kind, "{file}: {remark}", field=option, file=file, remark=remark)


@dataclass
class ImportSummary:
    dataset: str
    read: list[str] = field(default_factory=list)  # What came in, in sentences.
    skipped: list[str] = field(default_factory=list)  # What did not, and why.
    warnings: list[str] = field(default_factory=list)  # The audit: what the user should check.
    mapping: str | None = None  # For a table of unknown layout: what was assumed, as a mapping file.
    details: list[str] = field(default_factory=list)  # What was assumed for each file.
    import_id: int | None = None  # Its number in the dataset's list of imports.
    changes: dict[str, int] = field(default_factory=dict)  # Against earlier imports: new, updated and gone.

    def changed(self, what: str, new: int, updated: int, gone: int) -> None:
        self.changes = {"new": new, "updated": updated, "gone": gone}
        self.read.append(f"{what}: {new:,} new, {updated:,} updated and {gone:,} gone.")

    def lines(self, audit: bool = False) -> list[str]:
        """Remarks of one kind on many files are folded into one, unless the whole `audit` is wanted."""
        skipped, warnings = (part if audit else folded(part) for part in (self.skipped, self.warnings))
        lines = [
            *self.read,
            *(self.details if audit else ()),
            *(Notice("skipped", "Skipped: {line}", line=line) for line in skipped),
            *(Notice("check", "Check: {line}", line=line) for line in warnings),
        ]
        if len(skipped) + len(warnings) < len(self.skipped) + len(self.warnings):
            lines.append(Notice("folded", "To see every remark, ask for {option:audit}."))
        return lines

    def worded(self, words: Wording, audit: bool = False) -> str:
        return "\n".join(map(words, self.lines(audit)))

    def audit(self) -> str:
        return self.worded(IN_PYTHON, audit=True)

    def __str__(self) -> str:
        return self.worded(IN_PYTHON)


def folded(remarks: list[str]) -> list[str]:
    kinds: dict[str | int, list[str]] = {}
    for number, remark in enumerate(remarks):
        kind = remark.kind if isinstance(remark, Notice) and "file" in remark.values else number
        kinds.setdefault(kind, []).append(remark)
    text = "{count} remarks like this one. {first}"
    return [
        line
        for alike in kinds.values()
        for line in (
            [Notice("alike", text, count=len(alike), first=alike[0])] if len(alike) > _MOST_ALIKE else alike
        )
    ]
