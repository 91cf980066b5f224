def test_a_refused_action_is_not_called_a_page_that_cannot_open(school):
    refused = school.owner.post("leave", confirmed="")
    assert refused.status_code == 409 and "<h1>처리하지 못했습니다</h1>" in refused.text
    assert "<h1>열 수 없습니다</h1>" in school.student.get("keys").text


def test_the_empty_dashboard_asks_for_a_set_only_while_there_is_none(school):
    assert "질문 묶음을 만들어" in school.owner.get("quality").text
    school.api.post("/question-sets", json={"name": "학사"}).raise_for_status()
    assert "질문 묶음을 골라" in school.owner.get("quality").text
