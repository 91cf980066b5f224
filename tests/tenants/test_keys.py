import re

from apps.tenants.models import ApiKey
from apps.tenants.roles import Scope


def test_a_key_is_shown_once_stored_as_a_hash_and_can_be_revoked(school):
    made = school.owner.post("keys", name="누리집", audience="students", scopes=["search"])
    secret = re.search(r"gj_\w{81}", made.text)[0]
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
