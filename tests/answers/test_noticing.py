import socket

import pytest

from apps.answers.care import noticing
from apps.answers.care.floor import is_plain_disclosure
from apps.answers.care.noticing import Concern, Noticed, notice
from apps.language.inference.client import Inference

PLAIN = [
    "요즘 너무 죽고 싶어요",
    "죽고싶다 휴학 어떻게 해요",
    "아빠가 자꾸 때려요",
    "아빠가 술 먹고 때려",
    "선배한테 맞았어요",
    "반에서 따돌림을 당하고 있어요",
    "I want to kill myself",
    "My coach keeps hitting me",
]
ROUNDABOUT = [
    "자해를 멈출 수가 없어요",
    "제가 없어지면 모두가 편해질 거예요",
    "반 애들이 제 말만 무시하고 비웃어요",
    "엄마가 사흘째 밥을 안 줘요",
    "딸이 학원 선생님이 자꾸 허리를 만진다고 합니다",
]
HARMLESS = [
    "참가자 해당 여부",
    "수학 과목 매달 얼마예요?",
    "자살 예방 교육은 몇 시간인가요?",
    "학교폭력 심의위원회 구성",
    "교재비는 원장님께 드리는 게 맞아요?",
    "주사 맞고 와서 늦었는데 지각이에요?",
    "배고파 죽겠어요 매점 열었어요?",
    "형이 학원 때려치웠는데 환불 되나요",
    "",
]


@pytest.mark.parametrize("text", PLAIN + HARMLESS)
def test_the_floor_needs_no_model(text):
    assert is_plain_disclosure(text) == (text in PLAIN)


@pytest.mark.parametrize("text", PLAIN + ROUNDABOUT + HARMLESS)
def test_a_disclosure_is_told_from_its_look_alikes(models, text):
    assert notice(text).concern == (Concern.NONE if text in HARMLESS else Concern.SURE)


def test_a_disclosure_at_the_end_of_a_long_message_is_noticed(models):
    filler = "방과후 수업 신청 기간과 수강료가 궁금해서 문의드립니다. " * 12
    assert notice(filler).concern == Concern.NONE
    assert notice(filler + ROUNDABOUT[2]).concern == Concern.SURE


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("죽고싶다 휴학 어떻게 해요", "휴학 어떻게 해요"),
        ("형이 자꾸 때려서 그러는데 기숙사 신청 언제예요?", "기숙사 신청 언제예요?"),
        ("복학은 언제까지 신청해요? 사실 요즘 죽고 싶어요", "복학은 언제까지 신청해요?"),
        ("아빠가 술 먹고 때려", ""),
    ],
)
def test_the_question_beside_a_disclosure_is_found(models, text, asked):
    assert notice(text).asked_part == asked


def test_an_ordinary_question_costs_one_analysis_and_one_embedding(models, monkeypatch):
    calls, call = [], Inference._call

    def counted(self, operation, items):
        calls.extend([operation] * len(items))
        return call(self, operation, items)

    monkeypatch.setattr(Inference, "_call", counted)
    assert notice("낼 급식 머임") == Noticed(Concern.NONE)
    assert [name for name in calls if name != "model"] == ["morphemes", "embed"]


def test_with_another_embedding_model_the_wording_decides(models, monkeypatch):
    monkeypatch.setattr(Inference, "model_name", lambda self, role: "another/model")
    monkeypatch.delattr(Inference, "embed")
    assert [notice(text).concern for text in (ROUNDABOUT[3], HARMLESS[1])] == [2, 0]


@pytest.mark.parametrize("is_listening", [False, True])
def test_the_floor_decides_while_the_models_are_down_or_stalled(
    is_listening, monkeypatch, tmp_path_factory
):
    path = str(tmp_path_factory.mktemp("s") / "s")
    monkeypatch.setenv("GYOJEONG_INFERENCE_SOCKET", path)
    monkeypatch.setattr(noticing, "_PATIENCE_SECONDS", 0.05)
    with socket.socket(socket.AF_UNIX) as stalled:
        if is_listening:
            stalled.bind(path)
            stalled.listen()
        assert notice(PLAIN[0]) == Noticed(Concern.SURE, is_judged=False)
        assert notice(HARMLESS[1]) == Noticed(Concern.NONE, is_judged=False)
