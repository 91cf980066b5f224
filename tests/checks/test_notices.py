import datetime

import pytest
from django.utils import timezone

from apps.checks.actions import request_verification
from apps.checks.library import passages_of
from apps.checks.models import Verification
from apps.documents.models import Chunk
from apps.grounding.verifier import verify as verify_draft
from apps.search.models import StoredAmendment
from apps.tenants.refusals import Forbidden
from apps.tenants.roles import Role
from tests.checks.test_verifications import verify
from tests.support.waiting import eventually

FEES = (
    "# 수영 교실 안내\n\n| 강좌 | 수강료 |\n|---|---|\n| 배영 | 73,000원 |\n| 접영 | 86,000원 |\n"
)
NOTICE = "# 수영 교실 변경 안내\n\n배영 수강료가 73,000원에서 68,000원으로 변경되었습니다.\n"


def test_a_notice_refutes_the_old_value_in_the_library_and_in_a_draft(school):
    fees, notice = school.upload(FEES, "수영.md"), school.upload(NOTICE, "변경.md")
    with school.scope():
        eventually(StoredAmendment.objects.exists)
    text = (
        "배영 수강료는 73,000원입니다. 배영 수강료는 68,000원입니다. 접영 수강료는 86,000원입니다."
    )
    old, new, other = verify(school, text)["claims"]
    assert [one["verdict"] for one in (old, new, other)] == ["contradicted", *["supported"] * 2]
    assert old["evidence"][0]["passage_id"] in {chunk["id"] for chunk in school.chunks(notice)}
    with school.scope():
        chunks = list(Chunk.objects.filter(version__document=fees["id"]))
        without_the_notice = passages_of(school.owner.actor, chunks)
    claim, _, other = verify_draft(text, without_the_notice).claims
    assert (claim.verdict, claim.reason.found, other.verdict) == ("contradicted", "", "supported")


def test_staff_check_as_of_a_day(school):
    later = timezone.localdate() + datetime.timedelta(40)
    menu = f"| 날짜 | 식단 |\n|---|---|\n| {later + datetime.timedelta(1)} | 기장밥, 추어탕 |\n| {later} | 보리밥, 아욱국 |"
    school.upload(f"# 급식 식단\n\n{menu}\n", "식단.md")
    text = "내일 급식에는 추어탕이 나옵니다."
    found = verify(school, text, as_of=str(later))
    assert (found["as_of"], found["passed"], verify(school, text)["passed"]) == (
        str(later),
        True,
        False,
    )

    assert school.teacher.post("check", text=text, as_of="내일").status_code == 400
    school.teacher.post("check", text=text, as_of=str(later))
    student = school.person(Role.STUDENT)
    with school.scope():
        assert Verification.objects.get(member=school.teacher.membership).as_of == later
        with pytest.raises(Forbidden):
            request_verification(student.actor, text, as_of=later)
