import datetime

from django.utils import timezone
from playwright.sync_api import expect

from apps.tenants.roles import Audience
from tests.answers.test_later_word import CURFEW, EARLIER, RULES
from tests.browser.test_corrections import ask


def test_a_change_notice_is_confirmed_and_the_old_answer_is_marked(school, open_tab):
    shelf = school.collection(Audience.STUDENTS).id
    rules = school.upload(RULES, collection=shelf)
    student, staff = open_tab(school.student), open_tab(school.teacher)
    expect(ask(student, school, CURFEW)).to_contain_text("21:00")
    first_answer = student.page.url

    page = staff.page
    page.goto(f"{school.url('library')}?collection={shelf}")
    file = {"name": "변경 안내.md", "mimeType": "text/markdown", "buffer": EARLIER.encode()}
    page.locator("[name=file]").set_input_files(file)
    changes = page.get_by_role("link", name="1가지를 바꿉니다")
    expect(changes).to_be_visible()
    staff.look("notice-uploaded")
    changes.click()
    expect(page.locator(".change")).to_contain_text("확인 필요")
    expect(page.locator(".change del")).to_contain_text("21:00")
    staff.look("amendments")
    page.keyboard.press("a")
    expect(page.locator(".change")).to_contain_text("반영됨")

    school.settle()
    student.page.goto(first_answer)
    expect(student.page.locator(".answer")).to_contain_text("지난 답변")
    student.page.get_by_role("button", name="같은 질문 다시 하기").click()
    answer = student.page.locator(".answer").last
    expect(answer).to_contain_text("20:00")
    expect(answer).to_contain_text("귀사 변경 안내")
    expect(answer).not_to_contain_text("21:00")
    student.look("amended-answer")

    day = timezone.localdate() + datetime.timedelta(30)
    school.upload(RULES.replace("23:30", "23:00"), collection=shelf, effective_on=day)
    page.goto(school.url("document", rules["id"]))
    staff.look("editions")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="이 판 거두기").click()
    expect(page.get_by_text("지웠습니다.")).to_be_visible()
