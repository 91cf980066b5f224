from apps.checks.library import check_against_library
from apps.grounding.passages import Passage
from apps.grounding.verifier import verify

LONG = (
    "총장은 미등록ㆍ미신고 행사, 참가비 초과 징수, 그 밖에 이 규정을 위반한 사항에 대한 신고 접수 및 처리를 "
    "위하여 신고센터를 설치ㆍ운영할 수 있으며, 이러한 위반 사항을 신고한 사람에 대하여 세칙으로 정하는 바에 "
    "따라 포상금을 지급할 수 있다."
)


def test_a_sentence_repeated_word_for_word_is_supported_unless_it_was_corrected(models):
    assert verify(LONG, [Passage(1, f"⑥ {LONG}")]).claims[0].support == 1
    rule = "휴학은 학기 시작 30일 전까지 신청한다."
    corrected = Passage(1, rule, human_feedback=rule.replace("30", "20"))
    assert verify(rule, [corrected]).claims[0].verdict == "contradicted"


def test_a_cross_reference_does_not_hide_a_claims_own_source(school):
    rule = "제17조에 따른 징계 기록은 졸업과 동시에 삭제한다."
    items = "\n".join(
        f"{mark} 위원회는 징계 {mark}을 기록한다. {'심의한다. ' * 40}" for mark in "①②③④⑤⑥⑦⑧"
    )
    school.upload(f"제17조(징계) {items}\n\n제22조(보존) {rule}")
    with school.scope():
        assert check_against_library(school.operator, rule).passed
