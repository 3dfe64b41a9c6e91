"""Errors that a user can put right. Their messages name the file or option, and the cause."""

from typing import Any

from scoutline.domain.notices import Notice, tagged


class InputError(Exception):
    """
    A mistake in a file, an option or a name. The command line exits with 2.

    It takes a plain sentence or a `Notice`. One that names an option or a command must be a `Notice`.
    """

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.notice = message if isinstance(message, Notice) else tagged("input", message)

    @property
    def kind(self) -> str:
        return self.notice.kind

    @property
    def field(self) -> str | None:
        return self.notice.field

    @property
    def values(self) -> dict[str, Any]:
        return self.notice.values


class NotFoundError(InputError):
    """No dataset, player, match or shortlist has that name."""


class ForbiddenError(InputError):
    """It is not this user's to do."""


class ClashError(InputError):
    """A colleague has changed the same field since the version that a write started from."""

    def __init__(self, what: str) -> None:
        super().__init__(Notice("clash", "{what} To keep yours, use {option:overwrite}.", what=what))


class UnsupportedError(InputError):
    """The dataset lacks the kind of data that the question needs. The message says what would unlock it."""


class WorkspaceError(InputError):
    """The workspace cannot be read or written: busy, full, read-only, damaged or too new."""


class DamagedError(WorkspaceError):
    """A stored file is not what was written."""


class UnreachableError(InputError):
    """A download could not be reached or did not arrive whole."""


def missing_extra(feature: str, extra: str) -> UnsupportedError:
    return UnsupportedError(
        f'{feature} needs the optional "{extra}" packages. '
        f'In the Scoutline folder, run: pip install ".[{extra}]"'
    )
