"""What is sent to the writing model, and what comes back."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import BaseModel

from apps.language.meter import Usage


@dataclass(frozen=True)
class Image:
    content: bytes = field(repr=False)
    media_type: str = "image/png"


@dataclass(frozen=True)
class ToolCall:
    id: str
    arguments: BaseModel
    """An instance of the class that describes the tool."""


@dataclass(frozen=True)
class Reply:
    text: str
    model: str
    prompt_version: str
    usage: Usage
    seconds: float
    tool_calls: tuple[ToolCall, ...] = ()
    # The provider wants its own turn back unchanged, thinking blocks included.
    turn: Any = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Exchange:
    reply: Reply
    results: Mapping[str, str]


@dataclass(frozen=True)
class Request:
    """Made by `Prompt.fill`."""

    prompt_version: str
    system: str
    user: str
    images: tuple[Image, ...] = ()
    exchanges: tuple[Exchange, ...] = ()
    shared: int = 0
    """How many characters at the start of `user` many requests have in common, and may cache."""

    def with_results(self, reply: Reply, results: Mapping[str, str]) -> Self:
        """The request continued with what each of the reply's tool calls gave, by the call's id."""
        return dataclasses.replace(self, exchanges=(*self.exchanges, Exchange(reply, results)))
