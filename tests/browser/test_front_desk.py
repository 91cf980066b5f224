import pytest
from playwright.sync_api import expect

from tests.browser.test_written_answer import ask
from tests.support.desk import furnish_desk
from tests.support.school import School


@pytest.fixture(scope="module")
def desk(site):
    school = School(site)
    furnish_desk(school)
    school.api.patch("/answers/settings", json={"has_public_page": True}).raise_for_status()
    return school


@pytest.mark.parametrize("who", ["member", "visitor"])
def test_a_question_back_is_answered_with_a_tap(desk, open_tab, who):
    tab = open_tab(desk.student if who == "member" else None)
    page = tab.page
    page.goto(desk.url("ask" if who == "member" else "public-ask"))
    ask(page, "하교 몇 시예요?")
    expect(page.locator(".answer")).to_contain_text("몇 학년인가요?")
    tab.look(f"question-back-{who}")
    page.locator(".choices button", has_text="2학년").click()
    expect(page.locator(".answer")).to_contain_text("13:50")
    expect(page.locator("summary", has_text="하교 몇 시예요?")).to_be_visible()
    page.locator(".cite").first.click()
    expect(page.locator("mark")).to_have_text("13:50")
    tab.look(f"marked-cell-{who}")

    page.goto(desk.url("ask" if who == "member" else "public-ask"))
    ask(page, "화요일 시간표 알려 주세요")
    expect(page.locator(".answer li")).to_contain_text(["음악", "체육", "미술"])
    tab.look(f"listed-{who}")
