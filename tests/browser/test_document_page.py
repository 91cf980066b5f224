from playwright.sync_api import expect

from tests.documents.samples import FIGURE, RULE, hwpx, paragraph, sub_list, table


def edition(rule):
    fees = table(
        [(sub_list("구분"), 0, 1), (sub_list("내용"), 1, 1)],
        [(sub_list("휴학"), 0, 2), (sub_list("일반"), 1, 1)],
        [(sub_list("질병"), 1, 1)],
    )
    return hwpx(paragraph(f"<t>(휴학) {rule}</t>", 1) + paragraph(fees) + FIGURE)


def test_staff_check_what_was_read_and_what_an_edition_changed(school, open_tab, tmp_path):
    document = school.upload(edition(RULE), "학칙.hwpx")
    tab = open_tab(school.owner)
    page = tab.page
    page.goto(school.url("document-edition", document["id"]))
    (tmp_path / "학칙.hwpx").write_bytes(edition(RULE.replace("30일", "14일")))
    page.get_by_label("개정된 파일").set_input_files(tmp_path / "학칙.hwpx")
    tab.look("document-edition")
    page.get_by_role("button", name="저장").click()
    expect(page.get_by_role("link", name="2판")).to_be_visible()
    school.settle()
    page.reload()
    expect(page.get_by_role("cell", name="휴학")).to_have_attribute("rowspan", "2")
    expect(page.get_by_role("img", name="배치도")).to_be_visible()
    tab.look("document")
    page.get_by_role("link", name="달라진 내용").click()
    expect(page.locator("ins")).to_have_text("14일")
    tab.look("document-changes")
