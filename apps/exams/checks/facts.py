"""The verifier on a set: factual choices against the passage, and the passage against its sources."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from apps.exams.content import CHOICE_MARKS, Content, Kind, Question
from apps.exams.findings import Finding
from apps.exams.markup import CIRCLED, wording
from apps.grounding.passages import Passage
from apps.grounding.verdicts import CheckedClaim, Verdict
from apps.grounding.verifier import verify, verify_each
from apps.language.inference.client import Inference

_ASKS_FOR_FACTS = re.compile(r"일치|(?:내용|이해)(?:으?로|와|과)|이해한|알 수 (?:있|없)")
_UNDERLINED = re.compile(rf"([{CIRCLED}]) ?<u>(.*?)</u>", re.DOTALL)
# Longer than this, an underline is a clause, which cannot stand in for its mark in a sentence.
_LONGEST_NAME = 25
# The verifier is weak on paraphrase, so it speaks only when a rival beats the key this clearly.
_CLEAR_LEAD = 0.5


@dataclass(frozen=True)
class ChoiceCheck:
    claims: tuple[CheckedClaim, ...]
    is_negative: bool

    @property
    def fits(self) -> list[float]:
        """How well each choice would serve as the key: by being true, or false under a negative stem."""
        truths = [
            -0.5 if claim.verdict is Verdict.CONTRADICTED else claim.support
            for claim in self.claims
        ]
        return [-truth for truth in truths] if self.is_negative else truths

    @property
    def best(self) -> int:
        return self.fits.index(max(self.fits)) + 1

    def doubts(self, answer: int) -> bool:
        return max(self.fits) - self.fits[answer - 1] > _CLEAR_LEAD


def is_factual(question: Question) -> bool:
    if question.kind:
        return question.kind == Kind.FACTUAL
    return not question.box and bool(_ASKS_FOR_FACTS.search(question.stem))


def check_choices(passage: str, question: Question, models: Inference) -> ChoiceCheck:
    names = {m: text for m, text in _UNDERLINED.findall(passage) if len(text) <= _LONGEST_NAME}
    claims = [wording(choice.text.translate(str.maketrans(names))) for choice in question.choices]
    report = verify_each(claims, [Passage(1, wording(passage))], models=models)
    return ChoiceCheck(report.claims, question.is_negative)


def choice_findings(content: Content, models: Inference) -> Iterator[Finding]:
    for number, question in enumerate(content.questions, 1):
        if not (content.passage and question.answer and question.key and is_factual(question)):
            continue
        check = check_choices(content.passage, question, models)
        if any(claim.verdict is Verdict.UNCHECKED for claim in check.claims):
            yield Finding("unchecked", question=number, blocks=False)
        elif check.doubts(question.answer):
            evidence = check.claims[check.best - 1].evidence
            detail = f"{CHOICE_MARKS[check.best - 1]} {evidence[0].quote if evidence else ''}"
            yield Finding("key_doubtful", detail.strip(), number, blocks=False)


def passage_findings(
    passage: str, sources: Sequence[Passage], models: Inference
) -> Iterator[Finding]:
    if not sources:
        yield Finding("unverified", blocks=False)
        return
    claims = verify(wording(passage), sources, models=models).claims
    for claim in claims:
        if claim.verdict is Verdict.CONTRADICTED:
            against = "".join(f" ↔ {one.title}: {one.quote}" for one in claim.evidence[:1])
            yield Finding("fact_contradicted", claim.text + against, blocks=False)
    if open_claims := [claim.text for claim in claims if claim.verdict is Verdict.UNSUPPORTED]:
        detail = f"({len(open_claims)}/{len(claims)}) {' '.join(open_claims)}"
        yield Finding("fact_unsupported", detail, blocks=False)
    if any(claim.verdict is Verdict.UNCHECKED for claim in claims):
        yield Finding("unchecked", blocks=False)
