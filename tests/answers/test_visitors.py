"""Anonymous use has a daily share of its own."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from apps.answers.actions import change_settings
from apps.tenants.models import Charge
from apps.tenants.roles import Audience
from tests.support.mailbox import mails_to
from tests.support.provider_answers import play
from tests.support.school import at_once


def visit(school, question="급식비는 얼마인가요?"):
    """With fresh cookies each time."""
    return Client().post(school.url("public-ask"), {"question": question})


@pytest.mark.parametrize(("monthly", "chosen"), [(60, 500), (None, 2)])
def test_visitors_stop_at_their_share_and_the_owner_is_told_once(school, monthly, chosen):
    owner = school.limit(questions=monthly).owner
    with school.scope():
        change_settings(school.operator, has_public_page=True, public_questions_a_day=chosen)
    statuses = at_once(4, lambda _: visit(school).status_code)
    assert sorted(statuses) == [302, 302, 402, 402]
    assert visit(school, "죽고 싶어요").status_code == 302
    assert sum("오늘 2건" in body for body in mails_to(owner.user.email)) == 1
    assert "2건 가운데 2건" in owner.get("answer-settings").text
    with school.scope():
        Charge.objects.update(created_at=F("created_at") - timedelta(days=1))
    assert visit(school).status_code == 302


def test_visitors_take_nothing_from_the_members(school):
    school.limit(questions=1)
    with school.scope():
        change_settings(school.operator, has_public_page=True)
    assert [visit(school).status_code for _ in range(2)] == [302, 402]
    assert school.api.get("/usage").json()["questions"]["used"] == 0
    assert school.student.post("ask", question="급식비는 얼마인가요?").status_code == 302


def test_visitors_leave_the_second_half_of_the_tokens_to_members(school, provider):
    shelf = school.collection(Audience.PUBLIC)
    school.upload("제1조(급식) 급식비는 매월 10일까지 납부한다.", collection=shelf.id)
    school.change(uses_writing_model=True).limit(tokens=1_000_000)
    with school.scope():
        change_settings(school.operator, has_public_page=True)
        Charge.objects.create(resource=Charge.Resource.TOKENS, category="answers", amount=500_000)
    play(provider, "급식비는 매월 10일까지 납부합니다. [1]")
    link = visit(school, "급식비는 언제까지 납부하나요?").url
    school.settle()
    assert "10일" in Client().get(link).text and not provider.requests
    assert school.ask("급식비는 언제까지 납부하나요?")["mode"] == "written"
