import pytest

from apps.evidence.layers import Layer
from apps.grounding.passages import Passage
from apps.grounding.verdicts import CheckedClaim, Verdict, Why
from apps.grounding.verifier import verify, verify_each
from apps.language.inference.client import Inference

LEAVE = Passage(
    1,
    "① 휴학은 학기 시작 30일 전까지 신청하여야 한다.\n"
    "② 휴학 기간은 한 번에 2학기, 모두 합하여 6학기를 넘을 수 없다.\n"
    "③ 신입생은 첫 학기에 휴학할 수 없다. 다만, 질병의 경우에는 그러하지 아니하다.",
    "학칙 제40조(휴학)",
)
TRANSFER = Passage(
    2,
    "전과는 학과장이 추천한 학생 중에서 총장이 허가한다.\n총장은 면접을 실시할 수 있다.\n전과한 학생은 지도교수와 상담하여야 한다.",
    "학칙 제42조(전과)",
)
CREDITS = Passage(
    3,
    "단과대학: 인문대학 | 전공: 54학점 | 졸업 학점: 126학점\n단과대학: 공과대학 | 전공: 72학점 | 졸업 학점: 136학점",
    "학칙 제50조(졸업 학점)",
)
COURSES = Passage(
    4,
    "제12조(수강신청) 학생은 18학점까지 수강을 신청할 수 있다. 다만, 성적이 우수한 학생은 21학점까지 신청할 수 있다.\n"
    "제43조(제적) 총장은 다음 각 호의 어느 하나에 해당하는 학생을 제적한다.\n1. 등록하지 않은 학생\n2. 학사경고를 3회 받은 학생",
)
CONTACTS = Passage(
    5, "등록금 문의는 재무팀(02-0000-0103), 장학금 문의는 장학복지팀(02-0000-0102)으로 합니다."
)
RULES = [LEAVE, TRANSFER, CREDITS, COURSES, CONTACTS]
DEADLINE = "휴학은 학기 시작 30일 전까지 신청해야 합니다."


def one(text, passages=RULES):
    (claim,) = verify(text, passages).claims
    return claim


@pytest.mark.parametrize(
    ("text", "citations"),
    [
        ("학칙 제40조 제1항에 따르면 휴학은 학기 시작 30일 전까지 신청합니다.", (1,)),
        ("휴학 기간은 모두 합해 최대 여섯 학기입니다.", (1,)),
        ("신입생도 질병이 있으면 첫 학기에 휴학할 수 있습니다.", (1,)),
        ("공과대학의 졸업 학점은 136학점입니다.", (3,)),
        ("학사경고를 세 번 받은 학생은 제적됩니다.", (4,)),
        ("18학점까지 수강을 신청할 수 있고, 전과는 총장이 허가합니다.", (2, 4)),
        (
            "You must apply for a leave of absence at least 30 days before the semester starts.",
            (1,),
        ),
    ],
)
def test_supports(models, text, citations):
    claim = one(text)
    assert (claim.reason.code, claim.citations) == (Why.ENTAILED, citations)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("휴학은 학기 시작 20일 전까지 신청해야 합니다.", Why.VALUE_DIFFERS),
        ("휴학 기간은 모두 합하여 6년을 넘을 수 없습니다.", Why.VALUE_DIFFERS),
        ("휴학은 학기 시작 후 30일까지 신청해야 합니다.", Why.DIRECTION_DIFFERS),
        ("인문대학의 졸업 학점은 136학점입니다.", Why.VALUE_MISPLACED),
        ("장학금 문의는 02-0000-0103으로 합니다.", Why.VALUE_MISPLACED),
        ("학생은 21학점까지 수강을 신청할 수 있습니다.", Why.VALUE_MISPLACED),
        ("휴학은 portal.example에서 신청합니다.", Why.VALUE_MISSING),
        (f"학칙 제42조에 따르면 {DEADLINE}", Why.ARTICLE_DIFFERS),
        (f"제40조 제2항에 따르면 {DEADLINE}", Why.ARTICLE_DIFFERS),
        ("전과는 학장이 허가합니다.", Why.ACTOR_DIFFERS),
        ("전과는 총장이 추천한 학생 중에서 학과장이 허가합니다.", Why.ACTOR_DIFFERS),
        ("총장은 면접을 실시해야 합니다.", Why.MODALITY_DIFFERS),
        ("전과한 학생은 지도교수와 상담하지 않아도 됩니다.", Why.MODALITY_DIFFERS),
        ("총장은 면접을 실시할 수 없습니다.", Why.NEGATION_DIFFERS),
        ("신입생은 사유를 불문하고 첫 학기에 휴학할 수 없습니다.", Why.EXCEPTION_DROPPED),
        ("신입생은 질병이 있어도 첫 학기에 휴학할 수 없습니다.", Why.EXCEPTION_DROPPED),
        ("전과는 총장이 허가하며, 보호자 동의서를 우편으로 보내야 합니다.", Why.PART_NOT_ENTAILED),
        ("기숙사는 신입생에게 먼저 배정합니다.", Why.NOT_ENTAILED),
        ("You must apply for a scholarship 30 days before the semester starts.", Why.VALUE_MISSING),
        ("수영장은 여름에만 문을 엽니다.", Why.NO_EVIDENCE),
        ("전과는 항상 총장이 허가합니다.", Why.BLOCKED),
        ("휴학은 학업에 효과가 있다(p < 0.05).", Why.SOURCE_REQUIRED),
        ("휴학 " * 200, Why.TOO_LONG),
    ],
    ids=lambda value: value[:20],
)
def test_fails(models, text, why):
    claim = one(text)
    assert (claim.reason.code, claim.is_supported, claim.citations) == (why, False, ())


@pytest.mark.parametrize(
    "feedback",
    [
        "휴학은 학기 시작 20일 전까지 신청합니다.",
        "30일이 아니라 20일입니다.",
        "휴학 신청 기한이 30일 전에서 20일 전으로 변경되었습니다.",
        "20일 전까지로 정정",
    ],
)
def test_feedback_replaces_the_value_that_it_speaks_of(models, feedback):
    corrected = Passage(1, LEAVE.text, LEAVE.title, human_feedback=feedback)
    old_copy = Passage(2, "휴학은 학기 시작 30일 전까지 신청하여야 한다.")
    old, new, untouched = verify_each(
        [
            f"{DEADLINE} [2]",
            DEADLINE.replace("30", "20"),
            "휴학 기간은 모두 합하여 6학기를 넘을 수 없습니다.",
        ],
        [corrected, old_copy],
    ).claims
    assert (old.verdict, old.reason.code, old.reason.found) == (
        Verdict.CONTRADICTED,
        Why.CORRECTED,
        feedback,
    )
    assert new.is_supported
    assert new.evidence[0].layer is Layer.HUMAN_FEEDBACK
    assert untouched.is_supported


@pytest.mark.parametrize(
    ("passage", "feedback", "text", "why"),
    [
        (LEAVE, "대학원생은 학기 시작 20일 전까지 신청합니다.", DEADLINE, Why.ENTAILED),
        (LEAVE, "이 조항은 폐지되었습니다.", DEADLINE, Why.CORRECTED),
        (
            LEAVE,
            "신입생도 첫 학기에 휴학할 수 있습니다.",
            "신입생은 첫 학기에 휴학할 수 없습니다.",
            Why.CORRECTED,
        ),
        (
            TRANSFER,
            "전과는 총장이 아니라 학장이 허가합니다.",
            "전과는 총장이 허가합니다.",
            Why.CORRECTED,
        ),
        (
            CREDITS,
            "공과대학의 졸업 학점은 130학점입니다.",
            "공과대학의 졸업 학점은 136학점입니다.",
            Why.CORRECTED,
        ),
        (
            CREDITS,
            "공과대학의 졸업 학점은 130학점입니다.",
            "인문대학의 졸업 학점은 126학점입니다.",
            Why.ENTAILED,
        ),
        (
            CONTACTS,
            "장학복지팀 번호는 02-0000-0199입니다.",
            "장학금 문의는 02-0000-0102로 합니다.",
            Why.CORRECTED,
        ),
    ],
)
def test_feedback_overrides_only_what_it_speaks_of(models, passage, feedback, text, why):
    assert (
        one(text, [Passage(1, passage.text, passage.title, human_feedback=feedback)]).reason.code
        is why
    )


def test_an_entity_outranks_text_and_feedback_outranks_both(models):
    layers = {"text": "기숙사비는 50만 원이다.", "entity": "기숙사비는 60만 원이다."}
    claims = [f"기숙사비는 {amount}만 원입니다." for amount in (50, 60, 70)]
    for feedback, supported in (("", [False, True, False]), (claims[2], [False, False, True])):
        report = verify_each(claims, [Passage(1, **layers, human_feedback=feedback)])
        assert [claim.is_supported for claim in report.claims] == supported


@pytest.mark.parametrize("mark", ["[2]", "[9]"])
def test_a_wrong_citation_is_repaired(models, mark):
    claim = one(f"{DEADLINE} {mark}")
    assert (claim.reason.code, claim.reason.claimed, claim.citations) == (
        Why.CITATION_REPAIRED,
        mark,
        (1,),
    )
    assert CheckedClaim.from_json(claim.as_json()) == claim


def test_a_value_is_not_borrowed_from_a_similar_rule(models):
    returning = Passage(2, "휴학한 학생은 학기 시작 14일 전까지 복학을 신청하여야 한다.")
    claim = one(DEADLINE.replace("휴학", "복학"), [LEAVE, returning])
    assert (claim.reason.code, claim.reason.found) == (Why.VALUE_MISPLACED, "14일 전까지")


def test_the_same_figure_in_a_passage_on_another_matter_is_no_evidence(models):
    claim = one(DEADLINE.replace("30", "7"), [LEAVE, Passage(2, "도서는 1주 동안 빌릴 수 있다.")])
    assert claim.reason.code is Why.VALUE_DIFFERS
    assert [evidence.passage for evidence in claim.evidence] == [1]


def test_scores(models):
    text = f"{DEADLINE}[1] 전과는 총장이 허가합니다.[2] 총장은 면접을 실시할 수 있습니다. 전과는 학장이 허가합니다. 수수료는 3만 원입니다."
    irrelevant = Passage(6, "도서관은 월요일에 쉰다.", relevant=False)
    report = verify(text, [LEAVE, TRANSFER, CREDITS, CONTACTS, irrelevant])
    assert (report.faithfulness, report.coverage, report.passed) == (0.6, 0.5, False)


def test_a_proviso_that_the_text_leaves_out_is_pointed_out(models):
    rule = "신입생은 첫 학기에 휴학할 수 없습니다."
    assert [proviso.quote for proviso in one(rule).omitted_provisos] == [
        "다만, 질병의 경우에는 그러하지 아니하다."
    ]
    both = verify(f"{rule} 다만 질병이 있으면 휴학할 수 있습니다.", RULES)
    assert both.passed
    assert [claim.omitted_provisos for claim in both.claims] == [(), ()]


def test_a_lead_in_stands_with_its_items(models):
    text = "제적되는 학생은 다음과 같습니다.\n- 학사경고를 3회 받은 학생\n- 도서를 분실한 학생"
    assert [claim.is_supported for claim in verify(text, RULES).claims] == [True, True, False]


def test_without_evidence_nothing_is_supported(models):
    assert one(DEADLINE, []).reason.code is Why.NO_EVIDENCE
    assert not verify("", RULES).passed


def test_without_the_model_nothing_passes(tmp_path):
    report = verify(DEADLINE, RULES, models=Inference(str(tmp_path / "absent.sock")))
    assert ([claim.verdict for claim in report.claims], report.passed) == (
        [Verdict.UNCHECKED],
        False,
    )
