from playwright.sync_api import expect

from tests.documents.test_pictured_tables import saved, smudged


def test_staff_mend_the_cell_that_ocr_was_unsure_of(school, open_tab):
    document = school.upload(saved(smudged()), "수강료.png")
    asked = "로봇과학 수강료는 얼마인가요?"
    assert "500원" not in school.ask(asked)["text"]
    tab = open_tab(school.owner)
    tab.page.goto(school.url("document", document["id"]))
    expect(tab.page.locator("tr", has_text="그림에서 확인")).to_contain_text("로봇과학")
    tab.page.get_by_role("link", name="표 고치기").click()
    expect(tab.page.get_by_role("img", name="표를 읽어 낸 그림")).to_be_visible()
    tab.look("mend-table")
    tab.page.get_by_label("2행 4열").fill("32,500원")
    tab.page.get_by_role("button", name="표 저장").click()
    expect(tab.page.get_by_role("button", name="정정 거두기")).to_be_visible()
    tab.page.get_by_role("link", name="문서에서 보기").click()
    expect(tab.page.locator(".notice tr", has_text="로봇과학")).to_contain_text("32,500원")
    tab.look("mended-table")
    assert "32,500원" in school.ask(asked)["text"]
