"""Call the inference process over its private socket."""

import json
import os
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from apps.language.callers import caller
from apps.language.inference.catalogue import ModelRole

_TIMEOUT_SECONDS = 600


class Priority(IntEnum):
    INTERACTIVE = 0
    READING = 1
    BACKGROUND = 2


class InferenceUnavailable(ConnectionError):
    """The inference process is down or starting. Trying again later can work."""


class InferenceFailed(RuntimeError):
    """The inference process is up, and could not do this."""


class Morpheme(NamedTuple):
    form: str
    tag: str
    start: int
    end: int


class Entailment(NamedTuple):
    """Probabilities. The rest is the chance that the premise does not say."""

    entailment: float
    contradiction: float


@dataclass(frozen=True)
class Inference:
    path: str
    priority: Priority = Priority.INTERACTIVE
    patience: float = _TIMEOUT_SECONDS
    """Seconds to wait for a reply."""

    def is_ready(self) -> bool:
        try:
            return bool(self.model_name(ModelRole.EMBEDDING))
        except InferenceUnavailable:
            return False

    def model_name(self, role: ModelRole) -> str:
        return str(self._call("model", [role])[0])

    def terms(self, texts: Sequence[str]) -> list[list[str]]:
        return self._call("terms", texts)

    def morphemes(self, texts: Sequence[str]) -> list[list[Morpheme]]:
        return [[Morpheme(*found) for found in text] for text in self._call("morphemes", texts)]

    def embed_query(self, text: str) -> list[float]:
        return list(self._call("embed", [("query", text)])[0])

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Unit vectors, so a dot product is a cosine."""
        return self._call("embed", [("document", text) for text in texts])

    def rerank(self, query: str, passages: Sequence[str]) -> list[float]:
        """One logit for each passage: how well it answers the query."""
        return self.rerank_pairs([(query, passage) for passage in passages])

    def rerank_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The same, where each passage has a query of its own."""
        return self._call("rerank", pairs)

    def entail(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        """Whether each (premise, hypothesis) follows."""
        return [Entailment(*odds) for odds in self._call("entail", pairs)]

    def _call(self, operation: str, items: Sequence[Any]) -> list[Any]:
        if not items:
            return []
        request = {
            "operation": operation,
            "items": list(items),
            "priority": self.priority,
            "school": caller().school(),
        }
        caller().before_waiting()
        try:
            with socket.socket(socket.AF_UNIX) as connection:
                connection.connect(self.path)
                connection.settimeout(self.patience)
                connection.sendall(json.dumps(request).encode() + b"\n")
                with connection.makefile("rb") as replies:
                    reply = json.loads(replies.readline())
        except (OSError, ValueError) as error:
            raise InferenceUnavailable(operation) from error
        if "error" in reply:
            raise InferenceFailed(f"{operation} failed in the inference process: {reply['error']}")
        return list(reply["results"])


_usual = ContextVar("priority", default=Priority.INTERACTIVE)


@contextmanager
def at_priority(priority: Priority) -> Iterator[None]:
    """For bulk work that goes through code written for people who are waiting."""
    token = _usual.set(priority)
    try:
        yield
    finally:
        _usual.reset(token)


def inference(priority: Priority | None = None) -> Inference:
    chosen = _usual.get() if priority is None else priority
    return Inference(os.environ["GYOJEONG_INFERENCE_SOCKET"], chosen)
