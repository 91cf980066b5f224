"""Every route, download and socket, tried by people who must not get in."""

import json
import uuid
from dataclasses import dataclass

import httpx
import pytest
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth import get_user
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from websockets.exceptions import InvalidStatus

from apps.channels.kinds import kakao as skill
from apps.jobs.models import Stream
from apps.partners.mcp.tools import TOOLS
from apps.sittings.answering.saving_route import PATH as PICKS
from apps.sittings.answering.tickets import ticket_for
from apps.sittings.models import Sitting
from apps.tenants.models import User
from apps.tenants.roles import Role
from config.urls import front_routes, socket_routes
from tests.support import identity_provider
from tests.support.furnishing import DECLARED, furnish
from tests.support.kakao import Kakao
from tests.support.routes import SECRET
from tests.support.school import School, watch
from tests.support.waiting import PATIENCE

METHODS = ("get", "post", "put", "patch", "delete")
QUESTION = "정답지는 어느 금고에 보관하나요?"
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


def _holds_the_secret(body):
    return SECRET in body or json.dumps(SECRET)[1:-1] in body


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
            assert not _holds_the_secret(body), method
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
    assert list(front_routes) == [PICKS]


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
    answer = world.school.ask(QUESTION, world.school.student_api)
    assert SECRET not in json.dumps(answer, ensure_ascii=False)
    assert SECRET in world.school.ask(QUESTION)["text"]


def test_no_tool_of_the_mcp_route_gives_a_student_or_an_outsider_the_secret(world):
    calls = {
        "ask": {"question": QUESTION},
        "get_answer": {"id": world.ids["key_answer_id"]},
        "search": {"query": QUESTION},
        "verify": {"text": "정답지는 금고에 보관한다."},
        "get_verification": {"id": world.ids["key_verification_id"]},
    }
    assert calls.keys() == TOOLS.keys()
    for name, arguments in calls.items():
        params = {"name": name, "arguments": arguments}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        told = [
            SECRET in str(api.post("/mcp", json=call).json()["result"])
            for api in (world.school.api, world.school.student_api, world.outsiders.api)
        ]
        assert told == [True, False, False], name


def test_a_streamed_chat_gives_a_student_or_an_outsider_no_secret(world):
    staffs = world.school.ask(QUESTION)["conversation_id"]
    chat = {"model": "gyojeong", "messages": [{"role": "user", "content": QUESTION}]}
    chat |= {"stream": True, "conversation_id": staffs}
    told = [
        _holds_the_secret(api.post("/chat/completions", json=chat).raise_for_status().text)
        for api in (world.school.api, world.school.student_api, world.outsiders.api)
    ]
    assert told == [True, False, False]


def test_kakao_takes_only_its_own_secret_and_tells_nothing_of_the_staff(world, monkeypatch):
    monkeypatch.setattr(skill, "PATIENCE_SECONDS", PATIENCE)
    ours, theirs = (
        school.api.post("/channels", json={"kind": "kakao"}).raise_for_status().json()
        for school in (world.school, world.outsiders)
    )
    said = {"userRequest": {"utterance": QUESTION, "user": {"id": "parent"}}}
    moved = ours | {"url": ours["url"].replace(world.school.slug, world.outsiders.slug)}
    with Kakao(ours) as kakao, Kakao(moved) as elsewhere:
        assert SECRET not in str(kakao.say(QUESTION))
        assert [kakao.post(said, one).status_code for one in ("", theirs["secret"])] == [401, 401]
        assert elsewhere.post(said).status_code == 404


def test_a_sitting_takes_choices_only_with_its_own_ticket(world):
    def save(ticket):
        body = {"ticket": ticket, "picks": [[1, 1, 1]]}
        return httpx.post(world.school.site + PICKS, json=body, trust_env=False, timeout=PATIENCE)

    with world.school.scope():
        sitting = Sitting.objects.get(id=world.ids["sitting_id"])
    own, theirs = ticket_for(sitting), world.outsiders.organization.id
    signature = ticket_for(Sitting(id=uuid.uuid4(), organization_id=theirs)).rpartition(":")[2]
    unsigned = own.rpartition(":")[0]
    in_their_school = ticket_for(Sitting(id=sitting.id, organization_id=theirs))
    for ticket in ("", unsigned, f"{unsigned}:{signature}", in_their_school):
        assert save(ticket).status_code == 404
    assert save(own).json().keys() == {"answers", "stamps", "now", "ends", "finished"}
    assert httpx.get(world.school.site + PICKS, trust_env=False).status_code == 405


def test_library_routes_show_no_school(world):
    paths = [path for _, path, names in ALL if path.startswith(LIBRARY_PREFIXES) and not names]
    assert paths
    for path in paths:
        for client in (Client(), world.outsiders.owner.client, world.school.student.client):
            reply = client.get(f"/{path}")
            assert reply.status_code < 500 and SECRET not in reply.getvalue().decode(), path


@pytest.fixture(scope="module")
def providers(stack, database):
    with identity_provider.sign_in_site(stack) as site:
        yield site


@pytest.mark.parametrize(
    ("name", "reply_for"),
    [
        ("google", lambda email: identity_provider.claims(email, hd=email.partition("@")[2])),
        ("kakao", identity_provider.kakao),
        ("naver", identity_provider.naver),
        ("microsoft", identity_provider.microsoft),
        ("hanbit", identity_provider.claims),
    ],
)
def test_an_outsider_whose_provider_gives_our_admins_address_finds_nothing(
    world, providers, name, reply_for
):
    ours = User.objects.create_user(f"{uuid.uuid4().hex}@{identity_provider.TRUSTED_DOMAIN}")
    world.school.person(Role.ADMIN, ours)
    outsider, reply = world.outsiders.person(Role.ADMIN), reply_for(ours.email)
    providers.come_by(name, reply, outsider.client, "connect")
    outsider.client = providers.come_by(name, reply, Client())
    assert get_user(outsider.client) == outsider.user
    for route in DECLARED.values():
        if "slug" in OURS[route.name] and not route.public:
            assert set(world.tries(route, outsider).values()) == {404}, route.name


def test_an_outsider_can_neither_take_nor_drop_our_connection_to_a_provider(world, providers):
    ours, outsider = world.school.person(Role.ADMIN), world.outsiders.person(Role.ADMIN)
    reply = identity_provider.naver(ours.user.email)
    for person in (ours, outsider):
        providers.come_by("naver", reply, person.client, "connect")
    connected = SocialAccount.objects.filter(uid=reply["response"]["id"])
    page = outsider.client.post(
        reverse("socialaccount_connections"), {"account": connected.get().id}, follow=True
    )
    assert ours.user.email not in page.text
    assert connected.get().user == ours.user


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
