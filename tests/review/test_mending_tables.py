from apps.documents.models import Chunk
from apps.tenants.roles import Audience, Role
from tests.review.correcting import chunk_with, correct

FEES = '강좌,요일,수강료\n탁구,월요일,"30,000원"\n도예,화요일,"45,000원"\n'
MENDED = (
    "강좌: 탁구 | 요일: 월요일 | 수강료: 33,000원\n강좌: 도예 | 요일: 화요일 | 수강료: 45,000원"
)


def mend(person, chunk, **fields):
    return person.post("mend-table", chunk["id"], **{"header": "kept", "replaces": "", **fields})


def feedback(school, document):
    return [chunk["human_feedback"] for chunk in school.chunks(document)]


def test_a_mended_cell_is_answered_and_can_be_taken_back(school):
    document = school.upload(FEES, "수강료.csv", collection=school.collection(Audience.STUDENTS).id)
    chunk, reviewer = chunk_with(school, document, "탁구"), school.person(Role.REVIEWER)
    assert mend(reviewer, chunk, **{"cell-1-2": "33,000원"}).status_code == 302
    assert feedback(school, document) == [MENDED]
    answer = school.ask("탁구 수강료는 얼마인가요?")["text"]
    assert "33,000원" in answer and "30,000원" not in answer
    assert "담당자가 바로잡은 표" in school.student.get("passage", chunk["id"]).text

    late = mend(school.owner, chunk, **{"cell-2-2": "47,000원"})
    assert late.status_code == 400 and 'value="47,000원"' in late.text
    assert feedback(school, document) == [MENDED]

    mend(reviewer, chunk, replaces=MENDED, withdraw="")
    history = school.api.get(f"/chunks/{chunk['id']}/corrections").json()["results"]
    assert [past["text"] for past in history] == ["", MENDED]
    assert "30,000원" in school.ask("탁구 수강료는 얼마인가요?")["text"]


def test_a_new_name_reaches_every_part_but_one_with_a_reviewers_own_words(school):
    rows = "".join(f"{n}번 강좌,{n}00\n" for n in range(1, 90))
    document = school.upload(f"강좌,값\n{rows}", "수강료.csv")
    first, second, *_ = school.chunks(document)
    correct(school, second, "이 강좌들은 폐강되었습니다.")
    mend(school.owner, first, everywhere="on", **{"cell-0-1": "재료비"})
    renamed, kept, *rest = feedback(school, document)
    assert renamed == first["text"].replace("값:", "재료비:")
    assert kept == "이 강좌들은 폐강되었습니다."
    assert rest and all("재료비: " in text for text in rest)


def test_saving_vouches_for_unsure_cells_and_otherwise_changes_nothing(school):
    document = school.upload(FEES, "수강료.csv")
    [chunk] = school.chunks(document)
    emptied = {f"cell-{row}-{at}": "" for row in (1, 2) for at in range(3)}
    assert mend(school.owner, chunk, **emptied).status_code == 400
    mend(school.owner, chunk)
    assert feedback(school, document) == [""]

    with school.scope():
        stored = Chunk.objects.get(id=chunk["id"])
        stored.layout["unsure"] = [[1, 2]]
        stored.save()
    assert school.owner.get("passage", chunk["id"]).text.count("그림에서 확인") == 1
    mend(school.owner, chunk)
    assert feedback(school, document) == [chunk["text"]]
    assert "그림에서 확인" not in school.owner.get("passage", chunk["id"]).text
