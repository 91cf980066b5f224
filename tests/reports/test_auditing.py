import hashlib
import io

import docx
import pypdfium2
import pytest

from tests.reports.team import WAIT, audit, ended

SOUND = """# 휴학과 졸업 안내

이 보고서는 예시대학교의 학적 제도를 살펴본다.

## 1. 휴학

휴학하려는 학생은 학기가 시작되기 30일 전까지 신청해야 한다(학칙 제40조제1항). 복학 신청은 학기 시작 14일 전까지 해야 한다. [1]

## 2. 성적과 장학금

「예시대학교 학칙」 제31조에 따르면 학기 평점평균이 1.75에 못 미치는 학생은 학사경고를 받는다.

> 한 학생이 받는 장학금의 합계는 그 학기의 등록금을 넘을 수 없다.
> — 장학금 규정 제6조

## 참고문헌

1. 예시대학교 학칙 제41조
"""
FAULTS = {
    "학사과정의 수업연한은 3년이다.": "GRA-007",
    "휴학생의 복학률은 해마다 높아지고 있다(한국학적연구원, 2024).": "GRA-002",
    "학칙 제99조는 졸업 유예를 허용한다.": "GRA-002",
    "등록금은 항상 신용카드로 납부한다.": "GRA-001",
    "복학 신청은 학기 시작 21일 전까지 해야 한다.": "GRA-007",
    "장학금은 학기 시작 45일 전까지 학사 포털에서 신청한다.": "GRA-006",
    "다만, 성적우수 장학금은 신청을 받지 않고 선발한다.": "GRA-006",
}


def planted(label=""):
    *single, first, second = (f"{label}{sentence}" for sentence in FAULTS)
    added = "\n\n".join([*single, f"{first} {second}"])
    return SOUND.replace("## 참고문헌", f"## 3. 그 밖의 제도\n\n{added}\n\n## 참고문헌")


def test_a_sound_draft_earns_an_a_and_a_certificate_that_an_edit_voids(demo):
    found = audit(demo, SOUND)
    assert [one for one in found["findings"] if one["code"] != "GRA-003"] == []
    assert (found["status"], found["grade"], found["action"]) == ("passed", "A", "그대로 진행")
    assert [
        claim["sources"][0]["reference"][-10:].split("(")[1] for claim in found["claims"][:3]
    ] == [
        "휴학)",
        "복학)",
        "학사경고)",
    ]
    sources = [source for claim in found["claims"] for source in claim["sources"]]
    assert {(one["type"], one["verified"], one["doi"]) for one in sources} == {
        ("PRIMARY", True, "")
    }
    assert found["scores"]["axes"]["verifiability"] == 100
    assert found["certificate"]["content_hash"] == hashlib.sha256(SOUND.encode()).hexdigest()

    path = f"/audits/{found['id']}"
    edited = demo.api.put(path, json={"text": "휴학은 학기 시작 20일 전까지 신청해야 한다."}).json()
    assert (edited["revision"], edited["certificate"]) == (2, None)
    again = ended(demo, found["id"], "audits")
    assert (again["status"], again["certificate"], again["grade"]) == ("rejected", None, "F")
    assert [one["code"] for one in again["findings"]] == ["GRA-007", "GRA-003", "GRA-005"]


@pytest.mark.parametrize("label", ["", "[SPECULATIVE] "])
def test_each_planted_fault_is_found_at_its_sentence_whatever_its_label(demo, label):
    text = planted(label)
    found = audit(demo, text)
    assert (found["status"], found["certificate"]) == ("rejected", None)
    fatal = [one for one in found["findings"] if one["is_fatal"] and one["text"]]
    assert {one["text"].removeprefix(label): one["code"] for one in fatal} == FAULTS
    assert all(text[one["start"] : one["end"]] == one["text"] for one in fatal)
    assert "disagreement" in {one["fault"] for one in fatal}


def test_guesses_alone_do_not_pass(demo):
    found = audit(demo, "[추측] 달에는 토끼가 산다.", template="literature_review")
    (claim,) = found["claims"]
    assert (claim["claim_type"], claim["confidence"], claim["support"]) == ("SPECULATIVE", 60, 0)
    assert (found["status"], found["ptcs"]) == ("rejected", 0)


def test_two_sections_disagree_even_where_the_library_is_silent(demo):
    sentences = [
        "축제 기간은 모두 3일이며 운동장에서 열린다.",
        "축제 기간은 모두 5일이며 운동장에서 열린다.",
    ]
    found = audit(demo, "## 가을\n\n{}\n\n## 행사\n\n{}".format(*sentences))
    assert [one["text"] for one in found["findings"] if one["fault"] == "disagreement"] == sentences


def test_a_study_is_graded_by_its_details_and_cited_by_author_and_year(school):
    finding = "실험 결과 아침 독서를 한 학생의 어휘 점수가 12점 높았다."
    study = school.upload(finding, "아침 독서의 효과.txt")
    details = {
        "author": "독서교육회",
        "year": 1990,
        "doi": "10.1234/read",
        "source_type": "TERTIARY",
    }
    school.api.patch(f"/documents/{study['id']}", json=details).raise_for_status()
    found = audit(school, f"“{finding}” (독서교육회, 1990)\n\n“{finding}” (doi:10.9999/none)")
    cited, invented = found["claims"]
    assert (cited["claim_type"], cited["sources"][0]["doi"]) == ("EMPIRICAL", "10.1234/read")
    assert cited["axes"]["citation"] == pytest.approx(100 * (0.4 * 0.4 + 0.2 * 0.4 + 0.4))
    faults = [(one["fault"], one["start"]) for one in found["findings"] if one["text"]]
    assert [fault for fault, _ in faults] == ["weak_source", "invented_source"]
    assert invented["support"] == 0


def upload(school, name, content):
    reply = school.api.post("/audits", files={"file": (name, content)}, headers=WAIT)
    return ended(school, reply.raise_for_status().json()["id"], "audits")


def test_audits_an_uploaded_file(demo):
    sentence = "“휴학 기간이 끝난 학생은 학기 시작 14일 전까지 복학을 신청하여야 한다.”"
    document, file = docx.Document(), io.BytesIO()
    document.add_heading("복학 안내", 1)
    document.add_paragraph(sentence)
    document.save(file)
    windows = f"# 복학 안내\r\n\r\n{sentence}\r\n".encode("cp949")
    for found in (upload(demo, "초안.docx", file.getvalue()), upload(demo, "초안.TXT", windows)):
        assert (found["status"], found["title"]) == ("passed", "복학 안내")
        assert [claim["text"] for claim in found["claims"]] == [sentence]
    broken = upload(demo, "초안.txt", bytes(range(8)) * 50)
    assert (broken["status"], broken["error"]["code"]) == ("failed", "unsupported_format")
    assert demo.api.post(f"/audits/{broken['id']}/resume").status_code == 409


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({}, 400),
        ({"text": " \n#"}, 400),
        ({"text": "가" * 400_000}, 400),
        ({"text": "그렇다. " * 7000}, 400),
        ({"text": "글", "collection": "00000000-0000-0000-0000-000000000001"}, 404),
    ],
    ids=range(5),
)
def test_refuses_what_it_cannot_audit(demo, body, status):
    assert demo.api.post("/audits", json=body).status_code == status


@pytest.mark.parametrize(
    "sentence",
    [
        "공부를 잘하면 학비의 90%를 면제받는다(장학금 규정 제3조).",
        "[추측] 장학금 규정 제3조 덕분에 살림이 열에 아홉꼴인 100분의 90만큼 가벼워질 것이다.",
    ],
)
def test_a_figure_that_its_cited_source_lacks_blocks_the_certificate(demo, sentence):
    found = audit(demo, SOUND.replace("## 참고문헌", f"{sentence}\n\n## 참고문헌"))
    assert (found["status"], found["certificate"]) == ("rejected", None)
    assert sentence in [one["text"] for one in found["findings"] if one["is_fatal"]]
    assert found["action"] != "그대로 진행"
    path = f"/audits/{found['id']}/file"
    assert "그대로 진행" not in demo.api.get(path, params={"format": "md"}).text
    assert demo.api.get(path, params={"format": "certificate"}).status_code == 409


def test_a_certificate_lists_what_stayed_unverified_and_can_be_downloaded(demo):
    loose = "학생들은 휴학 상담실의 분위기를 편안하게 여긴다."
    quoted = (
        "> 장학금을 받으려는 학생은 직전 학기에 12학점 이상을 취득하여야 한다.\n> — 장학금 규정 제2조\n\n"
        "> 자퇴하는 학생에게 돌려주는 등록금은 별표 1과 같다.\n> — 학칙 제21조"
    )
    found = audit(demo, SOUND.replace("## 2. 성적", f"{loose}\n\n{quoted}\n\n## 2. 성적"))
    assert (found["status"], found["unverified"]) == ("passed", [loose])
    file = demo.api.get(f"/audits/{found['id']}/file", params={"format": "certificate"})
    text = "".join(p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(file.content))
    assert "".join(loose.split()) in "".join(text.split())
    assert found["certificate"]["content_hash"] in text
