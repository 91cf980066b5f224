import zipfile

from playwright.sync_api import expect
from standardwebhooks import Webhook

from tests.support.receiver import Receiver
from tests.support.school import PASSWORD


def test_an_owner_tries_a_webhook_exports_the_school_and_deletes_it(school, open_tab):
    tab = open_tab(school.owner)
    page = tab.page
    with Receiver() as receiver:
        page.goto(school.url("webhooks"))
        page.get_by_label("받을 주소").fill(receiver.url)
        page.get_by_label("문서가 준비됨").check()
        tab.look("webhooks")
        page.get_by_role("button", name="웹훅 만들기").click()
        secret = page.locator("#secret").inner_text()
        tab.look("webhook-secret")
        for button in ("시험 삼아 보내기", "다시 보내기"):
            with page.expect_navigation():
                page.get_by_role("button", name=button).click()
            sent = receiver.next()
            assert Webhook(secret).verify(sent.body, sent.headers)["type"] == "webhook.pinged"
            school.settle()
        page.reload()
    expect(page.get_by_text("전달됨")).to_be_visible()
    page.locator("summary", has_text="시험 삼아 보냄").click()
    tab.look("webhook")

    page.goto(school.url("data"))
    page.get_by_role("button", name="내보낼 파일 만들기").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="ZIP 파일 받기").click()
    assert "manifest.json" in zipfile.ZipFile(download.value.path()).namelist()
    tab.look("data")
    page.get_by_label("기관 이름을 그대로").fill(school.organization.name)
    page.get_by_label("내 비밀번호").fill(PASSWORD)
    page.get_by_role("button", name="기관 없애기").click()
    expect(page.get_by_text("기관을 닫았습니다")).to_be_visible()
