"""The outcomes that need no writing model: the governing statement quoted, or "not found"."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from apps.answers.composing import Quotation, quote
from apps.answers.confidence import Measures, assess, strength_of
from apps.answers.delivery import notices
from apps.answers.delivery.holding import contact_for
from apps.answers.delivery.outcomes import Outcome
from apps.answers.models import Answer, AnswerSettings
from apps.answers.question_types import LENGTHS, QuestionType
from apps.answers.quoting import Choice
from apps.evidence.layers import Layer
from apps.grounding.passages import Evidence
from apps.grounding.verdicts import CheckedClaim, Reason, Why
from apps.search.retrieval import Hit
from apps.search.statements import Statement

_RELATED = 3
# A passage whose reranker logit is this near the best one's bears on the question too.
_AS_RELEVANT = 1.5


def quoted_or_declined(
    answer: Answer, choice: Choice, hits: Sequence[Hit], settings: AnswerSettings
) -> Outcome:
    if not choice.quoted:
        return declined(answer, choice, hits)
    quotation = _fitted(choice.quoted, LENGTHS[QuestionType(answer.question_type)][1], settings)
    used = {citation.chunk_id for citation in quotation.citations}
    relevant = used | {hit.chunk.id for hit in relevant_hits(hits)}
    measures = Measures(
        strength_of(choice),
        human_verified=any(c.layer == Layer.HUMAN_FEEDBACK for c in quotation.citations),
        coverage=len(used) / len(relevant),
    )
    assessment = assess(measures, QuestionType(answer.question_type), settings)
    return Outcome(
        Answer.Status.ANSWERED,
        "\n".join([quotation.text, *notices.expired(one.chunk for one in choice.quoted)]),
        quotation.citations,
        list(_claims(quotation)),
        assessment.scores,
        assessment.parts,
        assessment.reasons,
    )


def _fitted(statements: list[Statement], longest: int, settings: AnswerSettings) -> Quotation:
    """Runners-up go first. The governing statement keeps its list and exceptions, however long."""
    for count in range(len(statements), 1, -1):
        quotation = quote(statements[:count])
        if len(quotation.text) <= longest or not settings.fits_length:
            return quotation
    return quote(statements[:1])


def declined(answer: Answer, choice: Choice, hits: Sequence[Hit]) -> Outcome:
    contact = contact_for(answer)
    lines, rule = [notices.not_found()], Quotation()
    if choice.deferring:
        rule = quote([choice.deferring])
        lines += [notices.only_deferred(), rule.text]
    whole = replace(rule, text="\n".join([*lines, notices.whom_to_ask(contact)]))
    return Outcome(
        Answer.Status.NOT_FOUND,
        whole.text,
        whole.citations,
        list(_claims(whole)),
        {"evidence_strength": round(strength_of(choice), 3)},
        contact=contact,
        related=[hit.chunk for hit in hits[:_RELATED]],
    )


def relevant_hits(hits: Sequence[Hit]) -> list[Hit]:
    best = max((hit.relevance for hit in hits if hit.relevance is not None), default=0.0)
    least = max(0.0, best - _AS_RELEVANT)
    return [hit for hit in hits if hit.relevance is not None and hit.relevance >= least]


def _claims(quotation: Quotation) -> Iterator[CheckedClaim]:
    """An exact quote is its own evidence, so no model is asked."""
    text, position = quotation.text, 0
    for citation in quotation.citations:
        number, mark = citation.number, f" [{citation.number}]"
        end = f"{text}\n".find(f"{mark}\n", position)
        if end < 0:
            continue
        start = end
        for _line in citation.quote.split("\n"):
            start = text.rfind("\n", 0, max(start, 0))
        start, position = max(start + 1, position), end + len(mark)
        evidence = Evidence(
            number,
            str(citation.chunk_id),
            citation.source,
            Layer(citation.layer),
            citation.start,
            citation.end,
            citation.quote,
        )
        reason, numbers = Reason(Why.ENTAILED), (number,)
        yield CheckedClaim(
            text[start:position], start, position, reason, 1.0, (evidence,), numbers, numbers
        )
