"""A question that asks two or three things, each of which has its own governing sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from apps.answers.conversations import standing_alone
from apps.answers.quoting import Choice

_MOST_PARTS = 3
_ASKS = re.compile(
    r"언제|얼마|몇|며칠|어디|누[가구]|무엇|무슨|어떤|어떻|뭐|\b(?:when|what|how|who|where)\b", re.I
)
_BETWEEN = re.compile(
    r"(?<=[?？])\s+|(?<=[가-힣])(?:이고|이며|고|며),\s*|(?<=[가-힣])이고\s+"
    r"|(?<=[되뭐하받있])[고며]\s+|,? and (?=wh|how)"
)
_TOPIC = re.compile(r"(.{2,}?)[은는] ")
_EACH = re.compile(r"(.+?)[은는] 각각 (.+)", re.DOTALL)
_AND = re.compile(r"(?<=[가-힣]{2})(?:과|와|이?랑|하고) |, ")


def parts_of(question: str) -> list[str]:
    """Each worded to stand alone. None, for a question that asks one thing."""
    if each := _EACH.fullmatch(question):
        parts = [f"{thing} {each[2]}" for thing in _AND.split(each[1])]
    else:
        first, *rest = _clauses(question)
        parts = [first, *(_with_subject(part, first) for part in rest if part)]
    return parts if 1 < len(parts) <= _MOST_PARTS and all(map(_ASKS.search, parts)) else []


def _clauses(question: str) -> Iterator[str]:
    """A clause that asks nothing is a condition of the next."""
    start = 0
    for found in _BETWEEN.finditer(question):
        if _ASKS.search(question, start, found.start()):
            yield question[start : found.start()]
            start = found.end()
    yield question[start:]


def _with_subject(part: str, first: str) -> str:
    topic = _TOPIC.match(first)
    if topic and _ASKS.match(part) and not _ASKS.search(topic[1]):
        return f"{topic[1]} {part}"
    return standing_alone(part, first)


def joined(choices: Sequence[Choice]) -> Choice | None:
    """Only if every part has an answer. It is as sure as its weakest part."""
    if not choices or not all(choice.quoted for choice in choices):
        return None
    weakest = min(choices, key=lambda choice: choice.best.strength if choice.best else float("inf"))
    return replace(weakest, quoted=[choice.quoted[0] for choice in choices])
