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


def parts() -> dict[str, bool]:
    found = {"database": _database_answers(), "models": inference().is_ready()}
    try:
        return found | {"redis": True, "workers": all(has_worker(lane) for lane in Lane)}
    except RedisError:
        return found | {"redis": False, "workers": False}


@require_safe
def ready(request: HttpRequest) -> JsonResponse:
    found = parts()
    return JsonResponse(found, status=200 if all(found.values()) else 503)


@require_safe
def alive(request: HttpRequest) -> JsonResponse:
    """Asks nothing of other services: restarting this process would not mend them."""
    return JsonResponse({"alive": True})
