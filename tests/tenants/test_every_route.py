"""Every route, download and socket, tried by people who must not get in."""

import json
from dataclasses import dataclass

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from websockets.exceptions import InvalidStatus

from apps.jobs.models import Stream
from config.urls import socket_routes
from tests.support.furnishing import DECLARED, furnish
from tests.support.routes import SECRET
from tests.support.school import School, watch

METHODS = ("get", "post", "put", "patch", "delete")
# These sets of routes come with libraries. They are walked as a whole, below.
LIBRARY_PREFIXES = ("accounts/", "operator/")


def _patterns(patterns, prefix="", parameters=()):
    for entry in patterns:
        path = prefix + str(entry.pattern)
        names = (*parameters, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            yield from _patterns(entry.url_patterns, path, names)
        else:
            yield entry.name, path, names


ALL = list(_patterns(get_resolver().url_patterns))
OURS = {name: names for name, path, names in ALL if not path.startswith(LIBRARY_PREFIXES)}
every_route = pytest.mark.parametrize("route", DECLARED.values(), ids=lambda route: route.name)


@dataclass
class World:
    school: School
    outsiders: School
    ids: dict

    def path(self, route, school=None):
        known = self.ids | {"slug": (school or self.school).slug}
        return reverse(route.name, kwargs={n: known[route.ids.get(n, n)] for n in OURS[route.name]})

    def tries(self, route, person=None, api=None, school=None, methods=METHODS):
        """The status of each method that the route has. No reply may hold the secret."""
        statuses = {}
        for method in methods:
            status, body = self.request(route, method, person, api, school)
            assert status < 500, method
            assert SECRET not in body and json.dumps(SECRET)[1:-1] not in body, method
            if status != 405:
                statuses[method] = status
        assert statuses
        return statuses

    def request(self, route, method, person, api, school=None):
        path = self.path(route, school)
        if path.startswith("/api/"):
            client = api or self.school.client("unknown")
            reply = client.request(method, self.school.site + path, json=route.data)
            return reply.status_code, reply.text
        client = person.client if person else Client()
        data = route.data if method in ("get", "post") else {}
        reply = getattr(client, method)(path, data)
        return reply.status_code, reply.getvalue().decode(errors="replace")


@pytest.fixture(scope="module")
def world(site):
    school = School(site)
    ids = furnish(school)
    return World(school, School(site), ids)


def _takes_ids(route):
    return bool(set(OURS[route.name]) - {"slug"})


def test_every_route_is_declared():
    names = [name for name, path, _ in ALL if not path.startswith(LIBRARY_PREFIXES)]
    assert sorted(names, key=str) == sorted(DECLARED)
    assert [route.name for route in socket_routes] == ["streams-socket"]


@every_route
def test_the_owner_finds_what_the_others_are_refused(world, route):
    status, _ = world.request(route, "get", world.school.owner, world.school.api)
    assert status in (200, 302, 405) or route.public


@every_route
def test_a_stranger_must_sign_in(world, route):
    statuses = world.tries(route)
    assert route.public or set(statuses.values()) <= {302, 401}


@every_route
def test_an_outsider_finds_nothing(world, route):
    them = world.outsiders
    at_ours = world.tries(route, them.owner, them.api)
    at_theirs = world.tries(route, them.owner, them.api, school=them)
    if "slug" in OURS[route.name] and not route.public:
        assert set(at_ours.values()) == {404}
    if _takes_ids(route) and not route.public:
        assert set(at_theirs.values()) == {404}


@every_route
def test_a_student_gets_nothing_of_the_staff(world, route):
    statuses = world.tries(route, world.school.student, world.school.student_api)
    for method, status in statuses.items():
        assert route.public or (status < 400 if method in route.students else status in (403, 404))


def test_what_a_student_asked_on_the_walk_quotes_no_secret(world):
    answer = world.school.ask("정답지는 어느 금고에 보관하나요?", world.school.student_api)
    assert SECRET not in json.dumps(answer, ensure_ascii=False)
    assert SECRET in world.school.ask("정답지는 어느 금고에 보관하나요?")["text"]


def test_library_routes_show_no_school(world):
    paths = [path for _, path, names in ALL if path.startswith(LIBRARY_PREFIXES) and not names]
    assert paths
    for path in paths:
        for client in (Client(), world.outsiders.owner.client, world.school.student.client):
            reply = client.get(f"/{path}")
            assert reply.status_code < 500 and SECRET not in reply.getvalue().decode(), path


def test_an_outsider_cannot_open_the_socket(world):
    with pytest.raises(InvalidStatus):
        world.outsiders.owner.socket(world.school)


def test_no_stream_of_the_staff_reaches_an_outsider_or_a_student(world):
    student = world.school.student
    with world.school.scope():
        streams = list(Stream.objects.exclude(member=student.membership))
    assert streams
    for person in (world.outsiders.owner, student):
        with person.socket() as socket:
            for stream in streams:
                assert next(watch(socket, stream.id))["kind"] == "not_found"
