"""How far an answer can be trusted, and whether a person should look at it."""

from dataclasses import dataclass

from apps.answers.models import AnswerSettings, ReviewReason
from apps.answers.understand.question_types import QuestionType

_BY_TYPE = {QuestionType.SIMPLE: 0.05, QuestionType.COMPLEX: -0.05}
_FULL_FAITHFULNESS, _FAITHFULNESS_WEIGHT = 0.8, 0.3
_FULL_COVERAGE, _COVERAGE_WEIGHT = 0.5, 0.2
_PER_UNVERIFIED, _MOST_FOR_UNVERIFIED = 0.05, 0.3
# A reviewer's word removes half of the doubt that search leaves.
_HUMAN_SHARE = 0.5


@dataclass(frozen=True)
class Measures:
    strength: float
    """Of the evidence, from 0 to 1."""
    human_verified: bool = False
    faithfulness: float = 1.0
    coverage: float = 1.0
    unverified: int = 0


@dataclass(frozen=True)
class Assessment:
    scores: dict[str, float]
    parts: dict[str, float]
    reasons: list[ReviewReason]


def confidence_parts(measures: Measures, question_type: QuestionType) -> dict[str, float]:
    parts = {
        "evidence": measures.strength,
        "human_verified": measures.human_verified * _HUMAN_SHARE * (1 - measures.strength),
        "question_type": _BY_TYPE.get(question_type, 0.0),
        "faithfulness": -_FAITHFULNESS_WEIGHT * max(0, _FULL_FAITHFULNESS - measures.faithfulness),
        "coverage": -_COVERAGE_WEIGHT * max(0, _FULL_COVERAGE - measures.coverage),
        "unverified": -min(_MOST_FOR_UNVERIFIED, _PER_UNVERIFIED * measures.unverified),
    }
    return {name: round(value, 3) or 0.0 for name, value in parts.items()}


def assess(measures: Measures, question_type: QuestionType, settings: AnswerSettings) -> Assessment:
    grounded = measures.faithfulness >= settings.grounded_from
    scores = {
        "evidence_strength": round(measures.strength, 3),
        "faithfulness": round(measures.faithfulness, 3),
        "source_coverage": round(measures.coverage, 3),
        "unverified_claims": measures.unverified,
        "grounded": grounded,
    }
    parts, reasons = {}, []
    if not grounded:
        reasons.append(ReviewReason.LOW_FAITHFULNESS)
    if measures.unverified > settings.most_unverified:
        reasons.append(ReviewReason.MANY_UNVERIFIED)
    if settings.scores_confidence:
        parts = confidence_parts(measures, question_type)
        scores["confidence"] = round(min(1.0, max(0.0, sum(parts.values()))), 3)
        if scores["confidence"] < settings.floor(question_type):
            reasons.append(ReviewReason.LOW_CONFIDENCE)
    return Assessment(scores, parts, reasons)
