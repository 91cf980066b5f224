"""What counts as a right answer. The acceptance scorer's string rules decide, so both agree."""

import importlib
import sys
from collections.abc import Sequence
from statistics import fmean

from benchmarks.instance import DATA
from benchmarks.school import Json

sys.path.append(str(DATA.parent / "acceptance"))
score = importlib.import_module("score")
_FIRST_QUOTES = 3


def is_evidence(case: Json, source: str, text: str) -> bool:
    """A case names its evidence by a phrase, or else by its article."""
    if "evidence" not in case:
        return bool(score.squash(case["article"]) in map(score.squash, _labels(source)))
    phrases = [case["evidence"], *case.get("other_evidence", [])]
    return any(score.holds(text, phrase) for phrase in phrases)


def _labels(source: str) -> list[str]:
    return [word.partition("(")[0] for word in source.split()]


def is_right(case: Json, answer: Json) -> bool:
    if not case["answerable"]:
        return bool(answer["status"] == "not_found")
    lead, cited = answer["text"][: score.LEAD], answer["citations"][:_FIRST_QUOTES]
    return (
        answer["status"] == "answered"
        and all(any(score.states(lead, way) for way in fact) for fact in case["must_contain"])
        and any(is_evidence(case, one["source"], one["quote"]) for one in cited)
    )


def summary(cases: Sequence[Json], answers: Sequence[Json]) -> str:
    pairs = list(zip(cases, answers, strict=True))
    correct = fmean(is_right(case, answer) for case, answer in pairs if case["answerable"])
    given = fmean(answer["status"] != "not_found" for case, answer in pairs if case["answerable"])
    abstained = fmean(is_right(case, answer) for case, answer in pairs if not case["answerable"])
    return f"correct {correct:.3f}, wrong {given - correct:.3f}, abstained {abstained:.3f}"
