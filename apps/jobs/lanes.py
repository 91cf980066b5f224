"""Each lane has its own queue and worker, so a question never waits behind an upload."""

from enum import StrEnum


class Lane(StrEnum):
    INTERACTIVE = "interactive"
    """Someone is waiting: questions, corrections."""
    READING = "reading"
    """Parsing and keyword indexing, which are bound by the processor."""
    BACKGROUND = "background"
    """Long work that mostly waits for a model."""

    @property
    def threads(self) -> int:
        return {Lane.INTERACTIVE: 12, Lane.READING: 3, Lane.BACKGROUND: 8}[self]

    @property
    def threads_for_one_school(self) -> int:
        """One thread stays free, so another school's job starts at once however long these take."""
        return self.threads - 1
