"""Signing in through each kind of provider, in a real browser, under our own security policy."""

import secrets

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.totp.internal.auth import TOTP
from allauth.socialaccount.models import SocialAccount, SocialToken
from playwright.sync_api import expect

from apps.tenants.joining import domains
from apps.tenants.joining.invitations import Invitee, invite
from apps.tenants.models import Membership, User
from apps.tenants.privacy import consent
from apps.tenants.roles import Role
from tests.browser.conftest import Tab
from tests.support.identity_provider import (
    TRUSTED_DOMAIN,
    claims,
    kakao,
    microsoft,
    naver,
    sign_in_site,
)
from tests.support.mailbox import mailed_path
from tests.support.school import PASSWORD, School, new_address

OIDC = "한빛대학교"


@pytest.fixture(scope="module")
def server(stack, database):
    with sign_in_site(stack) as site:
        yield site


@pytest.fixture
def visit(chromium, server):
    tabs = []

    def opened(path="/"):
        tabs.append(Tab(chromium, server.url))
        tabs[-1].page.goto(path)
        return tabs[-1]

    yield opened
    server.provider.down.clear()
    problems = [problem for tab in tabs for problem in tab.problems]
    assert [one for one in problems if not one.startswith(server.provider.url)] == []


@pytest.fixture
def office(server):
    return School(server.url)


@pytest.fixture
def go(server):
    def through(tab, name, reply, answer="Allow"):
        server.provider.reply = reply
        tab.page.get_by_role("button", name=f"{name} 계정").click()
        tab.page.get_by_role("link", name=answer).click()
        tab.page.wait_for_url(f"{server.url}/**")
        return tab.page

    return through


def address_at(domain):
    return f"{secrets.token_hex(6)}@{domain}"


def make_account(page):
    page.get_by_role("button", name="계정 만들기").click()
    page.wait_for_load_state()


def connections(user):
    return list(SocialAccount.objects.filter(user=user).values_list("provider", flat=True))


@pytest.mark.parametrize(
    ("name", "domain", "reply", "is_verified"),
    [
        ("Google", "gmail.com", claims, True),
        ("Google", "a.example", lambda email: claims(email, hd="a.example"), True),
        ("Google", "a.example", claims, False),
        ("Google", "a.example", lambda email: claims(email, hd="b.example"), False),
        ("Kakao", "a.example", kakao, True),
        ("Kakao", "a.example", lambda email: kakao(email, is_email_verified=False), False),
        ("Kakao", "a.example", lambda email: kakao(email, is_email_valid=False), False),
        ("Naver", "naver.com", naver, False),
        ("Microsoft", "a.example", microsoft, False),
        (OIDC, TRUSTED_DOMAIN, claims, True),
        (OIDC, TRUSTED_DOMAIN, lambda email: claims(email, email_verified="false"), False),
        (OIDC, "a.example", claims, False),
    ],
)
def test_only_a_really_verified_address_joins_an_account(
    visit, go, office, name, domain, reply, is_verified
):
    teacher = office.person(Role.TEACHER, User.objects.create_user(address_at(domain)))
    page = go(visit(), name, reply(teacher.user.email.upper()))
    if is_verified:
        assert f"/o/{office.slug}/" in page.url
    else:
        expect(page.locator("[name=name]")).to_have_value("김하늘")
        make_account(page)
        expect(page.get_by_text("이 주소로 만든 계정이 이미 있습니다")).to_be_visible()
    assert len(connections(teacher.user)) == is_verified


def test_neither_an_unconfirmed_account_nor_an_operators_is_joined(visit, go):
    squatter = User.objects.create_user(address_at("gmail.com"), PASSWORD)
    EmailAddress.objects.filter(user=squatter).update(verified=False)
    for user in (squatter, User.objects.create_user(address_at("gmail.com"), is_operator=True)):
        assert "signup" in go(visit(), "Google", claims(user.email)).url
        assert connections(user) == []


def test_a_pupil_joins_by_the_schools_domain_and_still_needs_a_guardian(visit, go, office):
    domain = f"{secrets.token_hex(4)}.example"
    admin = visit()
    admin.look("providers-sign-in")
    admin.page.locator("[name=login]").fill(office.owner.user.email)
    admin.page.locator("[name=password]").fill(PASSWORD)
    admin.page.get_by_role("button", name="로그인", exact=True).click()
    admin.page.wait_for_url("**/o/**")
    admin.page.goto(office.url("domains"))
    admin.page.locator("[name=name]").fill(f" @{domain.upper()} ")
    admin.page.locator("[name=needs_guardian]").check()
    admin.page.get_by_role("button", name="도메인 더하기").click()
    expect(admin.page.get_by_text(f"_gyojeong.{domain}")).to_be_visible()
    admin.look("domains")

    pupil, reply = visit(), claims(address_at(domain), hd=domain, picture="a face")
    page = go(pupil, "Google", reply)
    pupil.look("providers-sign-up")
    make_account(page)
    expect(page.get_by_text("아직 속한 기관이 없습니다")).to_be_visible()
    with office.scope():
        consent.publish_notice(office.operator, "안내문")
        domains.mark_verified(office.operator, domains.Domain.objects.get().id)
    page.reload()
    pupil.look("domain-offer")
    page.get_by_role("button", name="학생으로 참여하기").click()
    expect(page.get_by_role("button", name="보호자에게 메일 보내기")).to_be_visible()
    expect(page.get_by_role("button", name="동의하고 시작하기")).to_have_count(0)
    with office.scope():
        member = Membership.objects.get(user__email=reply["email"])
    assert (member.role, member.user.name) == (Role.STUDENT, "김하늘")
    assert SocialAccount.objects.get(user=member.user).extra_data == {"email": reply["email"]}
    assert not SocialToken.objects.exists()
    assert go(visit(), "Google", reply).url.endswith("/privacy")


def test_an_invited_teacher_comes_by_kakao_with_no_address(visit, go, office):
    address = new_address()
    with office.scope():
        invite(office.operator, [Invitee(address, role=Role.TEACHER)])
    tab = visit(mailed_path(address, "/invitations/"))
    tab.page.get_by_role("link", name="계정 만들기").click()
    page = go(tab, "Kakao", kakao(None))
    expect(page.locator("[name=email]")).to_have_value(address)
    make_account(page)
    page.get_by_role("button", name="초대 수락하기").click()
    page.wait_for_url(f"**/o/{office.slug}/**")


def test_a_reset_shuts_out_whoever_took_the_address_through_naver(visit, go):
    reply = naver(address := new_address())
    make_account(go(visit(), "Naver", reply))
    assert mailed_path(address, "/accounts/confirm-email/")
    assert not EmailAddress.objects.get(email=address).verified
    assert "signup" not in go(visit(), "Naver", reply).url
    owner = visit("/accounts/password/reset/").page
    owner.locator("[name=email]").fill(address)
    owner.keyboard.press("Enter")
    owner.wait_for_url("**/reset/done/")
    owner.goto(mailed_path(address, "/accounts/password/reset/key/"))
    for field in ("password1", "password2"):
        owner.locator(f"[name={field}]").fill(PASSWORD)
    owner.keyboard.press("Enter")
    owner.wait_for_url("**/done/")
    assert "signup" in go(visit(), "Naver", reply).url


def test_a_member_connects_a_provider_and_the_second_factor_still_guards(visit, go, office):
    user, tab, reply = office.teacher.user, visit(), microsoft(new_address())
    SocialAccount.objects.create(user=user, provider="switchedoff", uid=user.email)
    tab.page.locator("[name=login]").fill(user.email)
    tab.page.locator("[name=password]").fill(PASSWORD)
    tab.page.get_by_role("button", name="로그인", exact=True).click()
    tab.page.wait_for_url("**/o/**")
    tab.page.goto("/accounts/email/")
    tab.page.get_by_role("link", name="연결된 계정").click()
    page = go(tab, "Microsoft", reply)
    expect(page.get_by_text(reply["mail"])).to_be_visible()
    tab.look("providers-connected")
    second_factor = TOTP.activate(user, "A" * 32)
    assert "/2fa/authenticate" in go(visit(), "Microsoft", reply).url
    second_factor.instance.delete()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="연결 끊기").click()
    expect(page.get_by_text("비밀번호 없이 로그인할 수 있습니다")).to_be_visible()
    assert connections(user) == ["switchedoff"]


def test_a_refusal_an_outage_and_a_strangers_callback_each_explain_themselves(visit, go, server):
    tab = visit()
    page = go(tab, "Naver", naver(new_address()), "Deny")
    expect(page.get_by_role("heading", name="로그인을 그만두었습니다")).to_be_visible()
    failed = page.get_by_role("heading", name="로그인하지 못했습니다")
    server.provider.down = {"/token", "/.well-known/openid-configuration"}
    page.get_by_role("link", name="처음으로 돌아가기").click()
    go(tab, "Kakao", kakao(new_address()))
    expect(failed).to_be_visible()
    tab.look("providers-failed")
    page.goto("/")
    page.get_by_role("button", name=OIDC).click()
    expect(failed).to_be_visible()
    page.goto("/accounts/google/login/callback/?code=theirs&state=theirs")
    expect(failed).to_be_visible()
