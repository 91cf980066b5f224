"""What the clients of the models need from the program that calls them. `tenants` supplies it."""

from typing import Protocol


class Caller(Protocol):
    def school(self) -> str:
        """Whose turn at the local models the call takes."""

    def before_waiting(self) -> None:
        """Give up whatever others would lack while a model keeps this thread waiting."""


class _Script:
    """A program with no schools and nothing to share, such as a benchmark."""

    def school(self) -> str:
        return ""

    def before_waiting(self) -> None:
        pass


_installed: Caller = _Script()


def install(caller: Caller) -> None:
    global _installed
    _installed = caller


def caller() -> Caller:
    return _installed
