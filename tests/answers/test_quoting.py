import pytest
from django.utils import timezone

from apps.documents.models import Document
from apps.documents.precedence.school_year import year_of

NOT_FOUND = "제공된 자료에서 해당 정보를 찾을 수 없습니다"


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("휴학 신청 기간은 언제인가요?", "30일 전까지"),
        ("복학은 언제까지 신청해야 해요?", "14일 전까지"),
        ("한 학기에 몇 학점까지 수강신청할 수 있나요?", "18학점"),
        ("학칙 제40조", "30일 전까지"),
        ("봉사 장학금은 얼마인가요?", "봉사 장학금 지급액은 60만 원입니다."),
        ("인문대학 졸업 학점은 몇 학점인가요?", "인문대학 졸업 학점은 126학점입니다."),
        ("A+ 받으려면 몇 점 이상이어야 하나요?", "A+ 점수는 95점 이상입니다."),
        ("등록금 납부 방법", "가상계좌"),
        ("전과하려면 어떤 조건이 필요한가요?", "33학점"),
        ("교직원 자녀 장학금은 얼마인가요?", "50%"),
    ],
)
def test_the_first_line_answers(demo, question, fact):
    answer = demo.ask(question, demo.student_api)
    assert answer["status"] == "answered"
    assert fact in answer["text"].splitlines()[0]


def test_exceptions_follow_the_rule_and_each_quote_is_an_exact_slice(demo):
    answer = demo.ask("휴학 신청 기간은 언제인가요?")
    assert answer["text"].splitlines()[1].startswith("다만, 질병이나 입영")
    assert [citation["number"] for citation in answer["citations"]][:2] == [1, 2]
    for citation in answer["citations"]:
        texts = {c["id"]: c["text"] for c in demo.chunks({"id": citation["document_id"]})}
        assert texts[citation["chunk_id"]][citation["start"] : citation["end"]] == citation["quote"]


def test_a_list_comes_with_its_lead_in(demo):
    text = demo.ask("어떤 학생이 제적되나요?")["text"]
    assert "제적한다" in text and "학사경고를 연속하여 3회" in text


@pytest.mark.parametrize(
    ("question", "department"),
    [
        ("2025년 등록금은 얼마인가요?", "재무팀"),
        ("교원 연봉 인상률", "교원인사팀"),
        ("도서관은 몇 시에 닫나요?", "학사지원팀"),
    ],
)
def test_what_the_library_lacks_is_declined_with_a_contact(demo, question, department):
    answer = demo.ask(question)
    assert answer["status"] == "not_found" and NOT_FOUND in answer["text"]
    assert answer["contact"]["name"] == department and department in answer["text"]
    assert answer["related"]


def test_no_contact_is_invented(school):
    answer = school.ask("휴학 신청 기간은 언제인가요?")
    assert (answer["status"], answer["contact"]) == ("not_found", None)
    assert not any(character.isdigit() for character in answer["text"])


@pytest.mark.parametrize(
    ("rule", "question"),
    [
        (
            "제13조(계절학기) 계절학기의 수강료는 총장이 따로 정한다.",
            "계절학기 수강료는 얼마인가요?",
        ),
        ("제40조(휴학) 휴학은 소정 기간에 신청하여야 한다.", "휴학 신청 기간은 언제인가요?"),
        ("제9조(수수료) 증명서 발급 수수료는 별표 2와 같다.", "증명서 발급 수수료는 얼마인가요?"),
    ],
)
def test_a_rule_that_only_defers_is_not_passed_off_as_the_answer(school, rule, question):
    school.upload(rule)
    answer = school.ask(question)
    assert answer["status"] == "not_found" and "다른 곳에서 정하도록" in answer["text"]
    assert answer["citations"][0]["quote"] in rule


def test_a_rule_that_mentions_an_attachment_still_answers_what_it_states(school):
    school.upload("제5조(주차증) 별표 1에 따른 주차증은 차량 앞 유리에 부착하여야 한다.")
    assert "앞 유리" in school.ask("주차증은 어디에 부착하나요?")["text"].splitlines()[0]
    assert school.ask("주차증 크기")["status"] == "not_found"


def test_the_main_rule_leads_unless_the_asker_names_their_year(demo):
    assert "136학점" in demo.ask("공과대학 졸업 학점은?")["text"].splitlines()[0]
    assert "140학점" in demo.ask("2022학년도에 입학한 공과대학 학생의 졸업 학점은?")["text"]


def test_a_loaded_attachment_answers(school):
    school.upload(
        "제9조(수수료) 증명서 발급 수수료는 별표 2와 같다.\n\n[별표 2] 수수료\n\n"
        "| 증명서 | 수수료 |\n|---|---|\n| 재학증명서 | 500원 |\n| 졸업증명서 | 900원 |"
    )
    assert "900원" in school.ask("졸업증명서 발급 수수료는 얼마인가요?")["text"].splitlines()[0]


def test_no_other_subjects_deadline_and_no_line_twice(demo):
    assert "복학" not in demo.ask("휴학 신청 기간은 언제인가요?")["text"]
    assert demo.ask("학고 몇 번이면 잘려요?")["text"].count("연속하여 3회") == 1


def test_a_penalty_is_found_through_the_article_that_it_cites(school):
    school.upload(
        "제7조(비밀유지) 상담원은 상담에서 알게 된 비밀을 누설하여서는 아니 된다.\n\n"
        "제8조(흡연) 실험실에서 흡연하여서는 아니 된다.\n\n"
        "제20조(벌칙) ① 제8조를 위반한 자는 50만원 이하의 벌금에 처한다.\n"
        "② 제7조를 위반한 자는 700만원 이하의 벌금에 처한다."
    )
    answer = school.ask("상담원이 비밀을 누설하면 어떤 처벌을 받나요?")
    penalty, rule, *_ = answer["text"].splitlines()
    assert "700만원" in penalty and "비밀을 누설하여서는" in rule


def test_an_amount_is_found_through_the_item_that_it_cites(school):
    school.upload(
        "제3조(포상 대상) ① 다음 각 호의 행위를 신고한 사람에게 포상금을 준다.\n"
        "1. 실험실 흡연\n2. 도서 훼손\n\n"
        "제4조(포상금) 포상금은 다음 각 호와 같다.\n"
        "1. 제3조제1항제1호의 행위: 7만원\n2. 제3조제1항제2호의 행위: 2만원"
    )
    text = school.ask("도서 훼손을 신고하면 포상금은 얼마인가요?")["text"]
    assert "2만원" in text.splitlines()[1] and "2. 도서 훼손" in text


def test_a_rule_that_defers_only_its_details_still_answers(school):
    school.upload(
        "제65조(행사의 승인) 학생단체는 행사를 하려면 총장의 승인을 얻어야 하며, "
        "이에 관한 세부사항은 따로 규정으로 정한다."
    )
    assert school.ask("동아리 행사는 허락을 받아야 하나요?")["status"] == "answered"


def test_only_the_band_with_the_askers_figure_is_quoted(school):
    school.upload(
        "제3조(대의원) 학과의 대의원 수는 다음 각 호와 같다.\n"
        "1. 학생 수가 200명 이상 1천명 미만인 학과: 9명\n2. 학생 수가 200명 미만인 학과: 4명"
    )
    text = school.ask("학생이 150명인 학과는 대의원이 몇 명인가요?")["text"]
    assert "4명" in text and "9명" not in text


def test_another_committees_rule_is_not_quoted(school):
    school.upload(
        "제5조(도서관위원회) 도서관위원회 위원의 임기는 3년으로 한다.\n\n"
        "제6조(장학위원회) 장학위원회는 장학생을 선발한다."
    )
    assert "3년" in school.ask("도서관위원회 위원의 임기는 몇 년인가요?")["text"]
    assert school.ask("장학위원회 위원의 임기는 몇 년인가요?")["status"] == "not_found"


@pytest.mark.parametrize(("graduates", "others"), [(12, 19), (19, 12)])
def test_the_general_rule_leads_unless_the_asker_names_their_group(school, graduates, others):
    for name, credits in (("대학원 학칙", graduates), ("학칙", others)):
        school.upload(f"제5조(수강신청) 수강신청은 학기마다 {credits}학점까지 한다.", f"{name}.md")
    general = school.ask("수강신청은 몇 학점까지 하나요?")["text"]
    assert f"{others}학점" in general and f"{graduates}학점" not in general
    assert (
        f"{graduates}학점" in school.ask("대학원생 수강신청은 몇 학점까지?")["text"].splitlines()[0]
    )


def test_last_years_notice_is_quoted_only_when_asked_for(school):
    year = year_of(timezone.localdate())
    for each, day in ((year - 1, 11), (year, 17)):
        text = f"# 기숙사 안내\n\n기숙사 입사 신청은 2월 {day}일까지 합니다."
        document = school.upload(text, f"{each}.md")
        with school.scope():
            Document.objects.filter(id=document["id"]).update(academic_year=each)
    current = school.ask("기숙사 입사 신청은 언제까지 하나요?")["text"]
    assert "17일" in current and "11일" not in current
    assert "11일" in school.ask(f"{year - 1}학년도 기숙사 입사 신청은 언제까지였나요?")["text"]


def test_a_value_answers_though_no_document_has_the_word_for_its_kind(school):
    school.upload("# 휴학 안내\n\n휴학은 학기 시작 20일 전까지 신청합니다.", "안내.md")
    school.upload("# 학칙\n\n제40조 휴학은 학기 시작 30일 전까지 신청한다.")
    assert "일 전까지" in school.ask("휴학 신청 기간은 언제인가요?")["text"]
