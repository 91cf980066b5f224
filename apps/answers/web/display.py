"""An answer as a page shows it: plain runs, and links for its own citation numbers."""

import re
import uuid
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from apps.answers.care.readers import who_reads_disclosures
from apps.answers.conversations import recent_turns
from apps.answers.delivery import notices
from apps.answers.delivery.withdrawal import as_shown
from apps.answers.models import Answer, AnswerSettings, Citation
from apps.answers.pipeline import uses_model
from apps.documents.access import readable_chunks
from apps.documents.marking import laid_out
from apps.documents.timeliness import period_note
from apps.evidence.layers import Layer
from apps.search.statements import layer_text
from apps.tenants.actors import Actor
from apps.tenants.refusals import Refusal, one

_PARTS = {
    "evidence": _("근거의 강도"),
    "human_verified": _("사람이 확인한 근거"),
    "question_type": _("질문 유형"),
    "faithfulness": _("근거 있는 문장의 비율"),
    "coverage": _("관련 근거를 쓴 비율"),
    "unverified": _("확인하지 못해 뺀 문장"),
}


@dataclass(frozen=True)
class Line:
    text: str
    citations: list[Citation]


def lines(answer: Answer) -> list[Line]:
    """Only numbers that end a line are citations: a quoted document may hold "[1]" of its own."""
    by_number = {str(citation.number): citation for citation in answer.citations.all()}
    shown = []
    for line in answer.body.splitlines():
        found = re.fullmatch(r"(.*) ((?:\[\d+\])+)", line)
        numbers = re.findall(r"\d+", found[2]) if found else []
        if found and all(number in by_number for number in numbers):
            shown.append(Line(found[1], [by_number[number] for number in numbers]))
        else:
            shown.append(Line(line, []))
    return shown


def who_reads(actor: Actor) -> str:
    return notices.who_reads(
        of_disclosures=who_reads_disclosures(actor),
        uses_model=uses_model(actor.organization),
        retention_days=AnswerSettings.current().retention_days,
    )


def score_parts(parts: dict[str, float]) -> list[tuple[str, float]]:
    return [(str(label), parts[name]) for name, label in _PARTS.items() if name in parts]


def _is_verified(answer: Answer) -> bool:
    """Staff have approved it, or written the sentence that leads it."""
    leads = [citation.layer for citation in answer.citations.all()][:1]
    is_quoted = answer.mode == Answer.Mode.QUOTED and leads == [Layer.HUMAN_FEEDBACK]
    by_staff = is_quoted or answer.reviewed_at or answer.mode == Answer.Mode.VERIFIED
    return bool(by_staff) and answer.status == Answer.Status.ANSWERED and not answer.outdated_at


def source_context(actor: Actor, answer: Answer, number: int) -> dict[str, Any]:
    """A citation in the revision that it quoted, above its chunk as that is now."""
    (answer,) = as_shown(actor, [answer])
    if answer.withdrawn:
        raise Refusal("withdrawn", answer.body, 410)
    citation = one(answer.citations.all(), number=number)
    chunk = one(readable_chunks(actor), id=citation.chunk_id)
    return {
        "citation": citation,
        "chunk": chunk,
        "shown": laid_out([chunk]),
        "has_changed": citation.layer_text not in ("", layer_text(chunk, citation.layer)),
    }


def answer_context(actor: Actor, answer: Answer) -> dict[str, Any]:
    answer, *earlier = as_shown(actor, [answer, *recent_turns(answer)])
    nearest = [uuid.UUID(passage["chunk_id"]) for passage in answer.related]
    readable = readable_chunks(actor).select_related("version__document").in_bulk(nearest)
    cited = [citation.chunk_id for citation in answer.citations.all()]
    sources = readable_chunks(actor).select_related("version__document").in_bulk(cited)
    return {
        "answer": answer,
        "lines": lines(answer),
        "is_verified": _is_verified(answer),
        "sources": [
            (citation, chunk, period_note(chunk.version.document if chunk else None))
            for citation, chunk in zip(answer.citations.all(), map(sources.get, cited), strict=True)
        ],
        "related": [readable[chunk_id] for chunk_id in nearest if chunk_id in readable],
        "parts": score_parts(answer.confidence_parts),
        "earlier": earlier,
        "who_reads_disclosures": answer.is_sensitive and who_reads_disclosures(actor),
        "who_reads": who_reads(actor),
    }
