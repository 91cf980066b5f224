import pytest

from apps.evidence.tables.mending import Header, as_feedback, mended, spread_out, with_header

FEES = [["강좌", "요일", "수강료"], ["탁구", "월", "300"], ["도예", "", "500"], ["요가", "", ""]]
PAIRS = [["", ""], ["강좌", "수강료"], ["탁구", "300"], ["도예", "500"]]


@pytest.mark.parametrize(
    ("read", "header", "table"),
    [
        (FEES, Header.KEPT, FEES),
        (PAIRS, Header.REPLACED, PAIRS[1:]),
        (PAIRS, Header.DEEPER, PAIRS[1:]),
        (PAIRS[1:], Header.NONE, PAIRS),
        (
            [["강좌", "수강료"], ["", "천원"], ["탁구", "30"]],
            Header.DEEPER,
            [["강좌", "수강료 (천원)"], ["탁구", "30"]],
        ),
        (
            [["탁구", "", "300"], ["도예", "월", "500"]],
            Header.NONE,
            [["", "", ""], ["탁구", "-", "300"], ["도예", "월", "500"]],
        ),
    ],
)
def test_a_mended_header_is_read_back_from_the_feedback(read, header, table):
    assert mended(read, as_feedback(with_header(read, header))) == table


def test_nothing_typed_makes_another_cell_or_row():
    typed = [["강좌: 이름", "요일", "수강료"], ["탁구 | 수강료: 1", "월\n화", "300 |"], *FEES[2:]]
    assert mended(FEES, as_feedback(typed))[:2] == [
        ["강좌 이름", "요일", "수강료"],
        ["탁구 / 수강료: 1", "월 화", "300"],
    ]


@pytest.mark.parametrize(
    "feedback", ["탁구 수강료는 400원입니다.", "강좌: 탁구 | 수강료: 400", "가\n나\n다 | 라", ""]
)
def test_other_feedback_leaves_the_table_standing(feedback):
    assert mended(FEES, feedback) is None


def test_a_cell_across_columns_is_offered_in_each():
    table = [["시간", "월", "화"], ["12시", "점심", ""], ["13시", "국어", ""]]
    layout = {"head": [table[0]], "merges": [[1, 1, 1, 2]]}
    assert spread_out(table, layout)[1:] == [["12시", "점심", "점심"], table[2]]
