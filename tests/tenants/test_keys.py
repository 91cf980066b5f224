import re

from django.utils import timezone

from apps.tenants.models import ApiKey
from apps.tenants.roles import Scope
from tests.support.school import key_client


def test_a_key_is_shown_once_stored_as_a_hash_and_can_be_revoked(school):
    made = school.owner.post("keys", name="누리집", audience="students", scopes=["search"])
    secret = re.search(r"gj_\w{81}", school.owner.client.get(made.url).text)[0]
    assert secret not in school.owner.get("keys").text
    with school.scope():
        key = ApiKey.objects.get()
    assert secret[-48:] not in str(vars(key))
    assert school.search("휴학", school.client(secret)) == []
    school.owner.post("key-revoke", key.id)
    assert school.client(secret).post("/search", json={"query": "휴학"}).status_code == 401


def test_a_key_does_only_what_its_scopes_allow(school):
    reply = school.client(school.key([Scope.SEARCH])).post("/answers", json={"question": "휴학"})
    assert (reply.status_code, reply.json()["error"]["code"]) == (403, "forbidden")


def test_a_key_cannot_be_pointed_at_another_school(school, other_school):
    forged = school.key().replace(school.organization.id.hex, other_school.organization.id.hex)
    assert school.client(forged).get("/documents").status_code == 401


def status_with(secret):
    return key_client(secret).get("/api/v1/usage").status_code


def test_a_key_notes_its_use_and_stops_at_its_expiry(office):
    secret = office.key()
    assert "쓴 적 없음" in office.owner.get("keys").text and status_with(secret) == 200
    assert "마지막 사용" in office.owner.get("keys").text
    with office.scope():
        ApiKey.objects.update(expires_at=timezone.now())
    assert status_with(secret) == 401


def test_rotation_keeps_the_key_and_ends_the_old_secret_after_the_overlap(office):
    first = office.key()
    (key,) = key_client(first).get("/api/v1/keys").json()["results"]
    rotated = office.owner.post("key-rotate", key["id"], overlap_hours=24)
    second = re.search(r"gj_\w{81}", office.owner.client.get(rotated.url).text)[0]
    assert [status_with(secret) for secret in (first, second)] == [200, 200]
    third = key_client(second).post(f"/api/v1/keys/{key['id']}/rotate").json()["secret"]
    assert [status_with(secret) for secret in (first, second, third)] == [401, 401, 200]
    key_client(third).delete(f"/api/v1/keys/{key['id']}")
    assert status_with(third) == 401


def test_a_key_gets_no_wider_one_by_making_or_rotating_it(office):
    office.key()
    api = key_client(office.key([Scope.MANAGE]))
    wide = api.get("/api/v1/keys").json()["results"][-1]
    new = {"name": "넓은 키", "scopes": ["*"], "audience": "staff"}
    assert api.post("/api/v1/keys", new).status_code == 403
    assert api.post(f"/api/v1/keys/{wide['id']}/rotate").status_code == 403


def test_each_key_has_the_lower_of_its_own_rate_and_its_plans(office):
    api = key_client(office.limit(requests_per_minute=3).key())
    new = {"name": "느린 키", "scopes": ["manage"], "audience": "staff", "requests_per_minute": 1}
    slow = api.post("/api/v1/keys", new).json()["secret"]
    assert [status_with(slow) for _ in range(2)] == [200, 429]
    *allowed, refused = (api.get("/api/v1/usage") for _ in range(3))
    assert [reply.status_code for reply in allowed] == [200, 200]
    assert refused.json()["error"]["code"] == "rate_limited"
    assert 0 < int(refused["Retry-After"]) <= 20
