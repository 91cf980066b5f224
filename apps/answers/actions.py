"""Ask a question."""

import dataclasses

from django.db import transaction

from apps.answers import crisis, notices
from apps.answers.models import Answer
from apps.jobs.lanes import Lane
from apps.jobs.models import Stream
from apps.jobs.queue import enqueue
from apps.language.text import is_english
from apps.search.query import checked_text
from apps.tenants import audit
from apps.tenants.actors import Actor
from apps.tenants.directory import Contact
from apps.tenants.refusals import Refusal
from apps.tenants.roles import Scope


def ask(actor: Actor, question: str) -> Answer:
    """Whatever refuses a question that discloses harm, its asker still gets the help lines."""
    actor.require(Scope.ASK)
    help_lines = crisis.help_lines() if crisis.discloses_harm(question) else []
    try:
        return _accept(actor, checked_text(question), help_lines)
    except Refusal as refusal:
        if help_lines:
            refusal.message = f"{notices.help_is_near(help_lines)}\n{refusal.message}"
        raise


@transaction.atomic
def _accept(actor: Actor, question: str, help_lines: list[Contact]) -> Answer:
    stream = Stream.objects.create(member=actor.membership)
    answer = Answer.objects.create(
        id=stream.id,
        stream=stream,
        member=actor.membership,
        key=actor.key,
        audience=actor.audience,
        language="en" if is_english(question) else "ko",
        question=question,
        is_sensitive=bool(help_lines),
        help_lines=[dataclasses.asdict(line) for line in help_lines],
    )
    audit.record(actor, "question.asked", answer.id)
    enqueue("answers.answer", answer.id, Lane.INTERACTIVE, stream_id=stream.id)
    return answer
