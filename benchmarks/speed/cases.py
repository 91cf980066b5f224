"""The statute questions, and one rule for what counts as a correct answer to them."""

import importlib
import json
import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from benchmarks.instance import DATA

Case = dict[str, Any]


@dataclass(frozen=True)
class Reply:
    seconds: float
    text: str
    quotes: list[str]
    """Empty when the question was declined."""


def cases() -> list[Case]:
    return [json.loads(line) for line in (DATA / "statute_questions.jsonl").open()]


@cache
def _scorer() -> dict[str, Any]:
    sys.path.append(str(DATA.parent / "acceptance"))
    return vars(importlib.import_module("score"))


def _is_correct(case: Case, reply: Reply) -> bool:
    holds, states, lead = (_scorer()[name] for name in ("holds", "states", "LEAD"))
    evidence = [case["evidence"], *case.get("other_evidence", [])]
    return any(holds(quote, one) for quote in reply.quotes[:3] for one in evidence) and all(
        any(states(reply.text[:lead], spelling) for spelling in fact)
        for fact in case["must_contain"]
    )


def median(replies: Sequence[Reply]) -> float:
    return statistics.median(reply.seconds for reply in replies)


def summary(asked: Sequence[Case], replies: Sequence[Reply]) -> str:
    pairs = list(zip(asked, replies, strict=True))
    right = [_is_correct(case, reply) for case, reply in pairs if case["answerable"]]
    answered = sum(bool(reply.quotes) for case, reply in pairs if case["answerable"])
    declined = [not reply.quotes for case, reply in pairs if not case["answerable"]]
    return (
        f"median {median(replies):.3f} s, correct {sum(right) / len(right):.2f}, "
        f"wrong {(answered - sum(right)) / len(right):.2f}, "
        f"abstained {statistics.mean(declined):.2f}"
    )
