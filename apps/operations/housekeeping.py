"""What each organisation's daily job clears away."""

from datetime import timedelta

from django.utils import timezone

from apps.jobs.models import Job
from apps.jobs.running import Run
from apps.operations import exports

# Long enough for the operator to look into a failure.
_JOBS_KEPT_FOR = timedelta(days=30)


def tidy(run: Run) -> None:
    with run.finishing():
        exports.discard_expired()
        # A job with a stream goes with its document, answer or exam.
        Job.objects.filter(stream=None, finished_at__lt=timezone.now() - _JOBS_KEPT_FOR).delete()
