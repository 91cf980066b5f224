"""School words in Korean and English. The model translates everyday language, but not these."""

import re

_TERMS = {
    "휴학": r"leaves? of absence|academic leave|\bleave\b",
    "복학": r"re-?enrol+\w*|return(?:ing)? (?:to school|from (?:a )?leave)|reinstatement",
    "휴직": r"leaves? of absence|\bleave\b",
    "전과": r"chang\w{1,9} (?:of |your |their )?(?:majors?|departments?)",
    "자퇴": r"withdraw\w*|drop\w{0,9} out",
    "제적": r"dismiss\w*|expel\w*|expulsion",
    "정학": r"suspen\w+",
    "편입": r"transfer (?:students?|admission)",
    "재입학": r"readmi\w+",
    "등록금": r"tuition",
    "장학금": r"scholarships?",
    "학점": r"credits?(?! card)",
    "평점평균": r"GPA|grade point average",
    "학사경고": r"academic (?:probation|warnings?)",
    "수강": r"course registration|regist\w{1,9} for|enrol+ in",
    "철회": r"withdraw\w*|\bdrop\w*",
    "계절학기": r"(?:summer|winter|seasonal) (?:sessions?|semesters?|terms?)",
    "조기졸업": r"early graduation|graduate early",
    "신입생": r"freshm[ae]n|(?:new|first-year) students?",
    "교원": r"faculty|professors?|teachers?",
    "교사": r"teachers?",
    "부모": r"parents?",
    "수업료": r"tuition",
    "가상계좌": r"virtual (?:bank )?account|bank transfer",
    "기숙사": r"dormitor\w+|dorms?",
    "복수전공": r"double major",
    "부전공": r"\bminor\b",
    "학칙": r"(?:school|university|academic) (?:regulations|rules)",
    "검정고시": r"GED|(?:equivalency|qualification) exam\w*",
    "보호자": r"guardians?|parents?",
    "학교폭력": r"school violence",
    "취학": r"(?:school )?enrol+ment",
    "학원": r"private (?:academ\w+|institutes?)|hagwons?",
    "교습비": r"tuition|lesson fees?",
}
# The English for the others has everyday senses too, so its absence from the evidence shows nothing.
_UNAMBIGUOUS = {
    "등록금",
    "장학금",
    "학사경고",
    "계절학기",
    "조기졸업",
    "기숙사",
    "복수전공",
    "전과",
}
_PATTERNS = {korean: re.compile(english, re.IGNORECASE) for korean, english in _TERMS.items()}


def terms_in(english: str) -> dict[str, str]:
    """The Korean terms that an English text may mean, each with its own wording."""
    found = ((korean, pattern.search(english)) for korean, pattern in _PATTERNS.items())
    return {korean: match[0] for korean, match in found if match}


def glossed(korean: str, english: str) -> str:
    """The Korean text, with the English text's wording of each term beside it."""
    for term, wording in terms_in(english).items():
        korean = re.sub(rf"(?<![가-힣]){term}", f"{term}({wording})", korean)
    return korean


def unmatched_term(korean: str, english: str) -> str | None:
    """A school word of the English text that the Korean has no term for."""
    terms = terms_in(english)
    present = {wording for term, wording in terms.items() if term in korean}
    wordings = (wording for term, wording in terms.items() if term in _UNAMBIGUOUS)
    return next((wording for wording in wordings if wording not in present), None)
