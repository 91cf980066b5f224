"""Combine sets into one paper, and print a paper or a single set."""

import dataclasses
import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.http import FileResponse
from django.utils.translation import gettext as _

from apps.documents.printing import FileFormat, download
from apps.exams.access import by, own_papers, readable_sets
from apps.exams.content import Content
from apps.exams.models import ExamSet, Figure, Paper, PaperPart, Revision
from apps.exams.printing.sheet import Sheet, key_items, paper_items
from apps.language.text import one_line
from apps.tenants import audit
from apps.tenants.actors import Actor
from apps.tenants.refusals import Refusal, one
from apps.tenants.roles import Scope

MOST_PARTS = 50


@dataclass(frozen=True)
class Part:
    exam_set: ExamSet
    numbers: Sequence[int]
    """Of the set's own questions, in the order in which they print."""

    @property
    def content(self) -> Content:
        whole = self.exam_set.content
        return dataclasses.replace(
            whole, questions=tuple(whole.questions[n - 1] for n in self.numbers)
        )


@transaction.atomic
def save_paper(
    actor: Actor,
    title: str,
    header: str,
    parts: Sequence[tuple[uuid.UUID, Sequence[int]]],
    paper_id: uuid.UUID | None = None,
) -> Paper:
    """Each part is a set and the numbers of its questions, or none for all of them."""
    actor.require(Scope.EXAMS)
    paper = (
        one(own_papers(actor).select_for_update(), id=paper_id) if paper_id else Paper(**by(actor))
    )
    sets = readable_sets(actor).in_bulk([set_id for set_id, _numbers in parts])
    if not 0 < len(sets) == len(parts) <= MOST_PARTS:
        message = _("볼 수 있는 세트를 겹치지 않게 1~%(most)s개 골라 주세요.") % {
            "most": MOST_PARTS
        }
        raise Refusal("invalid", message)
    paper.title, paper.header = one_line(title), one_line(header) or actor.organization.name[:100]
    paper.save()
    paper.parts.all().delete()
    for position, (set_id, numbers) in enumerate(parts):
        questions = dict(enumerate(sets[set_id].content.questions, 1))
        if set(numbers) - questions.keys():
            raise Refusal("invalid", f"{sets[set_id].title}: {_('그런 번호의 문항이 없습니다.')}")
        ids = [questions[number].id for number in dict.fromkeys(numbers)]
        PaperPart.objects.create(
            paper=paper, exam_set_id=set_id, position=position, question_ids=ids
        )
    audit.record(actor, "exam.paper_saved", paper.id)
    return paper


@transaction.atomic
def delete_paper(actor: Actor, paper_id: uuid.UUID) -> None:
    one(own_papers(actor), id=paper_id).delete()
    audit.record(actor, "exam.paper_deleted", paper_id)


def parts_of(actor: Actor, paper: Paper) -> list[Part]:
    """Each set's current revision. A set that is no longer shared with the actor drops out."""
    rows = list(paper.parts.all())
    sets = readable_sets(actor).in_bulk([row.exam_set_id for row in rows])
    parts = []
    for row in rows:
        if exam_set := sets.get(row.exam_set_id):
            numbers = {q.id: n for n, q in enumerate(exam_set.content.questions, 1)}
            chosen = [numbers[name] for name in row.question_ids or numbers if name in numbers]
            parts.append(Part(exam_set, chosen))
    return [part for part in parts if part.numbers]


def export_paper(actor: Actor, paper_id: uuid.UUID, file_format: str, sheet: str) -> FileResponse:
    paper = one(own_papers(actor), id=paper_id)
    return _export(actor, paper, parts_of(actor, paper), FileFormat(file_format), sheet)


def export_set(actor: Actor, set_id: uuid.UUID, file_format: str, sheet: str) -> FileResponse:
    exam_set = one(readable_sets(actor), id=set_id)
    whole = Part(exam_set, range(1, len(exam_set.content.questions) + 1))
    paper = Paper(id=set_id, title=exam_set.title, header=actor.organization.name)
    return _export(actor, paper, [whole] if whole.numbers else [], FileFormat(file_format), sheet)


def record_download(
    actor: Actor, set_ids: Sequence[uuid.UUID], file_format: str, sheet: str
) -> None:
    with transaction.atomic():
        for set_id in set_ids:
            audit.record(actor, "exam.downloaded", set_id, format=file_format, sheet=sheet)


def why_not_printable(actor: Actor, exam_set: ExamSet) -> str:
    revision = exam_set.current
    if revision and revision.approval == Revision.Approval.APPROVED:
        return ""
    if not revision or not revision.passed:
        return _("구조 검사를 통과해야 인쇄할 수 있습니다.")
    if exam_set.origin != ExamSet.Origin.BANK and actor.organization.holds(revision.is_flagged):
        return _("이 기관에서는 검토자가 승인한 뒤에 인쇄할 수 있습니다.")
    return ""


def _export(
    actor: Actor, paper: Paper, parts: list[Part], file_format: FileFormat, sheet: str
) -> FileResponse:
    if not parts:
        raise Refusal("not_printable", _("문항이 없습니다."), 409)
    for part in parts:
        if reason := why_not_printable(actor, part.exam_set):
            raise Refusal("not_printable", f"{part.exam_set.title}: {reason}", 409)
    laid_out = _laid_out(paper, parts, is_key=sheet == "key")
    content = _written(laid_out, file_format)
    record_download(actor, [part.exam_set.id for part in parts], file_format.value, sheet)
    return download(content, laid_out.title, file_format)


def _laid_out(paper: Paper, parts: list[Part], *, is_key: bool) -> Sheet:
    contents = [part.content for part in parts]
    summary = (
        f"{sum(len(part.numbers) for part in parts)}문항 · {sum(c.points for c in contents)}점 만점"
    )
    own = [part.exam_set.current for part in parts if part.exam_set.origin != ExamSet.Origin.BANK]
    if any(revision and revision.approval != Revision.Approval.APPROVED for revision in own):
        summary += " · 승인 전"
    names = set().union(*(content.figure_names for content in contents))
    stored = Figure.objects.filter(exam_set__in=[part.exam_set for part in parts], name__in=names)
    return Sheet(
        paper.header,
        f"{paper.title} 정답과 해설" if is_key else paper.title,
        summary,
        tuple((key_items if is_key else paper_items)(contents)),
        {figure.name: bytes(figure.image) for figure in stored},
        has_name_box=not is_key,
    )


def _written(sheet: Sheet, file_format: FileFormat) -> bytes:
    # Imported here, as the word processors' libraries are slow to load and seldom needed.
    from apps.exams.printing import hangul, pdf, word

    writers = {
        FileFormat.PDF: pdf.as_pdf,
        FileFormat.HWPX: hangul.as_hwpx,
        FileFormat.DOCX: word.as_docx,
    }
    return writers[file_format](sheet)
