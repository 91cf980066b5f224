"""Kinds of question, how long an answer to each may be, and a guess at the kind without a model."""

import re

from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.language.asking import wanted_value


class QuestionType(models.TextChoices):
    SIMPLE = "simple", _("간단한 질문")
    TERM = "term", _("용어 설명")
    ANALYSIS = "analysis", _("규정 해석")
    COMPLEX = "complex", _("복합 질문")
    OTHER = "other", _("그 밖의 질문")


# In characters. The lower figure only guides the prompt, since padding invites invention.
LENGTHS = {
    QuestionType.SIMPLE: (500, 1000),
    QuestionType.TERM: (800, 1500),
    QuestionType.ANALYSIS: (1500, 2500),
    QuestionType.COMPLEX: (2000, 3500),
    QuestionType.OTHER: (800, 2000),
}

_COMPLEX = re.compile(r"\?[^\S\n]*+\S.*\?|차이|비교|각각|difference|compare", re.IGNORECASE)
_TERM = re.compile(
    r"(?:이란|란|[이가]라는 (?:게|것은))\s?(?:무엇|뭐|뭔|\?|$)|무슨 (?:뜻|의미)|[뜻]이|정의[가는]"
    r"|^\S+(?: \S+)?[이가] (?:뭔가요|뭐예요|뭐야|무엇인가요)|what does .* mean|^define",
    re.IGNORECASE,
)
_ANALYSIS = re.compile(
    r"제\s?\d+\s?조|해석|위반|적용[되돼]|해당[하되돼]|[인는한]데\s|경우에[도는]|\bappl(?:y|ies) to\b",
    re.IGNORECASE,
)
# One clause that asks one thing is seldom longer.
_SHORT = 30


def guess_type(question: str) -> QuestionType:
    if _COMPLEX.search(question):
        return QuestionType.COMPLEX
    if _TERM.search(question):
        return QuestionType.TERM
    if _ANALYSIS.search(question):
        return QuestionType.ANALYSIS
    is_simple = wanted_value(question) or len(question) <= _SHORT
    return QuestionType.SIMPLE if is_simple else QuestionType.OTHER
