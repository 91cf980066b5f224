"""Whom "not found" sends the asker to."""

import pytest
from django.utils import timezone

from apps.answers.delivery import offices
from apps.answers.models import Answer
from apps.language.inference.client import InferenceUnavailable
from apps.review.models import Item
from apps.tenants.models import Department
from tests.support.school import School

TOPICS = {
    "교무실": ["출결"],
    "급식실": ["알레르기"],
    "행정실": ["수강료", "통학버스", "증명서 발급"],
    "진로부": ["전과", "대회 신청"],
    "학생상담센터": ["상담"],
}


@pytest.fixture(scope="module")
def staffed(site):
    school = School(site)
    with school.scope():
        for name, topics in TOPICS.items():
            Department.objects.create(name=name, topics=topics, is_default=name == "교무실")
    return school


def office(school, question):
    with school.scope():
        return offices.office_for(Answer(question=question, asked_on=timezone.localdate())).name


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("낼 점심 머 나와요?", "급식실"),
        ("땅콩 알러지 있는데 어떡해요", "급식실"),
        ("학원비 카드로 돼요?", "행정실"),
        ("토욜에도 셔틀 와요?", "행정실"),
        ("통학 버스 노선", "행정실"),
        ("재학증명서 떼고 싶어요", "행정실"),
        ("How much is the tuition?", "행정실"),
        ("전과하고 싶어요", "진로부"),
        ("오전 과목이 뭐예요?", "교무실"),
        ("사물함 신청은 언제예요?", "교무실"),
        ("학생증 발급은 어디서 해요?", "교무실"),
    ],
)
def test_only_an_office_whose_topics_fit_is_named(staffed, question, name):
    assert office(staffed, question) == name


def test_a_decline_and_its_review_item_go_to_the_same_office(staffed):
    answer = staffed.ask("학원비 카드로 돼요?")
    assert answer["contact"]["name"] == "행정실" and "행정실에 문의" in answer["text"]
    staffed.settle()
    with staffed.scope():
        assert Item.objects.get().department.name == "행정실"


def test_without_the_analyser_a_topic_is_still_found_by_its_letters(staffed, monkeypatch):
    def unavailable(*args):
        raise InferenceUnavailable

    monkeypatch.setattr(offices, "understand", unavailable)
    assert office(staffed, "수강료 환불") == "행정실"
