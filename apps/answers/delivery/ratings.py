"""A reader's thumbs-up or thumbs-down. A comment goes to reviewers, and never into the index."""

import dataclasses
import uuid

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from apps.answers.care import crisis
from apps.answers.models import Answer
from apps.jobs.lanes import Lane
from apps.jobs.queue import enqueue
from apps.language.text import tidy
from apps.tenants import audit
from apps.tenants.actors import Actor
from apps.tenants.refusals import Refusal, one

LONGEST_COMMENT = 2000


@transaction.atomic
def rate(
    actor: Actor, answers: QuerySet[Answer], answer_id: uuid.UUID, helpful: bool, comment: str = ""
) -> Answer:
    """`answers` are those that the actor may read as their asker."""
    answer = one(answers.select_for_update(no_key=True), id=answer_id)
    if answer.status not in (Answer.Status.ANSWERED, Answer.Status.NOT_FOUND):
        raise Refusal("not_finished", _("아직 평가할 답변이 없습니다."), 409)
    if len(comment) > LONGEST_COMMENT:
        message = _("너무 깁니다. %(limit)s자 안으로 줄여 주세요.") % {"limit": LONGEST_COMMENT}
        raise Refusal("too_long", message)
    before = (answer.is_helpful, answer.comment)
    # A disclosure stays where the counsellors can read it, whatever is sent later.
    earlier = answer.comment if crisis.discloses_harm(answer.comment) else ""
    comment = tidy(comment)
    answer.is_helpful = helpful
    answer.comment = earlier if comment in earlier else f"{earlier}\n{comment}".strip()
    answer.comment = answer.comment[: 2 * LONGEST_COMMENT]
    if crisis.discloses_harm(comment):
        answer.is_sensitive = True
        answer.help_lines = [dataclasses.asdict(line) for line in crisis.help_lines()]
    answer.save(update_fields=["is_helpful", "comment", "is_sensitive", "help_lines"])
    if before != (helpful, answer.comment):
        audit.record(actor, "answer.rated", answer.id, helpful=helpful)
        if not helpful or answer.is_sensitive:
            enqueue("review.answer", answer.id, Lane.INTERACTIVE)
    return answer
