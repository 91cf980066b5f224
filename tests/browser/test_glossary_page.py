from playwright.sync_api import expect


def test_a_built_in_term_is_overridden_edited_and_deleted(school, open_tab):
    tab = open_tab(school.teacher)
    page = tab.page
    page.goto(school.site + school.url("library"))
    page.get_by_role("link", name="용어집").click()
    page.get_by_role("searchbox").fill("긱사")
    page.get_by_role("button", name="용어 찾기").click()
    page.get_by_role("link", name="고쳐 쓰기").first.click()
    expect(page.get_by_label("규정의 말")).to_have_value("기숙사, 생활관, 숙소")
    page.get_by_label("규정의 말").fill("한울관, <b>생활관</b>")
    page.get_by_role("button", name="저장").click()
    page.goto(school.site + school.url("glossary") + "?q=긱사")
    expect(page.locator(".rows").first).to_contain_text("한울관, <b>생활관</b>")
    tab.look("glossary")

    page.get_by_role("link", name="긱사", exact=True).click()
    page.get_by_label("규정의 말").fill("")
    page.get_by_role("button", name="저장").click()
    expect(page.get_by_text("기본 용어 끔")).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="지우기").click()
    expect(page.get_by_text("아래에 더해 보세요")).to_be_visible()
