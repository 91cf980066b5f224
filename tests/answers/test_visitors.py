"""Anonymous use has a daily share of its own."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from apps.answers.actions import change_settings
from apps.tenants.models import Charge
from tests.support.mailbox import mails_to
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
