"""The order of trust: what feedback or an entity says replaces what the layers below it say."""

import re
from collections.abc import Sequence
from itertools import islice

from apps.evidence.layers import Layer
from apps.grounding import likeness
from apps.grounding.facts.actors import actors
from apps.grounding.facts.placing import TOPIC, is_about_another, placed
from apps.grounding.passages import Passage
from apps.grounding.statements import Statement, statements
from apps.language.inference.client import Inference
from apps.language.values.kinds import Value
from apps.language.values.quantities import values

_DENIED = re.compile(
    r"\s?(?:전|후|이내|이상|이하)?(?:까지)?[\"'”’]?\s?(?:[이가은는]?\s?(?:아니라|아니고|아닌|아닙|아니다|오기|오타|잘못|틀[린렸])|→|->|대신|말고"
    r"|에서\s[^.]{1,40}(?:변경|바뀌|바뀜|조정|인상|인하|연장|단축|정정|개정|늘|줄)|[을를]\s[^.]{1,30}로\s?(?:변경|정정|수정|고[쳐칩]))"
)
_FORMER = re.compile(
    r"(?:기존|종전|예전|이전)(?:의|에는)?\s?$|\b(?:not|instead of|changed from)\s$"
)
_REPEAL = re.compile(
    r"폐지|삭제[되됐]|무효|없어[졌짐]|취소[되됐]었?[습다음]|더\s?이상\s.{0,20}(?:않|없)|유효하지\s않|\b(?:repealed|abolished|no longer)\b"
)
# What a reviewer says about a correction, as against what the correction is about.
_EDITORIAL = likeness.grams(
    "정정 수정 변경 개정 바뀌었습니다 바뀜 맞습니다 맞음 맞다 아니라 아닙니다 아닌 실제 현재 올해 이제 지금 기존 종전 원문 본문 오타 오기 잘못 올바른 정확한"
    " 기한 기간 마감 마감일 금액 번호 전화 전화번호 연락처 기준 최대 최소 인상 인하 연장 단축 조정 전까지 이내 이상 이하 학년도 본 해당 조항 규정 내용 공지 안내"
    " 폐지 삭제 무효 더 적용 유효 correct correction changed now deadline"
)
_SAME_MATTER = 0.6
_LOOSELY_SAME_MATTER = 0.4
_OPPOSED = 0.5


def trusted_statements(passage: Passage) -> tuple[list[Statement], list[Statement]]:
    """Those that stand, with corrected values written in, and those that feedback has withdrawn."""
    standing: list[Statement] = []
    withdrawn: list[Statement] = []
    for layer in reversed(Layer):
        notes = statements(passage, layer)
        for note in notes if standing else []:
            if layer is Layer.HUMAN_FEEDBACK and _REPEAL.search(note.text) and not note.values:
                withdrawn += _withdraw(note, standing)
            else:
                _amend(note, standing)
        standing = notes + [one for one in standing if one not in withdrawn]
    return standing, withdrawn


def _matter(text: str) -> frozenset[str]:
    for value in reversed(values(text)):
        text = f"{text[: value.start]} {text[value.end :]}"
    return frozenset(gram for gram in likeness.grams(text) - _EDITORIAL if len(gram) > 1)


def _speaks_of(note: Statement, statement: Statement, new: Value | None = None) -> bool:
    """Feedback overrides only what it speaks of: "대학원생은 20일" adds a rule, and corrects none."""
    text = note.text.replace(new.text, " ") if new and not new.text[0].isdigit() else note.text
    known = statement.grams | statement.setting
    topic = TOPIC.match(text)
    if " | " in text:
        return _matter(text.partition(" | ")[0].rpartition(": ")[2]) <= known
    if topic and (named := _matter(topic[1])):
        return likeness.share(named, known) > _SAME_MATTER
    return not _matter(text) or likeness.share(_matter(text), known) > _SAME_MATTER


def _withdraw(note: Statement, lower: Sequence[Statement]) -> list[Statement]:
    topic = TOPIC.match(note.text)
    named = _matter(topic[1] if topic else note.text)
    gone = [one for one in lower if named <= one.grams | one.setting]
    for statement in gone:
        statement.corrected_by = note
    return gone


def _amend(note: Statement, lower: Sequence[Statement]) -> None:
    facts = sorted([*note.values, *actors(note.text)], key=lambda value: value.start)
    denied = [
        one
        for one in facts
        if _DENIED.match(note.text, one.end) or _FORMER.search(note.text[: one.start])
    ]
    note.values = [one for one in note.values if one not in denied]
    stated = [one for one in facts if one not in denied]
    for new in placed(note.text, stated):
        offered = [
            one
            for statement in lower
            for one in placed(
                statement.text, [*statement.values, *actors(statement.text)], statement
            )
            if one.value.kind is new.value.kind and not one.value.is_loose
        ]
        named = [one for one in offered if any(map(one.value.equals, denied))]
        possible = named or [
            one
            for one in offered
            if one.statement
            and _speaks_of(note, one.statement, new.value)
            and (
                new.value.equals(one.value)
                or (new.value.rivals(one.value) and not any(map(one.value.equals, stated)))
            )
        ]
        old = max(
            possible,
            key=lambda one: (
                new.tie(one),
                new.value.equals(one.value),
                one.value.side == new.value.side,
            ),
            default=None,
        )
        if old and old.statement and not new.value.is_loose and not new.value.equals(old.value):
            statement, text = old.statement, old.statement.text
            statement.rewrite(text[: old.value.start] + new.value.text + text[old.value.end :])
            statement.corrected_by = note
            statement.retracted.append(old.value)


def overruled(
    clauses: Sequence[str],
    standing: Sequence[Statement],
    withdrawn: Sequence[Statement],
    models: Inference,
) -> list[Statement]:
    """The correction that a clause goes against, then the text that it corrects. Empty if there is none."""
    applied = {one.corrected_by for one in (*standing, *withdrawn)} - {None}
    for clause in clauses if applied else []:
        if (old := _repeated(clause, standing, withdrawn)) and old.corrected_by:
            return [old.corrected_by, old]
    # A correction in prose has no value to write in, so the model reads it beside each clause on its matter.
    notes = [one for one in standing if one.layer is Layer.HUMAN_FEEDBACK and one not in applied]
    pairs = [
        (note, clause)
        for note in notes
        for clause in clauses
        if _is_about(note, clause) and not is_about_another(clause, note, standing)
    ]
    readings = models.entail([(note.text, clause) for note, clause in pairs])
    opposed = (
        note
        for (note, _), odds in zip(pairs, readings, strict=True)
        if odds.contradiction > _OPPOSED
    )
    return list(islice(opposed, 1))


def _is_about(note: Statement, clause: str) -> bool:
    said, matter = _matter(clause), _matter(note.text)
    topic = TOPIC.match(note.text)
    if topic and (named := _matter(topic[1])) and likeness.share(named, said) <= 1 / 2:
        return False
    return max(likeness.share(matter, said), likeness.share(said, matter)) >= _LOOSELY_SAME_MATTER


def _repeated(
    clause: str, standing: Sequence[Statement], withdrawn: Sequence[Statement]
) -> Statement | None:
    """The corrected statement whose old wording the clause repeats, if there is one."""
    said, claimed = _matter(clause), [*values(clause), *actors(clause)]

    def nearness(statement: Statement) -> float:
        return likeness.share(said, statement.grams | statement.setting)

    for statement in withdrawn:
        if nearness(statement) > max([_SAME_MATTER, *map(nearness, standing)]):
            return statement
    for statement in standing:
        if statement.retracted and is_about_another(clause, statement, standing):
            continue
        for old in statement.retracted:
            repeated = [
                one for one in claimed if one.equals(old) and not _DENIED.match(clause, one.end)
            ]
            # The same figure may rightly stand in another rule, if the clause is nearer to that one.
            if repeated and nearness(statement) >= 1 / 2:
                others = (
                    one for one in standing if one is not statement.corrected_by and _has(one, old)
                )
                if all(nearness(one) <= nearness(statement) for one in others):
                    return statement
    return None


def _has(statement: Statement, value: Value) -> bool:
    return any(map(value.equals, [*statement.values, *actors(statement.text)]))
