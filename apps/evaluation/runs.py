"""Start, stop and delete evaluations."""

import uuid
from collections.abc import Collection, Mapping

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.evaluation import access, sets
from apps.evaluation.figures import METRICS, default_gate
from apps.evaluation.models import Evaluation, Result
from apps.jobs import streams
from apps.jobs.lanes import Lane
from apps.jobs.models import Stream
from apps.jobs.queue import cancel, enqueue
from apps.tenants import audit
from apps.tenants.actors import Actor
from apps.tenants.refusals import Refusal, one
from apps.tenants.roles import Scope

# Each keeps a thread for minutes, and the school's uploads and reports share that lane.
MOST_AT_ONCE = 2
UNFINISHED = (Evaluation.Status.QUEUED, Evaluation.Status.RUNNING)


@transaction.atomic
def start(
    actor: Actor,
    set_id: uuid.UUID,
    metrics: Collection[str] = (),
    audience: str = Evaluation.Asker.STAFF,
    gate: Mapping[str, float] | None = None,
) -> Evaluation:
    """No metrics means all four. `gate` changes, or adds to, the default one."""
    question_set = sets.locked(actor, set_id)
    questions = list(access.questions(actor).filter(question_set=question_set).only("id"))
    if not questions:
        raise Refusal("empty", _("묶음에 질문이 없습니다. 질문을 먼저 넣어 주세요."), 409)
    if Evaluation.objects.filter(status__in=UNFINISHED).count() >= MOST_AT_ONCE:
        raise Refusal("busy", _("진행 중인 평가가 끝난 뒤에 다시 시작해 주세요."), 409)
    chosen = [metric for metric in METRICS if metric in metrics or not metrics]
    evaluation = Evaluation.objects.create(
        question_set=question_set,
        audience=audience,
        metrics=chosen,
        gate=default_gate(chosen) | dict(gate or {}),
        total=len(questions),
        # Not under the run's own id, to which the answer pipeline would announce its every stage.
        stream=Stream.objects.create(scope=Scope.MANAGE),
    )
    Result.objects.bulk_create(Result(evaluation=evaluation, question=one) for one in questions)
    audit.record(actor, "evaluation.requested", evaluation.id)
    enqueue("evaluation.run", evaluation.id, Lane.BACKGROUND, stream_id=evaluation.stream_id)
    return evaluation


@transaction.atomic
def stop(actor: Actor, evaluation_id: uuid.UUID) -> Evaluation:
    """The questions already scored stay, but a part of a set gets no figures."""
    found = one(access.evaluations(actor), id=evaluation_id)
    if not cancel(found.id):
        raise Refusal("finished", _("이미 끝난 평가입니다."), 409)
    end(found, Evaluation.Status.CANCELLED, actor)
    return found


@transaction.atomic
def delete(actor: Actor, evaluation_id: uuid.UUID) -> Evaluation:
    found = one(access.evaluations(actor), id=evaluation_id)
    cancel(found.id)
    audit.record(actor, "evaluation.deleted", found.id)
    Stream.objects.filter(id=found.stream_id).delete()
    return found


def end(evaluation: Evaluation, status: Evaluation.Status, actor: Actor | None = None) -> None:
    evaluation.status, evaluation.finished_at = status, timezone.now()
    evaluation.save(update_fields=["status", "finished_at", "figures", "counts"])
    audit.record(actor, "evaluation.finished", evaluation.id, status=str(status))
    streams.emit(evaluation.stream_id, "finished", status=status)
