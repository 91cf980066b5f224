"""Cut a compound sentence into clauses that can each be checked alone."""

import re
from collections.abc import Sequence
from itertools import pairwise

from apps.language.hangul import final_of, with_final
from apps.language.inference.client import Morpheme

_CONTRASTS = {"지만", "으나", "나", "되", "으되"}
_JOINS = {"고", "며", "으며", "이며", "는데", "은데", "ᆫ데"}
# Without a comma, 고 and 며 mostly join two conditions of one rule. After these they end a statement.
_COMPLETE = re.compile(r"(?:수\s?[도는]?\s?[있없]|야\s?[하되]|[가-힣]이|가능하)$")
_ENGLISH_JOINT = re.compile(
    r";\s+|,\s(?:but|while|whereas|and(?!\s(?:the|an?)\s))\s(?=(?:it|they|you|the|this|there|he|she|we|a|an)\s)"
)
_CONDITION = re.compile(r"(?:(?![은는]\s)[^,])*?(?:면\s|경우|[한인은는]\s(?:학생|사람))")
_SHORTEST = 8


def parts(sentence: str, morphemes: Sequence[Morpheme]) -> list[str]:
    """A clause with no topic of its own takes that of the one before."""
    if not morphemes:
        return _ENGLISH_JOINT.split(sentence)
    clauses: list[str] = []
    start, topic = 0, ""
    for joint in [*_joints(sentence, morphemes), None]:
        end = joint.start if joint else len(sentence)
        if joint and min(end - start, len(sentence) - joint.end) < _SHORTEST:
            continue
        own = _topic(sentence, [one for one in morphemes if start <= one.start < end], start)
        clause = _finished(sentence[start:end]) if joint else sentence[start:]
        clauses.append(clause if own or not topic else f"{topic} {clause}")
        topic = own or topic
        if joint:
            start = len(sentence) - len(sentence[joint.end :].lstrip(", "))
    return clauses


def _joints(sentence: str, morphemes: Sequence[Morpheme]) -> list[Morpheme]:
    found = []
    for morpheme, following in pairwise(morphemes):
        before, comma = sentence[: morpheme.start], following.form == ","
        if (
            morpheme.tag != "EC"
            or following.tag.startswith(("VX", "J"))
            or before.count("(") > before.count(")")
        ):
            continue
        if sentence[morpheme.start : morpheme.end] != morpheme.form:
            continue
        joins = morpheme.form in _JOINS and (comma or _COMPLETE.search(before))
        # "평점이 4.0 이상이고 6학기를 마치면" is one condition.
        if (
            joins
            and not comma
            and before.endswith("이")
            and _CONDITION.match(sentence, morpheme.end)
        ):
            continue
        if joins or morpheme.form in _CONTRASTS:
            found.append(morpheme)
    return found


def _finished(stem: str) -> str:
    """A clause cut at its verb's stem, with a sentence ending."""
    if not "가" <= stem[-1] <= "힣":
        return f"{stem}입니다."
    if final_of(stem[-1]) in ("", "ㄹ"):
        return f"{stem[:-1]}{with_final(stem[-1], 'ㅂ')}니다."
    return f"{stem}습니다."


def _topic(sentence: str, morphemes: Sequence[Morpheme], start: int) -> str:
    marks = (one for one in morphemes if one.tag == "JX" and one.form in ("은", "는", "ᆫ"))
    return next((sentence[start : mark.end] for mark in marks), "")
