"""How a call to the writing model is paid for. `tenants` supplies the meter of each school."""

from dataclasses import dataclass
from typing import Protocol


class OutOfTokens(Exception):
    """The school's quota, or a run's budget, does not cover the call."""


@dataclass(frozen=True)
class Usage:
    input: int = 0
    """Not counting what was read from or written to the provider's cache."""
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

    @property
    def total(self) -> int:
        return self.input + self.output + self.cache_read + self.cache_write


class Meter(Protocol):
    def reserve(self, tokens: int) -> None:
        """Set aside the most that a call may use, or raise OutOfTokens."""

    def settle(self, reserved: int, used: Usage) -> None:
        """Give a reservation back and record what the call used. Called after a failure too."""
