"""What an import says when it ends."""

from dataclasses import dataclass, field

from scoutline.domain.notices import IN_PYTHON, Notice, Wording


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

    def worded(self, words: Wording) -> str:
        skipped = [f"Skipped: {words(line)}" for line in self.skipped]
        return "\n".join(
            [*map(words, self.read), *skipped, *(f"Check: {words(line)}" for line in self.warnings)]
        )

    def __str__(self) -> str:
        return self.worded(IN_PYTHON)
