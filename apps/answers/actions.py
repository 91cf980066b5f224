"""Ask a question, and change how a school's questions are answered and kept."""

import dataclasses
import uuid
from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from apps.answers.care import crisis
from apps.answers.conversations import earlier_turns
from apps.answers.delivery import notices
from apps.answers.models import Answer, AnswerSettings
from apps.answers.pipeline import answer_from_memory
from apps.jobs.lanes import Lane
from apps.jobs.models import Stream
from apps.jobs.queue import enqueue
from apps.language.text import is_english
from apps.search.query import checked_text
from apps.tenants import audit, quotas
from apps.tenants.actors import Actor
from apps.tenants.directory import Contact
from apps.tenants.locks import take_turn
from apps.tenants.refusals import OverQuota, Refusal
from apps.tenants.roles import Audience, Scope

AUDIENCES = (Audience.PUBLIC, Audience.STUDENTS, Audience.STAFF)


def ask(
    actor: Actor,
    question: str,
    *,
    end_user: str = "",
    conversation_id: str = "",
    audience: str | None = None,
    link_digest: str = "",
    admit: Callable[[], None] | None = None,
) -> Answer:
    """Whatever refuses a question that discloses harm, its asker still gets the help lines.

    `admit` is a further check of the caller's own, such as a rate limit.
    """
    actor.require(Scope.ASK)
    help_lines = crisis.help_lines() if crisis.discloses_harm(question) else []
    try:
        if admit:
            admit()
        question = checked_text(question)
        answer = Answer(
            member=actor.membership,
            key=actor.key,
            audience=_narrowed(actor, audience),
            language="en" if is_english(question) else "ko",
            question=question,
            end_user=end_user,
            conversation_id=conversation_id or str(uuid.uuid4()),
            link_digest=link_digest,
        )
        return _accept(actor, answer, help_lines)
    except Refusal as refusal:
        if help_lines:
            refusal.message = f"{notices.help_is_near(help_lines)}\n{refusal.message}"
        raise


def _narrowed(actor: Actor, audience: str | None) -> str:
    if audience and audience not in AUDIENCES[: AUDIENCES.index(actor.audience) + 1]:
        message = _("자신이 읽을 수 있는 범위보다 넓은 범위로는 물을 수 없습니다.")
        raise Refusal("forbidden", message, 403)
    return audience or actor.audience


@transaction.atomic
def _accept(actor: Actor, answer: Answer, help_lines: list[Contact]) -> Answer:
    try:
        quotas.charge_question(actor)
    except OverQuota:
        # A disclosure must reach the counsellors, whatever the plan says.
        if not help_lines:
            raise
    answer.stream = Stream.objects.create(member=actor.membership)
    answer.id = answer.stream.id
    # "그 사람이 담임이에요" discloses nothing by itself, and is as private as what it follows.
    earlier = set(earlier_turns(answer).values_list("is_sensitive", flat=True))
    answer.is_sensitive = bool(help_lines) or True in earlier
    answer.help_lines = [dataclasses.asdict(line) for line in help_lines]
    answer.save(force_insert=True)
    audit.record(actor, "question.asked", answer.id)
    if earlier or not answer_from_memory(answer):
        enqueue("answers.answer", answer.id, Lane.INTERACTIVE, stream_id=answer.stream_id)
    return answer


@transaction.atomic
def change_settings(actor: Actor, **fields: Any) -> AnswerSettings:
    actor.require(Scope.MANAGE)
    take_turn("answer settings")
    settings = AnswerSettings.current()
    for name, value in fields.items():
        setattr(settings, name, value)
    settings.save()
    audit.record(actor, "answer_settings.changed", settings.id)
    return settings
