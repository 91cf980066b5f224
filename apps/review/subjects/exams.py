"""Exam sets in the queue."""

from typing import Any

from apps.exams import approval
from apps.exams.models import Revision
from apps.jobs.running import Run
from apps.review.intake import admit
from apps.review.models import Item
from apps.review.reasons import Reason
from apps.tenants.actors import Actor

TEMPLATE = "review/_exam.html"


def receive(run: Run) -> None:
    with run.finishing():
        submitted = Revision.objects.filter(approval=Revision.Approval.SUBMITTED)
        revision = submitted.filter(id=run.subject_id).first()
        if revision and revision.exam_set.current_id == revision.id:
            admit(
                Item.Kind.EXAM,
                [revision.id],
                [Reason.SUBMITTED if revision.passed else Reason.CHECKS_FAILED],
                is_held=revision.organization.holds(revision.is_flagged),
                exam_set=revision.exam_set,
                revision=revision.number,
            )


def _judged(item: Item) -> Revision:
    return Revision.objects.get(exam_set=item.exam_set_id, number=item.revision)


def is_waiting(item: Item) -> bool:
    revision = _judged(item)
    is_current = revision.exam_set.current_id == revision.id
    return is_current and revision.approval == Revision.Approval.SUBMITTED


def context(actor: Actor, item: Item) -> dict[str, Any]:
    return {"revision": _judged(item)}


def passes(item: Item) -> bool:
    return _judged(item).passed


def approve(actor: Actor, item: Item) -> None:
    approval.approve(actor, _judged(item).id, overrule=item.overruled)


def reject(actor: Actor, item: Item, reason: str) -> None:
    approval.reject(actor, _judged(item).id, reason)


def regenerate(actor: Actor, item: Item, instruction: str) -> bool:
    approval.regenerate(actor, _judged(item).id, instruction)
    return True
