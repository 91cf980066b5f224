"""Words that look alike to a model and mean different things to a school: 휴학 is not 복학."""

import re
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class _Group:
    """Its members exclude each other."""

    members: tuple[re.Pattern[str], ...]
    narrows: bool
    """Naming a member at all makes another case of it, as 대학원 does of a rule for everyone."""

    def named_in(self, text: str) -> frozenset[int]:
        return frozenset(at for at, member in enumerate(self.members) if member.search(text))


def _group(*members: str, narrows: bool = False) -> _Group:
    return _Group(tuple(re.compile(member, re.IGNORECASE) for member in members), narrows)


_GROUPS = (
    _group(
        "휴학|leave of absence", "복학", "자퇴|중퇴", "제적", "(?<!강제)전과(?!목)", "편입", "재입학",
        "전학", r"졸업\s?(?:유예|연기)", r"조기\s?졸업", "휴직", "복직",
    ),
    _group(r"(?<![가-힣])군\s?(?:휴학|대|복무|입대)|입영|병역", "질병|병휴학", "육아|양육|임신|출산", "창업", narrows=True),
    _group(r"대학원(?!서)|석사|박사|(?<!under)graduate s", narrows=True),
    _group("학부(?!모)|학사\\s?과정|undergrad", r"대학원(?!서)|석사|박사|(?<!under)graduate s"),
    _group("석사|master", "박사|ph\\.?d|doctoral"),
    _group(
        "유치원|kindergarten", "초등|초졸|초중고|초딩|elementary", "중학|중졸|중고|중딩|middle school",
        "고등학|고교|고졸|중고|고딩|일반고|high school", r"대학|대입|universit|college",
        r"(?<![대재])학원|hagwon", "교습소", "과외",
    ),
    _group("전문대", "사이버대|원격대", "교대|교육대", narrows=True),
    _group("자사고|자율형", "특목고|특수목적|외고|과학고", "특성화|마이스터", narrows=True),
    _group("공립|국립|public school", "사립|private"),
    _group("외국인|유학생|international student", "교환\\s?학생", "편입생", "신입생", narrows=True),
    _group("계절\\s?(?:학기|수업)", "초과\\s?학기|연한\\s?초과|연한.{0,3}넘", narrows=True),
    _group("여름|하계|summer", "겨울|동계|winter"),
    _group("가해", "피해"),
    _group("수시", "정시"),
    _group("수능|수학능력", "검정고시", "중간\\s?(?:고사|시험)", "기말"),
    _group("복수\\s?전공|복전|double major", "부전공", "연계\\s?전공"),
    _group("학폭위|학교폭력대책", "학운위|운영위", "등심위|등록금\\s?심의", "평의원", "조정위"),
    _group("최대|최장|최고|상한|maximum", "최소|최저|하한|minimum"),
    _group("평일|weekday", "주말|[토일]요일|휴일|weekend", narrows=True),
    _group("조식|아침", "중식|점심", "석식|저녁"),
    _group("남학생|남자", "여학생|여자", narrows=True),
    _group("입사|입실", "퇴사|퇴실"),
    _group(r"학기당|한\s?학기에|per semester", r"연간|(?:1\s?년|한\s?해)에|per year", r"하루에|per day"),
    _group("대출", "반납"),
    _group("입학식", "졸업식"),
    _group("개강|개학", "종강|방학"),
)  # fmt: skip
_ROLES = _group(
    r"교장|학교의\s?장|principal", "교감", "교수", "조교", "부모|보호자|엄마|아빠|parent|guardian",
    r"교사|교원|(?<!교장)(?<!교장 )선생|강사|담임|teacher",
)  # fmt: skip
_COMMITTEE = re.compile(r"([가-힣]{2,20})(?:위원[회장]|협의회)")
_YEAR = re.compile(r"(?<!\d)(?:20(\d\d)(?!\d)(?!\s?[원명])|(\d\d)\s?(?:학번|학?년도))")
_ORDINAL = re.compile(r"(?<![\d제])(\d{1,2})\s?(학기|학년(?!도)|차(?!례)|호|급)")


def _periods(text: str) -> dict[str, set[str]]:
    """Which year, term, grade or round it speaks of."""
    found: dict[str, set[str]] = {}
    for long, short in _YEAR.findall(text):
        found.setdefault("year", set()).add(long or short)
    for number, unit in _ORDINAL.findall(text):
        found.setdefault(unit, set()).add(number)
    return found


# A search sets one question against many headings.
@lru_cache(maxsize=256)
def _named(text: str) -> list[frozenset[int]]:
    return [group.named_in(text) for group in _GROUPS]


def opposed(one: str, other: str) -> bool:
    """Whether the two name different members of a group, and none in common."""
    named = zip(_named(one), _named(other), strict=True)
    ours, theirs = _periods(one), _periods(other)
    return any(a and b and not a & b for a, b in named) or any(
        not ours[unit] & theirs[unit] for unit in ours.keys() & theirs.keys()
    )


def names_another_committee(one: str, other: str) -> bool:
    """Whether both name committees, and none in common. A rule may shorten a name from its front."""
    ours = _COMMITTEE.findall(one)
    theirs = _COMMITTEE.findall(other) if ours else []
    same = any(a.endswith(b) or b.endswith(a) for a in ours for b in theirs)
    return bool(ours and theirs) and not same


def narrows(one: str, other: str) -> bool:
    """Whether `one` is about a particular case that `other` does not name."""
    return any(group.narrows and group.named_in(one) - group.named_in(other) for group in _GROUPS)


def names_other_role(one: str, other: str) -> bool:
    """Whether `one` speaks of a kind of person, such as a parent, that `other` does not."""
    return bool(_ROLES.named_in(one) - _ROLES.named_in(other))


def names_other_period(one: str, other: str) -> bool:
    """Whether `one` names a year, term, grade or round that `other` does not."""
    theirs = _periods(other)
    return any(found - theirs.get(unit, set()) for unit, found in _periods(one).items())
