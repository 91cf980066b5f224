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
from apps.documents.marking import laid_out, marked_rows
from apps.documents.timeliness import period_note
from apps.evidence.layers import Layer
from apps.evidence.tables.mending import mended
from apps.language.sentences import Span
from apps.search.statements import layer_text
from apps.tenants.actors import Actor
from apps.tenants.models import Organization
from apps.tenants.refusals import Refusal, one

_PARTS = {
    "evidence": _("근거의 강도"),
    "human_verified": _("사람이 확인한 근거"),
    "question_type": _("질문 유형"),
    "faithfulness": _("근거 있는 문장의 비율"),
    "coverage": _("관련 근거를 쓴 비율"),
    "unverified": _("확인하지 못해 뺀 문장"),
}
_EXAMPLES = {
    Organization.Kind.SCHOOL: _("예: 내일 급식은 뭐예요?"),
    Organization.Kind.UNIVERSITY: _("예: 휴학 신청 기간은 언제인가요?"),
    Organization.Kind.ACADEMY: _("예: 중2 수학 수강료는 얼마예요?"),
}
# "- 원서", "2. 원서", "2) 원서" or "② 원서", but not the date "12. 23.까지"
_MARKER = re.compile(r"(-|\d\d?[.)](?! \d\d?\.)|[①-⑳]) ")


@dataclass(frozen=True)
class Line:
    text: str
    citations: list[Citation]
    marker: str = ""
    """What set it off as an item of a list: a dash, or a number that is shown."""

    @classmethod
    def of(cls, text: str, citations: list[Citation]) -> "Line":
        found = _MARKER.match(text)
        return cls(text[found.end() :], citations, found[1]) if found else cls(text, citations)

    @property
    def list_kind(self) -> str:
        return self.marker and ("bullets" if self.marker == "-" else "numbered")


def lines(answer: Answer) -> list[Line]:
    """Only numbers that end a line are citations: a quoted document may hold "[1]" of its own."""
    by_number = {str(citation.number): citation for citation in answer.citations.all()}
    shown = []
    for line in answer.body.splitlines():
        found = re.fullmatch(r"(.*) ((?:\[\d+\])+)", line)
        numbers = re.findall(r"\d+", found[2]) if found else []
        if found and all(number in by_number for number in numbers):
            shown.append(Line.of(found[1], [by_number[number] for number in numbers]))
        else:
            shown.append(Line.of(line, []))
    return shown


def who_reads(actor: Actor) -> str:
    return notices.who_reads(
        of_disclosures=who_reads_disclosures(actor),
        uses_model=uses_model(actor.organization),
        retention_days=AnswerSettings.current().retention_days,
    )


def example(actor: Actor) -> str:
    return str(_EXAMPLES[Organization.Kind(actor.organization.kind)])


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
    is_feedback, span = citation.layer == Layer.HUMAN_FEEDBACK, Span(citation.start, citation.end)
    table = mended(chunk.table, citation.layer_text) if is_feedback else None
    return {
        "citation": citation,
        "rows": table and marked_rows(table, None, citation.layer_text, span, citation.columns),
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
        "example": _("예: 언제까지예요?"),
    }
