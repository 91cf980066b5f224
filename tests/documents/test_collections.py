from apps.search.retrieval import search
from apps.tenants.roles import Audience

RULE = "제40조(휴학) 휴학은 학기 시작 30일 전까지 신청한다."


def test_an_upload_is_staff_only_until_it_is_opened_wider(school):
    document = school.upload(RULE)
    assert school.search("휴학", school.student_api) == []
    school.owner.post("collection", document["collection"], name="규정", audience="students")
    assert school.search("휴학", school.student_api)
    assert school.search("휴학", school.client(school.key(audience=Audience.PUBLIC))) == []
    assert school.upload("제1조(정답) 정답은 3번이다.")["collection"] != document["collection"]


def test_a_named_collection_is_read_only_by_its_people(school):
    document = school.upload(RULE)
    named = school.collection(Audience.NAMED, [school.teacher.membership])
    school.teacher.post("document-move", document["id"], collection=named.id)
    with school.scope():
        assert search(school.teacher.actor, "휴학").hits
        assert not search(school.owner.actor, "휴학").hits
    assert school.owner.get("document", document["id"]).status_code == 404
    assert school.search("휴학") == []


def test_a_collection_is_deleted_only_once_it_is_empty(school):
    collection = school.api.post("/collections", json={"name": "공지"}).json()
    path = f"/collections/{collection['id']}"
    assert collection["audience"] == "staff"
    document = school.upload(RULE, collection=collection["id"])
    assert school.api.delete(path).json()["error"]["code"] == "not_empty"
    other = school.collection(Audience.STAFF)
    school.api.patch(f"/documents/{document['id']}", json={"collection": str(other.id)})
    assert school.api.delete(path).status_code == 204


def test_lists_come_in_pages(school):
    for number in range(3):
        school.collection(Audience.STAFF, name=str(number))
    first = school.api.get("/collections?limit=2").json()
    second = school.api.get(first["next"]).json()
    assert [row["name"] for row in first["results"] + second["results"]] == ["0", "1", "2"]
    assert second["next"] is None
