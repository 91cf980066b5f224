import uuid

import httpx
import pytest
from django.conf import settings
from django.db import transaction

from apps.jobs import queue, streams
from apps.jobs.models import Stream


@pytest.fixture
def stream(school):
    """A stream with two events, whose job no worker takes."""
    with school.scope():
        stream = Stream.objects.create(member=school.teacher.membership)
        queue.enqueue("test", stream.id, "unserved", stream_id=stream.id)
        streams.emit(stream.id, "stage", stage="첫째\n줄")
        streams.emit(stream.id, "stage", stage="second")
    return stream


def follow(school, stream_id, last=None):
    cookie = school.teacher.client.cookies[settings.SESSION_COOKIE_NAME]
    headers = {"Cookie": f"{cookie.key}={cookie.value}"} | ({"Last-Event-ID": last} if last else {})
    url = school.site + school.url("stream-events", stream_id)
    return httpx.stream("GET", url, headers=headers, timeout=60, trust_env=False)


def fields(reply, *names):
    return (line for line in reply.iter_lines() if line.startswith(names))


def test_events_resume_arrive_live_and_end_with_the_work(school, stream):
    with follow(school, stream.id, "1") as reply, school.scope():
        lines = fields(reply, "id:", "event:")
        assert [next(lines), next(lines)] == ["id: 2", "event: stage"]
        with transaction.atomic():
            queue.cancel(stream.id)
            streams.emit(stream.id, "finished")
        assert list(lines) == ["id: 3", "event: finished", "event: end"]
    with follow(school, stream.id) as reply:
        assert list(fields(reply, "id:")) == ["id: 1", "id: 2", "id: 3"]
    with follow(school, stream.id, "3") as reply:
        assert reply.status_code == 204


def test_events_stop_when_access_does(school, stream):
    with follow(school, stream.id, "1") as reply, school.scope():
        lines = fields(reply, "id:")
        assert next(lines) == "id: 2"
        Stream.objects.filter(id=stream.id).update(member=None)
        streams.emit(stream.id, "secret")
        assert list(lines) == []


def test_a_bad_position_or_an_unknown_stream_is_refused(school, stream):
    with follow(school, stream.id, "-1") as bad, follow(school, uuid.uuid4()) as unknown:
        assert (bad.status_code, unknown.status_code) == (400, 404)
