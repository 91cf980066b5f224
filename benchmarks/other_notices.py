"""Generated notices to lose a desk among: other events of this year, and last year's of every kind."""

import datetime
import itertools
import random
from collections.abc import Iterator, Sequence

_WEEKDAYS = "월화수목금토일"
# Nothing that a desk's own documents are likely to be about, so that no label becomes untrue.
_EVENTS = (
    "천체 관측의 밤", "텃밭 가꾸기 모임", "목공 교실", "종이접기 전시", "바둑 대회", "향토사 답사",
    "점자 체험", "수어 교실", "탐조 활동", "도예 강좌", "단소 연주회", "벽화 그리기", "연날리기 한마당",
    "전통 매듭 강좌", "인형극 관람", "생태 하천 조사", "활판 인쇄 체험", "양봉 견학", "다도 교실",
    "사진 공모전", "시조 낭송회", "모형 항공기 대회", "천연 염색 체험", "마을 지도 만들기", "서예 전시",
)  # fmt: skip
# What every desk is asked about. Last year's notices on these are the real rivals.
_YEARLY = (
    "현장체험학습", "방과후 수업", "겨울 캠프", "학부모 상담", "졸업식", "여름 특강", "공개 수업",
    "건강 검진", "운동회", "신입생 설명회",
)  # fmt: skip
_PLACES = ("다목적실", "시청각실", "별관 2층", "구민회관", "중앙 현관", "소강당")
_THINGS = ("필기도구", "물병", "모자", "앞치마", "실내화", "돗자리", "장갑")
_DISHES = (
    "보리밥", "수수밥", "아욱국", "토란국", "근대국", "가자미구이", "코다리조림", "우엉조림",
    "가지나물", "열무김치", "갓김치",
)  # fmt: skip


def other_notices(count: int, today: datetime.date) -> dict[str, str]:
    """Each file's name with its Markdown. Every fourth is of a year before `today`."""
    chance, made = random.Random(count), {}
    last_years = itertools.cycle((_menu, _yearly_event, _fees, _yearly_event, _yearly_event))
    for number in range(count):
        issued = today - datetime.timedelta(chance.randrange(5, 150))
        if number % 4:
            title = f"제{number // len(_EVENTS) + 1}회 {_EVENTS[number % len(_EVENTS)]} 안내"
            body = "\n".join(_event(chance, issued))
        else:
            issued = today - datetime.timedelta(365 + chance.randrange(-20, 60))
            subject, body = next(last_years)(chance, issued)
            title = f"{issued.year - (issued.month < 3)}학년도 {subject}"
        signed = f"{issued.year}년 {issued.month}월 {issued.day}일"
        made[f"{number + 1:03} {title}.md"] = f"# {title}\n\n{body}\n\n{signed}\n"
    return made


def _day(day: datetime.date) -> str:
    return f"{day.month}월 {day.day}일({_WEEKDAYS[day.weekday()]})"


def _event(chance: random.Random, issued: datetime.date) -> Iterator[str]:
    day = issued + datetime.timedelta(chance.randrange(10, 30))
    yield "가정에 평안이 함께하기를 바랍니다. 아래와 같이 안내하오니 많은 참여 바랍니다.\n"
    yield f"- 일시: {day.year}년 {_day(day)} {chance.randrange(9, 18)}:00"
    yield f"- 장소: {chance.choice(_PLACES)}"
    yield f"- 대상: {chance.randint(1, 3)}학년 희망자 {chance.randrange(10, 60, 5)}명"
    yield f"- 참가비: {chance.randrange(3_100, 49_000, 200):,}원"
    yield f"- 준비물: {', '.join(chance.sample(_THINGS, 2))}"
    yield f"- 신청 기한: {_day(day - datetime.timedelta(5))}까지"
    yield "\n※ 신청한 사람이 많으면 추첨으로 정합니다."


def _yearly_event(chance: random.Random, issued: datetime.date) -> tuple[str, str]:
    return f"{chance.choice(_YEARLY)} 안내", "\n".join(_event(chance, issued))


def _menu(chance: random.Random, issued: datetime.date) -> tuple[str, str]:
    days = (issued + datetime.timedelta(step) for step in range(1, 15))
    rows = [(_day(day), ", ".join(chance.sample(_DISHES, 4))) for day in days if day.weekday() < 5]
    return f"{issued.month}월 급식 식단표", _table(("날짜", "중식"), rows)


def _fees(chance: random.Random, issued: datetime.date) -> tuple[str, str]:
    rows = [
        (subject, *(f"{chance.randrange(51_300, 290_000, 1_000):,}원" for _ in range(2)))
        for subject in ("국어", "영어", "수학", "미술")
    ]
    return "수강료 안내", _table(("과목", "주 2회", "주 3회"), rows)


def _table(names: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (names, ["---"] * len(names), *rows))
