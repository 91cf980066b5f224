import pytest

from apps.language.hangul import fitting
from apps.search.ideas import Idea, shares
from apps.search.query import Filters, understand
from apps.search.retrieval import candidates
from apps.tenants.actors import Actor

RULES = """제1조(임무) 교사는 학생을 가르친다.

제2조(임용) 강사는 총장이 임용한다. 임용 기간은 1년 이내이다.

제3조(수업) 원격수업은 학점으로 인정한다."""


@pytest.mark.parametrize(
    ("word", "given", "fits"),
    [
        ("교사", "이", "가"),
        ("교원", "는", "은"),
        ("수업", "로", "으로"),
        ("교실", "으로", "로"),
        ("학교", "에", "에"),
    ],
)
def test_a_particle_fits_its_word(word, given, fits):
    assert fitting(word, given) == fits


def test_the_question_takes_each_passages_own_words(school):
    school.upload(RULES)

    def worded(question, passage):
        with school.scope():
            actor = Actor.operator(school.organization)
            return candidates(actor, understand(question), 5, Filters()).question(passage)

    assert worded("선생님이 누구예요?", "교사는 가르친다") == "교사가 누구예요?"
    assert worded("선생님이 누구예요?", "강사는 임용한다") == "강사가 누구예요?"
    assert worded("되나요? 온라인 강의로 학점 받기", "원격수업").startswith("되나요? 원격수업으로 ")
    assert worded("임용은 최대 몇 년?", "임용 기간은 1년 이내") == "임용은 최대 몇 년?"


def test_what_the_asker_rules_out_is_not_searched_for(models):
    assert understand("군휴학 말고 일반휴학은 언제까지?").ask == "일반휴학은 언제까지?"
    assert understand("자퇴하지 말고 휴학할까요?").ask == "자퇴하지 말고 휴학할까요?"


@pytest.mark.parametrize(("text", "share"), [("전과한 자", 1), ("제4절 전 과", 1), ("전 과정", 0)])
def test_a_short_word_is_not_found_across_two_others(text, share):
    assert shares([Idea([["전과"]], 1.0)], text) == [share]
