import itertools

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from apps.jobs.models import Stream
from apps.jobs.streams import emit
from tests.support.school import watch
from tests.support.waiting import PATIENCE


@pytest.fixture
def stream(school):
    with school.scope():
        yield Stream.objects.create(member=school.student.membership)


def test_events_arrive_live_and_a_reconnect_misses_none(school, stream):
    emit(stream.id, "one")
    with school.student.socket() as socket:
        events = watch(socket, stream.id)
        assert next(events)["kind"] == "one"
        emit(stream.id, "two")
        last = next(events)
    emit(stream.id, "three")
    emit(stream.id, "four")
    with school.student.socket() as socket:
        missed = itertools.islice(watch(socket, stream.id, last["number"]), 2)
        assert [event["kind"] for event in (last, *missed)] == ["two", "three", "four"]


def test_not_even_the_owner_watches_a_students_question(school, stream):
    with school.owner.socket() as socket:
        assert next(watch(socket, stream.id))["kind"] == "not_found"


def test_a_socket_closes_when_its_membership_ends(school, stream):
    emit(stream.id, "one")
    with school.student.socket() as socket:
        events = watch(socket, stream.id)
        next(events)
        school.student.membership.delete()
        emit(stream.id, "two")
        with pytest.raises(ConnectionClosed, match="4403"):
            next(events)


def test_a_page_of_another_site_cannot_open_a_socket(school):
    with pytest.raises(InvalidStatus):
        school.student.socket(origin="https://elsewhere.example")


@pytest.mark.parametrize("message", ["{", "[]", '{"watch": 1}', b"\0"])
def test_a_bad_message_closes_the_socket(school, message):
    with school.student.socket() as socket, pytest.raises(ConnectionClosed, match="4400"):
        socket.send(message)
        socket.recv(PATIENCE)
