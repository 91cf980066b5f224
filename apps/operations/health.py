"""Whether this instance can do its work."""

from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe
from redis import RedisError

from apps.jobs.lanes import Lane
from apps.jobs.sweeper import has_worker
from apps.language.inference.client import inference


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return False
    return True


@require_safe
def ready(request: HttpRequest) -> JsonResponse:
    parts = {"database": _database_answers(), "models": inference().is_ready()}
    try:
        parts |= {"redis": True, "workers": all(has_worker(lane) for lane in Lane)}
    except RedisError:
        parts |= {"redis": False, "workers": False}
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)
