"""A document's facts, read without any service."""

import datetime

import pytest

from apps.documents.parsers.child import read
from apps.evidence import changes, dating
from apps.evidence.documents import Setting, facts_of
from apps.evidence.facts import Excerpt
from apps.evidence.labels import day_text

UPLOADED = datetime.date(2027, 3, 1)


def facts(text, name="안내.md"):
    reading = read(text.encode(), name)
    excerpts = [
        Excerpt(
            one.text,
            headings=tuple(one.heading_path[1:]),
            caption=one.caption,
            table=tuple(map(tuple, one.table or ())),
        )
        for one in reading.pieces
        if one.standing != "unsearched"
    ]
    return facts_of(
        excerpts,
        Setting(reading.title, issued_on=dating.issued_on(text, UPLOADED), uploaded_on=UPLOADED),
    )


def table(*rows):
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def holding(found, words):
    [fact] = [one for one in found if words in one.value]
    return fact


@pytest.mark.parametrize(
    "rows",
    [
        [("날짜", "식단"), ("3월 9일", "카레밥"), ("3월 10일", "짜장밥")],
        [("일", "요일", "식단"), ("9", "화", "카레밥"), ("10", "수", "짜장밥")],
        [("구분", "3/9(화)", "3/10(수)", "3/11(목)"), ("중식", "카레밥", "짜장밥", "비빔밥")],
        [("구분", "9(화)", "10(수)", "11(목)"), ("중식", "카레밥", "짜장밥", "비빔밥")],
        [("월", "화", "수", "목"), ("8 볶음밥", "9 카레밥", "10 짜장밥", "11 비빔밥")],
    ],
)
def test_a_dish_has_its_day_in_any_layout(rows):
    dish = holding(facts(f"# 2027년 3월 식단표\n\n{table(*rows)}"), "짜장밥")
    assert [days.first for days in dish.days] == [datetime.date(2027, 3, 10)]
    assert dish.genre == "menu"


@pytest.mark.parametrize(
    ("caption", "name", "cell"),
    [
        ("(단위: 원)", "수강료", "140000"),
        ("", "수강료(원)", "140,000"),
        ("(단위: 천원)", "수강료", "140"),
        ("", "수강료(만원)", "14"),
    ],
)
def test_a_bare_number_takes_the_unit_of_its_table(caption, name, cell):
    found = facts(f"# 교습비 {caption}\n\n{table(('과목', name), ('첼로', cell), ('플루트', '-'))}")
    fee = holding(found, "140,000원")
    assert (fee.keys, fee.name) == (("첼로",), "수강료")


def test_records_read_alike_down_and_across():
    rows = [
        ("구분", "대상", "장소", "참가비"),
        ("도예", "1~2학년", "미술실", "9,000원"),
        ("목공", "5~6학년", "실과실", "12,000원"),
    ]
    for layout in (rows, list(zip(*rows, strict=True))):
        fee = holding(facts(f"# 체험 교실\n\n{table(*layout)}"), "12,000원")
        assert (fee.keys, fee.name) == (("목공",), "참가비")
        assert "초5" in fee.qualifiers["학년"] and "초1" not in fee.qualifiers["학년"]


def test_columns_lined_up_with_spaces_are_a_table():
    text = "차량 시간표\n정류장      1회차   2회차\n---------------------\n우체국 앞   13:10   14:05\n소방서      13:16   14:11\n"
    time = holding(facts(text, "차량.txt"), "14:11")
    assert (time.keys, time.name) == (("소방서",), "2회차")


def test_a_notice_gives_its_labelled_lines_and_none_of_its_courtesies():
    found = facts(
        "숲 체험 안내\n학부모님 안녕하십니까?\n1. 일 시 : 2027. 4. 8.(목) / 장소: 수목원\n2. 준비물\n물병, 모자\n"
        "Q. 비가 오면요?\nA. 강당에서 합니다.\n2027. 3. 22.\n새봄초등학교장",
        "안내.txt",
    )
    assert [(one.form, one.name, one.value) for one in found] == [
        ("line", "일시", "2027. 4. 8.(목)"),
        ("line", "장소", "수목원"),
        ("line", "준비물", "물병, 모자"),
        ("reply", "비가 오면요?", "강당에서 합니다."),
    ]
    assert all(one.body[one.span.start : one.span.end].endswith(one.value) for one in found)


def test_a_year_comes_from_the_document_and_never_from_the_upload_alone():
    dated = holding(facts("개학은 1월 25일입니다.\n2025. 12. 20.\n새봄초등학교장", "a.txt"), "개학")
    assert dated.days[0].first == datetime.date(2026, 1, 25)
    by_weekday = holding(facts("개학은 1월 26일(월)입니다.", "a.txt"), "개학")
    assert by_weekday.days[0].first == datetime.date(2026, 1, 26)
    unknown = holding(facts("개학은 1월 25일입니다.", "a.txt"), "개학")
    assert unknown.days[0].is_any_year and day_text(unknown.days[0]) == "1월 25일"


@pytest.mark.parametrize(
    ("written", "new", "old"),
    [
        ("집합 시각 08:20 → 08:40", "집합 시각 08:40", "08:20"),
        ("참가비가 9,000원에서 7,000원으로 바뀝니다.", "참가비가 7,000원으로 바뀝니다.", "9,000원"),
        ("마감은 5월 9일입니다 (당초 5월 2일)", "마감은 5월 9일입니다", "5월 2일"),
        ("9시에서 11시까지 운영합니다.", "9시에서 11시까지 운영합니다.", ""),
    ],
)
def test_a_change_is_told_without_the_old_value(written, new, old):
    assert changes.new_and_old(written) == (new, old)


@pytest.mark.parametrize("title", ["소공연장 대관 안내", "반 변경 신청서", "연장보육 안내"])
def test_a_title_that_only_holds_the_word_announces_no_change(title):
    assert not changes.announces_changes(title)
