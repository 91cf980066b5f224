"""What of an evaluation its reader may see. Access is decided when it is read, not when it ran."""

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Q, QuerySet

from apps.documents.access import readable_collections, readable_documents
from apps.documents.models import Document
from apps.evaluation.models import Evaluation, Question, QuestionSet, Result
from apps.tenants.actors import Actor
from apps.tenants.roles import Scope


def question_sets(actor: Actor) -> QuerySet[QuestionSet]:
    actor.require(Scope.MANAGE)
    return QuestionSet.objects.all()


def evaluations(actor: Actor) -> QuerySet[Evaluation]:
    actor.require(Scope.MANAGE)
    return Evaluation.objects.select_related("question_set")


def questions(actor: Actor) -> QuerySet[Question]:
    return _ever_asked(actor).filter(is_removed=False)


def _ever_asked(actor: Actor) -> QuerySet[Question]:
    """One that a person asked is for those who review, and never once it has disclosed harm."""
    actor.require(Scope.MANAGE)
    if not actor.can(Scope.REVIEW):
        return Question.objects.filter(asked=None)
    closed = Document.objects.exclude(collection__in=readable_collections(actor))
    return Question.objects.exclude(asked__is_sensitive=True).exclude(
        documents__overlap=list(closed.values_list("id", flat=True))
    )


def results(actor: Actor, evaluation: Evaluation) -> QuerySet[Result]:
    """Each with `is_open`: false once a document that it drew on is closed to the actor, or gone."""
    readable = ArraySubquery(readable_documents(actor).values("id"))
    scored = evaluation.results.exclude(status=Result.Status.PENDING)
    return (
        scored.filter(question__in=_ever_asked(actor))
        .annotate(is_open=Q(documents__contained_by=readable))
        .select_related("question")
        .order_by("id")
    )
