import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.language.asking import wanted_value
from apps.language.inference.client import inference
from apps.language.sentences import sentence_spans


def terms(text):
    return set(inference().terms([text])[0])


def test_particles_spacing_and_normal_form_do_not_keep_terms_apart(models):
    assert "휴학" in terms("휴학은") & terms("휴학을")
    assert "~강신" in terms("수강 신청") & terms("수강신청")
    assert terms(unicodedata.normalize("NFD", "장학금 신청")) == terms("장학금 신청")
    assert terms("제 40 조") == terms("제40조")


def test_dates_and_numbers_do_not_end_a_sentence():
    text = "2025. 3. 1. 이후 평점 3.5 이상이어야 한다. 다만, 예외가 있다."
    assert [span.of(text) for span in sentence_spans(text)] == [
        "2025. 3. 1. 이후 평점 3.5 이상이어야 한다.",
        "다만, 예외가 있다.",
    ]


def test_an_english_sentence_ends_before_a_korean_one():
    assert len(sentence_spans("Rooms are given by lottery. 방은 추첨으로 정한다.")) == 2
    assert len(sentence_spans("Kim et al. 연구는 이를 보였다.")) == 1


@given(st.text('가다요.?! 1()"\nA', max_size=60))
def test_sentences_cover_the_text_in_order(text):
    joined = "".join(span.of(text) for span in sentence_spans(text))
    assert "".join(joined.split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("question", "gives", "lacks"),
    [
        ("수수료는 얼마인가요?", "수수료는 500원이다.", "제3조에 따른 수수료를 낸다."),
        ("며칠 걸리나요?", "7일 안에 처리한다.", "1. 신청서를 낸다."),
        ("수업은 몇 주인가요?", "15주 이상으로 한다.", "2학기로 한다."),
        ("몇 급이 필요해요?", "4급 이상이어야 한다.", "4학기를 등록한다."),
        ("어떤 처벌을 받나요?", "벌금에 처한다.", "비밀을 지켜야 한다."),
        ("평점이 얼마 이상이어야 하나요?", "3.0 이상이어야 한다.", "수료를 인정한다."),
        ("신청은 며칠까지인가요?", "개강 7일 전까지 신청한다.", "4학기 이내에서 허가한다."),
        ("임기는 몇 년인가요?", "임기는 2년이다.", "3일 안에 임명한다."),
        ("한 교시는 몇 분인가요?", "50분으로 한다.", "3분의 1 이상 출석한다."),
        ("몇 시에 닫나요?", "오후 9시에 닫는다.", "9시간을 가르친다."),
        ("몇 번까지 되나요?", "4회까지 나눈다.", "2월 5일까지 신청한다."),
        ("위원은 몇 명인가요?", "위원은 9명으로 한다.", "위원의 임기는 2년으로 한다."),
    ],
)
def test_a_value_must_be_of_the_kind_asked_for(question, gives, lacks):
    wanted = wanted_value(question)
    assert wanted.is_given(gives) and not wanted.is_given(lacks)
