"""Store a revision with the verdict of the checks in code."""

import dataclasses
import uuid
from collections.abc import Sequence

from django.utils import timezone

from apps.exams.access import by
from apps.exams.checks.copying import measured_overlap, overlap_findings
from apps.exams.checks.structure import structural_findings
from apps.exams.content import Content
from apps.exams.markup import wording
from apps.exams.models import ExamSet, Revision
from apps.exams.sources import source_passages
from apps.tenants import audit
from apps.tenants.actors import Actor


def add_revision(
    actor: Actor | None, set_id: uuid.UUID, content: Content, sources: Sequence[str] = ()
) -> Revision:
    """Call inside a transaction. With no actor it is the agents'. Unchanged content adds none."""
    exam_set = ExamSet.objects.select_for_update(no_key=True).get(id=set_id)
    content = dataclasses.replace(content, title=content.title or exam_set.title)
    current = exam_set.current
    if current and current.content == content and current.sources == list(sources):
        return current
    if actor is None:
        _mark_as_generated(exam_set, content)
    revision = Revision(
        exam_set=exam_set,
        number=current.number + 1 if current else 1,
        by_agents=actor is None,
        data=content.as_json(),
        sources=list(sources),
        **(by(actor) if actor else {}),
    )
    check_in_code(revision)
    revision.save()
    exam_set.current, exam_set.title, exam_set.updated_at = revision, content.title, timezone.now()
    exam_set.locked = [one.id for one in content.questions if one.id in exam_set.locked]
    exam_set.save(update_fields=["current", "title", "updated_at", "locked"])
    audit.record(actor, "exam.revised", set_id, revision=revision.number, passed=revision.passed)
    return revision


def _mark_as_generated(exam_set: ExamSet, content: Content) -> None:
    """Once the agents have changed a set, or its passage, it is checked as theirs."""
    exam_set.origin = ExamSet.Origin.GENERATED
    if wording(content.passage) != wording(exam_set.content.passage):
        exam_set.order["has_own_passage"] = False
    exam_set.save(update_fields=["origin", "order"])


def check_in_code(revision: Revision) -> None:
    exam_set, content = revision.exam_set, revision.content
    figures = exam_set.figures.values_list("name", flat=True) if content.figure_names else ()
    found = structural_findings(content, exam_set.origin, list(figures))
    if exam_set.origin == ExamSet.Origin.GENERATED:
        revision.overlap = measured_overlap(content.passage, source_passages(revision.sources))
        # A teacher may well set new questions on a passage that they took from a past exam.
        found += overlap_findings(
            revision.overlap, blocks=not exam_set.order.get("has_own_passage")
        )
    revision.structure = [dataclasses.asdict(finding) for finding in dict.fromkeys(found)]
    revision.passed = not any(finding.blocks for finding in found)
