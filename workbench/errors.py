"""The errors that a user is meant to read."""


class InputError(ValueError):
    """Something that the user gave cannot be used. The message says why, in plain words."""


class DataError(InputError):
    """A file or table cannot be read."""


class ModelError(InputError):
    """A fault on one line of the model (counted from 1), perhaps in one cell (column name, row from 0)."""

    def __init__(
        self,
        reason: str,
        line: int | None = None,
        span: tuple[int, int] | None = None,
        cell: tuple[str, int] | None = None,
    ) -> None:
        super().__init__(reason if line is None else f"Line {line}: {reason}")
        self.reason = reason
        self.line = line
        self.span = span
        self.cell = cell


class NoPosteriorError(ModelError):
    """The model is well formed, but its posterior does not exist."""


class Stopped(Exception):
    """The work was stopped on request."""
