from django.utils import timezone

from apps.answers.models import Answer
from apps.jobs.lanes import Lane
from apps.jobs.models import Job, Stream


def test_a_job_whose_worker_died_is_finished_by_another(school):
    with school.scope():
        stream = Stream.objects.create()
        answer = Answer.objects.create(
            id=stream.id, stream=stream, audience="staff", question="휴학"
        )
        job = Job.objects.create(
            kind="answers.answer",
            lane=Lane.INTERACTIVE,
            subject_id=answer.id,
            stream=stream,
            status="running",
            attempt=1,
            tries=1,
            due_at=timezone.now(),
        )
        school.settle()
        job.refresh_from_db()
        answer.refresh_from_db()
    assert (job.status, job.attempt, answer.status) == ("done", 2, "not_found")
