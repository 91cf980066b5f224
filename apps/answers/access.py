"""Who may read a question and its answer."""

from django.db.models import QuerySet

from apps.answers.models import Answer
from apps.tenants.actors import Actor


def own_answers(actor: Actor) -> QuerySet[Answer]:
    if actor.membership:
        return Answer.objects.filter(member=actor.membership)
    return Answer.objects.filter(key=actor.key) if actor.key else Answer.objects.none()


def sensitive_answers(actor: Actor) -> QuerySet[Answer]:
    return (
        Answer.objects.filter(is_sensitive=True) if actor.is_counsellor else Answer.objects.none()
    )
