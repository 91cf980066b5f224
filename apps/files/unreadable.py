"""How a file fails to be read."""


class Unreadable(Exception):
    """An expected way for a file to fail. Each importer has its own wording for a code."""

    def __init__(self, code: str, cause: str = "", where: str = "") -> None:
        super().__init__(code, cause, where)
        self.code = code
        self.cause = cause
        """Picks a more exact message than the code's own."""
        self.where = where
        """The record and field, or the file inside an archive."""


def as_unreadable(error: Exception) -> Unreadable:
    if isinstance(error, MemoryError | RecursionError):
        return Unreadable("too_large")
    return error if isinstance(error, Unreadable) else Unreadable("corrupt")
