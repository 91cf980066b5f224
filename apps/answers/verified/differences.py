"""Differences between two parsed questions that the models pass over, and no score may outweigh."""

import re

from apps.answers.understand.question import Question, Shape
from apps.language import asking, contrasts
from apps.language.values.qualifiers import MEAL, at_odds, qualifiers_of

# Kinds of value that one question may be worded as either of.
_ALIKE = {
    "duration": "time", "weeks": "time", "hours": "time", "weekday": "time",
    "people": "count", "ratio": "money",
}  # fmt: skip
_ANY_QUANTITY = "amount"
# What is asked for where no value is.
_FACETS = (
    ("papers", re.compile(r"서류|준비물|챙[겨길기]|\bdocuments\b", re.IGNORECASE)),
    ("who", re.compile(r"자격(?!증)|조건(?!부)|요건|대상|eligib", re.IGNORECASE)),
    ("money", re.compile(r"비용|무료|유료|공짜|가격|요금|(?<![가-힣])돈(?![가-힣])")),
    ("why", re.compile(r"왜|이유")),
)
# 전화는 몇 번으로 해요, 어디로 연락해요
_CALLING = re.compile(r"(?:전화|연락).*(?:몇\s?번으로|어디로)|어디로\s?(?:전화|연락)")
_NO_QUANTITY = {"place", "who", "papers", "why", "steps"}
_START = re.compile(r"부터|시작|개시|출발|[열여][어리려나는]|오픈|\b(?:start|open|begin)")
_END = re.compile(
    r"까지|마감|기한|끝[나난내]|종료|마[치쳐]|닫|도착|\b(?:until|deadline|close|end|due)"
)
# Each makes another matter of the thing that it is said of: 추가 신청, 신청 결과, 신청 취소.
_OTHER_MATTERS = tuple(
    map(
        re.compile,
        (
            r"추가|추합|재(?:신청|시험|응시|등록|수강)|[2-9]\s?차",
            r"결과|발표|합격|당첨|성적|점수",
            r"취소|철회|환불|환급|반환|돌려|그만|해지|포기",
            r"변경|바[꾸꿀꿔]|정정|옮[기길겨]",
            r"연장|연기|미[루룰뤄]",
            r"할인|감면|면제|깎",
        ),
    )
)
# The parser takes these for framing, and each pair for the same question.
_OPPOSITES = [
    (re.compile(one), re.compile(other))
    for one, other in (
        ("오전", "오후"),
        ("첫|처음", "마지막"),
        (r"(?<![가-힣])전에?(?![가-힣])", r"(?<![가-힣])(?<!방과 )[후뒤]에?(?![가-힣])"),
        ("등[교원]", "하[교원]"),
        (r"승차|(?<![가-힣])[타탈](?:[나는요면]|\s)", "하차|내[리려릴]"),
    )
]
_NUMBER = re.compile(r"\d{2,}")


def asks_otherwise(ours: Question, known: Question, told: str) -> bool:
    """`told` is all else that is known with it: its other wordings, its answer and its sources."""
    return (
        _wants_otherwise(ours, known)
        or _is_for_others(ours, known, told)
        or _day(ours) != _day(known)
        or {_side(ours), _side(known)} == {"start", "end"}
        or any(
            bool(one.search(ours.text)) != bool(one.search(known.text))
            and (one.search(ours.ask) or one.search(known.ask))
            for one in _OTHER_MATTERS
        )
        or any(_are_opposite(ours.ask, known.ask, sides) for sides in _OPPOSITES)
        or not set(_NUMBER.findall(ours.ask)) <= set(_NUMBER.findall(told))
    )


def _are_opposite(ours: str, known: str, sides: tuple[re.Pattern[str], re.Pattern[str]]) -> bool:
    named = {tuple(bool(side.search(text)) for side in sides) for text in (ours, known)}
    return named == {(True, False), (False, True)}


def facet(question: Question) -> str:
    """When, how much, who, where and so on. Empty for a question that names none."""
    if asking.asks_penalty(question.ask) and not re.search("얼마|며칠|몇", question.ask):
        return "penalty"
    if _CALLING.search(question.ask):
        return asking.PHONE.name
    if question.wanted:
        return _ALIKE.get(question.wanted.name, question.wanted.name)
    named = (name for name, pattern in _FACETS if pattern.search(question.ask))
    is_how = question.shape is Shape.STEPS
    return next(named, "steps" if is_how else "")


def _wants_otherwise(ours: Question, known: Question) -> bool:
    facets = {facet(ours), facet(known)} - {""}
    if _ANY_QUANTITY in facets:
        return bool(facets & _NO_QUANTITY)
    # "어디서 신청해요" is answered by how to apply, and so is "뭘 내야 해요".
    return len(facets) > 1 and facets not in ({"steps", "place"}, {"steps", "papers"})


def _is_for_others(ours: Question, known: Question, told: str) -> bool:
    # 점심 is another word for 급식, so a meal counts only where both name one.
    asked, meant = (one.qualifiers.keys() - {MEAL} for one in (ours, known))
    covered = qualifiers_of(told)
    return bool(
        at_odds(ours.qualifiers, known.qualifiers)
        or meant - asked
        or any(not ours.qualifiers[name] & covered.get(name, set()) for name in asked - meant)
        or contrasts.opposed(ours.text, known.text)
        or contrasts.narrows(ours.text, told)
        or contrasts.narrows(known.text, ours.text)
        or contrasts.names_other_period(ours.text, told)
        or contrasts.names_other_period(known.text, ours.text)
        or contrasts.names_other_role(ours.ask, told)
    )


def _day(question: Question) -> object:
    if not (when := question.when) or question.is_told(when.span):
        return None
    return when.days.first.weekday() if when.is_any_week else when.days


def _side(question: Question) -> str:
    """Whether it asks when a thing starts or when it ends. Empty for both, or neither."""
    if facet(question) != "time":
        return ""
    starts, ends = (bool(side.search(question.ask)) for side in (_START, _END))
    return "" if starts == ends else "start" if starts else "end"
