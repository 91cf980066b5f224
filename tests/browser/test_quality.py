from playwright.sync_api import expect

from tests.evaluation.sets import MISSED, NO_ANSWER, RIGHT, jsonl, with_rules
from tests.review.queues import LEAVE, UNKNOWN


def test_an_owner_imports_a_set_runs_it_twice_and_reads_the_charts(school, open_tab):
    with_rules(school)
    for question in (LEAVE, "복학 신청 기한", UNKNOWN):
        school.ask(question)
    tab = open_tab(school.owner)
    page = tab.page
    page.get_by_role("link", name="품질").click()
    page.get_by_role("link", name="질문 묶음을 만들어").click()
    page.get_by_label("묶음 이름").fill("<b>학사</b> 질문")
    tab.look("question-sets")
    page.get_by_role("button", name="묶음 만들기").click()

    for cases, verdict in (([RIGHT, NO_ANSWER], "기준 통과"), ([MISSED], "기준 미달")):
        file = {"name": "질문.jsonl", "mimeType": "text/plain", "buffer": jsonl(*cases)}
        page.get_by_label("질문 파일").set_input_files(file)
        page.get_by_role("button", name="파일에서 가져오기").click()
        expect(page.get_by_role("status")).to_contain_text(f"{len(cases)}개를 더하고")
        page.get_by_text("지표와 기준 바꾸기").click()
        tab.look("question-set")
        page.get_by_role("button", name="평가 시작").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text(verdict)
        page.locator("summary", has_text=LEAVE).click()
        expect(page.get_by_text("필요한 근거")).to_be_visible()
        tab.look("evaluation")
        page.get_by_role("link", name="<b>학사</b> 질문").click()

    page.get_by_role("link", name=LEAVE).click()
    expect(page.get_by_label("핵심 사실")).to_have_value("30일")
    tab.look("set-question")
    page.get_by_role("link", name="한눈에 보기").click()
    chart = page.locator("figure", has_text="네 가지 지표")
    expect(chart.get_by_role("img").locator(".marker")).to_have_count(8)
    chart.get_by_text("표로 보기").click()
    expect(chart.get_by_role("row")).to_have_count(3)
    expect(page.get_by_text(UNKNOWN)).to_be_visible()
    tab.look("quality")
