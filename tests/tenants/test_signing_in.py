import re
import time
from pathlib import Path

import allauth
import polib
from allauth.account.models import EmailAddress
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.core.management import call_command
from django.test import Client

from apps.tenants.models import Organization, Plan
from config.launcher.bootstrap import ROOT
from tests.support.mailbox import mailed_path, mails_to
from tests.support.school import PASSWORD, new_address


def sign_in(person, password=PASSWORD):
    client = Client()
    client.post("/accounts/login/", {"login": person.user.email, "password": password})
    return client


def is_in(client, school):
    return client.get(school.url("privacy")).status_code == 200


def test_guessing_locks_one_account_and_not_the_school_behind_the_same_address(office):
    for _ in range(5):
        sign_in(office.student, "a wrong guess")
    assert not is_in(sign_in(office.student), office)
    assert is_in(sign_in(office.teacher), office)


def test_a_reset_link_sets_a_new_password_once_and_ends_other_sessions(office):
    person, client, new = office.student, Client(), "another good password"
    assert is_in(person.client, office)
    client.post("/accounts/password/reset/", {"email": person.user.email})
    link = mailed_path(person.user.email, "/accounts/password/reset/key/")
    client.post(client.get(link).url, {"password1": new, "password2": new})
    assert is_in(sign_in(person, new), office) and not is_in(person.client, office)
    assert "password1" not in Client().get(link, follow=True).text


def test_a_second_factor_is_asked_for_until_the_operator_turns_it_off(office):
    def code(step):
        return format_hotp_value(hotp_value(secret, int(time.time()) // 30 + step))

    client = sign_in(office.teacher)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = re.search(r'value="([A-Z2-7]{32})"', client.get("/accounts/2fa/totp/activate/").text)[
        1
    ]
    client.post("/accounts/2fa/totp/activate/", {"code": code(0)})
    client = sign_in(office.teacher)
    assert not is_in(client, office)
    client.post("/accounts/2fa/authenticate/", {"code": code(1)})
    assert is_in(client, office)
    call_command("create_operator", office.owner.user.email)
    chosen = {"action": "turn_off_second_factor", "_selected_action": office.teacher.user.id}
    office.owner.client.post("/operator/tenants/user/", chosen)
    assert is_in(sign_in(office.teacher), office)


def test_only_the_operator_sets_plans(office, other_office):
    plan, operator = Plan.objects.create(name=new_address()), other_office.student
    path = f"/operator/tenants/organization/{office.organization.id}/change/"
    form = {"name": "새 이름", "kind": "school", "plan": plan.id, "uses_writing_model": "on"}
    ours = Organization.objects.filter(id=office.organization.id)
    assert office.owner.client.post(path, form, follow=True).status_code == 403
    assert ours.get().plan is None
    call_command("create_operator", operator.user.email)
    for page in ("", "tenants/plan/", "tenants/organization/", "tenants/user/"):
        assert operator.client.get(f"/operator/{page}").status_code == 200
    assert office.owner.user.email in operator.client.get(path).text
    operator.client.post(path, form)
    assert (ours.get().plan, ours.get().uses_writing_model) == (plan, False)
    assert operator.client.get(office.url("members")).status_code == 404
    call_command("create_operator", operator.user.email, "--remove")
    assert operator.client.get(path).status_code == 302
    assert Client().get("/operator/login/").url.startswith("/accounts/login/")


def test_the_confirmation_mail_greets_nobody_by_host_name_and_its_link_stands_alone(database):
    address, client = new_address(), Client()
    fields = {"name": "가", "email": address, "password1": PASSWORD, "password2": PASSWORD}
    client.post("/accounts/signup/", fields)
    (body,) = mails_to(address)
    link = mailed_path(address, "/accounts/confirm-email/")
    assert body.startswith("이 주소가 교정 계정에") and link.isascii()
    client.post(link)
    assert EmailAddress.objects.get(email=address).verified


def test_staying_signed_in_is_called_so(database):
    page = Client().get("/accounts/login/").text
    assert "로그인 상태 유지" in page and "아이디 저장" not in page


def test_a_dead_reset_link_is_explained_in_good_korean(database):
    page = Client().get("/accounts/password/reset/key/1-a/").text
    assert "쓸 수 없는 주소입니다" in page and "올비르지" not in page


def test_each_correction_to_allauths_korean_still_has_its_message():
    theirs = polib.pofile(str(Path(allauth.__file__).parent / "locale/ko/LC_MESSAGES/django.po"))
    ours = polib.pofile(str(ROOT / "locale/ko/accounts.po"))
    assert {entry.msgid for entry in ours} - {entry.msgid for entry in theirs} == set()
