"""What kind of value a question asks for, and whether a sentence gives one."""

import re
from dataclasses import dataclass

from apps.language import rules

_NATIVE = r"(?<![가-힣])(?:한|두|세|네|다섯|여섯|일곱|여덟|아홉|열|첫)\s?"
_NUMBER = rf"(?:\d[\d,.]*\s?[십백천만억]*\d*[십백천만]*\s?|{_NATIVE})"
_FRACTION = r"\d\s?분의\s?\d|\d/\d|과반|절반|반액|전액|전부|전원"
_SPAN = rf"{_NUMBER}(?:개월|개?\s?학기|개?\s?학년도|시간|분(?!의)|[일주년달월시세]|(?:day|week|month|year|hour|semester|minute)s?)"
_DAYS = rf"{_NUMBER}(?:개월|시간|[일주달월]|(?:day|week|month|hour)s?)"
_TERMS = rf"{_NUMBER}(?:개월|개?\s?학기|개?\s?학년도|년|(?:month|year|semester)s?)"
_UNCOUNTED = r"즉시|지체\s?없이|매[년월주]|분기|반기|(?:기간|일수|연한)\W*\d"
_DATE = r"\d{1,2}\s?[./:]\s?\d{1,2}|\d{4}-\d\d"


@dataclass(frozen=True)
class Wanted:
    name: str
    asked_by: re.Pattern[str]
    given_by: re.Pattern[str]

    def is_given(self, text: str) -> bool:
        # Neither 제3조제1항 nor the "2." of a list is a value.
        plain = "\n".join(rules.without_marker(line) for line in text.split("\n"))
        return bool(
            self.given_by.search(re.sub(r"제\s?\d+\s?[조항호](?:의\d+)?|별표\s?\d+", "", plain))
        )


def _wanted(name: str, asked_by: str, given_by: str) -> Wanted:
    return Wanted(name, re.compile(asked_by, re.IGNORECASE), re.compile(given_by, re.IGNORECASE))


_KINDS = (
    _wanted(
        "phone",
        r"전화\s?번호|연락처|phone number",
        r"\d{2,4}[-)]\s?\d{3,4}|(?<!\d)1\d{2,3}(?![\d년명원])|내선|@",
    ),
    _wanted(
        "ratio",
        r"몇\s?(?:퍼센트|프로|%|분의)|비율|percent",
        rf"\d\s?(?:%|퍼센트|percent|배|할)|{_FRACTION}",
    ),
    _wanted(
        "credits", r"몇\s?학점|how many credits", rf"{_NUMBER}(?:학점|credit)|학점\W*\d|{_FRACTION}"
    ),
    _wanted("score", r"몇\s?점", r"\d\s?점|\d\.\d|점수?\W*\d"),
    _wanted("area", r"몇\s?평|몇\s?제곱미터", r"\d\s?(?:제곱미터|㎡|평|m)"),
    _wanted("size", r"크기|규격|[사싸]이즈", r"\d\s?(?:센티|밀리|미터|[cm]?m|㎝|㎜|[×x])|[AB]\d"),
    _wanted("age", r"몇\s?(?:살|세)|how old", r"\d\s?(?:세|살|years)"),
    _wanted(
        "hours",
        r"몇\s?분|how many minutes",
        r"\d\s?(?:분(?!의)|minute)|(?<!\d)[1-3]\s?시간|[한두세]\s?시간|\d:\d\d",
    ),
    _wanted(
        "hours", r"몇\s?시(?![간수])|what time", r"\d\s?(?:시(?!간)|[ap]\.?m)|\d:\d\d|자정|정오"
    ),
    _wanted(
        "hours",
        r"몇\s?시간|how many hours",
        r"\d\s?(?:시|분(?!의)|hour|minute|[ap]\.?m)|\d:\d\d|시간\W*\d|자정|정오",
    ),
    _wanted(
        "people",
        r"몇\s?(?:명|인)|(?:최[소대]\s?인원|인원수|정원)[은는]?\W*$|(?:how many|number of) (?:people|members|students)",
        rf"{_NUMBER}(?:명|인|사람)|(?:인원|정원)\W*\d|{_FRACTION}",
    ),
    _wanted("weeks", r"몇\s?주|how many weeks", rf"{_NUMBER}(?:주|week)|[1-3]\d일"),
    _wanted(
        "duration",
        r"며칠|몇\s?[칠일]|how many days",
        rf"{_DAYS}|{_DATE}|{_UNCOUNTED}|일수의",
    ),
    _wanted(
        "duration", r"몇\s?(?:년|학기)|how many (?:years|semesters)", rf"{_TERMS}|{_UNCOUNTED}"
    ),
    _wanted(
        "duration",
        r"몇\s?(?:달|개월)|얼마\s?(?:동안|전|후|뒤|만에|안에)|얼마나\s?(?:걸|지나|오래|자주|늦|미[루룰뤄]|연[기장]|기다)|임기"
        r"|최[대장소]\s?기간"
        r"|how (?:long|many months)",
        rf"{_SPAN}|{_DATE}|{_UNCOUNTED}",
    ),
    _wanted(
        "count",
        r"몇\s?(?:번|회|차례)|how many times",
        rf"{_NUMBER}(?:번|회|차례|개?\s?학기|times)|횟수\W*\d|매\s?(?:[년월주]|학[기년])|분기|반기|once|twice",
    ),
    _wanted("count", r"몇\s?(?:개|권|과목)|how many", rf"\d|{_NATIVE}(?:번|차례|개|과목)"),
    _wanted(
        "amount",
        r"(?:평점|학점|점수|성적|기간|나이|인원|정원|면적|거리|시간|평균|커트라인)[은는이가]?\s?(?:최[대소]\s?)?얼마",
        rf"\d|{_NATIVE}|{_FRACTION}",
    ),
    _wanted(
        "money",
        r"얼마(?!나)|얼마나\s?(?:돌려|내|드[나는]|환불|깎)|몇\s?만?\s?원|금액|how much",
        rf"\d\s?[십백천만억]*\s?(?:원|%|퍼센트|won|dollar)|\d,\d{{3}}|[$₩]\d|무료|무상|면제|실비|{_FRACTION}",
    ),
    _wanted(
        "time",
        r"언[제재]|날짜|기한|마감|^when\b|deadline",
        rf"{_SPAN}|{_DATE}|즉시|지체\s?없이|매[년월주]|분기|요일|[전후때날]에|[전날때일]까지|[날때]부터|동시에|직전|이내|말일|미리"
        r"|before|after|within|january|february|march|april|may \d|june|july|august|september|october|november|december",
    ),
    _wanted(
        "penalty",
        r"(?:어떤|무슨)\s?(?:처벌|벌)|처벌[이은]?\s?(?:어떻|뭐|수위)|형량",
        r"징역|금고|벌금|과태료|징계|정학|퇴학|제적|정지|근신|무효|취소",
    ),
    _wanted("amount", r"얼마나", rf"\d|{_NATIVE}|{_FRACTION}"),
)
_OTHER_UNIT = re.compile(r"몇\s?(문제|문항|학년|등급|단위|시수|교시|미터|[급층부장편쪽배곳대])")


_FRAMING = re.compile(
    r"조건|필요|가능|방법|이름|날짜|종류|내용|원칙|최[대소장]|적어도|이상|사람|정식|현직|몰래|준비물|실제|보통|[안전뒤후곳중법]"
    r"|maximum|minimum|long|they|say|base|number|same|time|need|get|allow|take|make|about|should|law|korean?"
)


def is_framing(word: str) -> bool:
    """It shapes a question and names no subject: a rule gives a 조건 without that word."""
    return bool(_FRAMING.fullmatch(word))


def wanted_value(question: str) -> Wanted | None:
    if kind := next((kind for kind in _KINDS if kind.asked_by.search(question)), None):
        return kind
    if found := _OTHER_UNIT.search(question):
        unit = found[1]
        return _wanted(unit, found[0], rf"{_NUMBER}(?:개\s?)?{unit}|{unit}\W+\d")
    return None


def asks_who(question: str) -> bool:
    return bool(re.search(r"누가|누구|어디서 정|\bwho\b", question, re.IGNORECASE))


def asks_penalty(question: str) -> bool:
    return bool(re.search(r"처벌|형량|벌금|과태료|징역|penalt|punish", question, re.IGNORECASE))


def asked_at(question: str) -> int | None:
    """Where the question asks for its value. The word before that usually names the value."""
    found = re.search(r"(?:최[대소장고]\s?|총\s?)?(?:얼마|몇|며칠|언[제재])", question)
    return found.start() if found else None
