RULE = "제40조(휴학) 휴학은 학기 시작 30일 전까지 신청하여야 한다."
TRUE = "휴학은 학기 시작 30일 전까지 신청해야 합니다."
INVENTED = "도서관은 일요일에도 문을 엽니다."


def verify(school, text, **fields):
    reply = school.api.post(
        "/verifications", json={"text": text, **fields}, headers={"Prefer": "wait=100"}
    )
    assert reply.status_code == 200, reply.text
    return reply.json()


def test_checks_a_text_against_given_sources(school):
    found = verify(school, f"{TRUE} {INVENTED}", sources=[{"text": RULE, "title": "학칙"}])
    true, invented = found["claims"]
    assert (found["status"], found["passed"], found["scores"]["faithfulness"]) == (
        "done",
        False,
        0.5,
    )
    assert (true["text"], true["verdict"], true["citations"]) == (TRUE, "supported", [1])
    evidence = true["evidence"][0]
    assert RULE[evidence["start"] : evidence["end"]] == evidence["quote"]
    assert "30일 전까지" in evidence["quote"]
    assert (invented["verdict"], invented["citations"]) == ("unsupported", [])
    assert school.api.get(f"/verifications/{found['id']}").json() == found


def test_checks_a_text_against_the_library(demo):
    (claim,) = verify(demo, TRUE)["claims"]
    assert claim["verdict"] == "supported"
    assert "제40조" in claim["evidence"][0]["title"]
