"""Hold a claim's values and actors against those of its evidence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from apps.grounding import likeness
from apps.grounding.facts.actors import actors, is_named_in
from apps.grounding.facts.directions import runs_against
from apps.grounding.facts.quantities import values
from apps.grounding.facts.values import Day, Kind, Value
from apps.grounding.statements import Statement
from apps.grounding.verdicts import Reason, Why

# Two ends of one range belong to the same thing.
_RANGE_GAP = re.compile(
    r"\W*(?:\(.\))?(?:이상|초과|부터|에서|내지|to|and)?\W*(?:[가-힣]게는|최대|최소)?\W*"
)
_TRAILING = re.compile(r"[가-힣]*(?: [가-힣A-Za-z]+\b(?<![은는]))?")
_ASIDE = re.compile(r"\([^()]*제외[^()]*\)")


@dataclass(frozen=True)
class Placed:
    """A value, with the words that say what it is the value of."""

    value: Value
    near: frozenset[str]
    """Since the last value that could be mistaken for it."""
    far: frozenset[str]
    key: frozenset[str] = frozenset()
    """The name of its list item or table cell."""
    statement: Statement | None = None

    def tie(self, other: "Placed") -> float:
        """How strongly this claimed value's words point at `other`."""
        return (
            len(self.near & other.near)
            + len(self.near & other.far - other.near) / 2
            + len((self.far - self.near) & other.far) / 2
        )


def placed(text: str, found: Sequence[Value], statement: Statement | None = None) -> list[Placed]:
    result: list[Placed] = []
    around = statement.setting if statement else frozenset()
    for value in found:
        alike = [
            one
            for one in result
            if (one.value.kind is value.kind and one.value.unit == value.unit)
            or one.value.rivals(value)
        ]
        start = alike[-1].value.end if alike else 0
        opening = start + len(_trailing(text, start)) if alike and not text.isascii() else start
        near = _words(text[opening : value.start]) | _words(_trailing(text, value.end))
        if alike and _RANGE_GAP.fullmatch(text[start : value.start]):
            near |= alike[-1].near
        key: frozenset[str] = frozenset()
        if " | " in text:
            row = text.split(" | ")[0].rpartition(": ")[2]
            column = text[: value.start].rpartition(" | ")[2].partition(": ")[0]
            key = likeness.grams(row)
            near = (
                near - _words(text[start : value.start].rpartition(" | ")[0]) | key | _words(column)
            )
        elif ": " in text[: value.start]:
            key = _words(text.partition(": ")[0])
            near |= key
        result.append(Placed(value, near, _words(text) | around, key, statement))
    return result


def _trailing(text: str, at: int) -> str:
    """The word that a value goes on to describe."""
    return found[0] if (found := _TRAILING.match(text, at)) else ""


def _words(text: str) -> frozenset[str]:
    return frozenset(gram for gram in likeness.grams(_ASIDE.sub(" ", text)) if not gram.isdigit())


def wrong_value(
    claim: str, used: Sequence[Statement], nearby: Sequence[Statement]
) -> Reason | None:
    """`nearby` holds every statement that the claim could have taken a value from."""
    offered = [
        one for statement in nearby for one in placed(statement.text, statement.values, statement)
    ]
    titles = [value for title in {one.passage.title for one in used} for value in values(title)]
    for claimed in placed(claim, values(claim)):
        if reason := _fault(claimed, offered, used, titles):
            return reason
    return None


def _fault(
    claimed: Placed, offered: Sequence[Placed], used: Sequence[Statement], titles: Sequence[Value]
) -> Reason | None:
    value = claimed.value
    equal = [one for one in offered if value.equals(one.value)]
    rivals = [one for one in offered if value.rivals(one.value) and not one.value.is_loose]
    rival = max(rivals, key=claimed.tie, default=None)
    if not equal:
        displaces = (
            rival and rival.statement in used and rival.value.unit == value.unit and value.bound
        )
        if any(map(value.equals, titles)) or (value.is_loose and not displaces):
            return None
        if rival and rival.statement in used:
            return Reason(Why.VALUE_DIFFERS, value.phrase, rival.value.phrase)
        return Reason(Why.VALUE_MISSING, value.phrase)
    if value.is_loose and not value.bound:
        return None
    if _year_is_invented(value, [*titles, *(one.value for one in offered)]):
        return Reason(Why.VALUE_MISSING, value.phrase)
    own = max(equal, key=claimed.tie)
    if any(one.value.bound and value.bound and not runs_against(value, one.value) for one in equal):
        # "최대 7명" cannot be a slip for a plain "1명", nor for the other end of a range.
        rivals = [one for one in rivals if one.value.bound and not runs_against(value, one.value)]
    owners = [rival for rival in rivals if all(_outbids(claimed, rival, one) for one in equal)]
    if owners:
        return Reason(Why.VALUE_MISPLACED, value.phrase, max(owners, key=claimed.tie).value.phrase)
    likeliest = [one for one in equal if claimed.tie(one) >= claimed.tie(own) - 1]
    if all(runs_against(value, one.value) for one in likeliest):
        return Reason(Why.DIRECTION_DIFFERS, value.phrase, own.value.phrase)
    return None


def _year_is_invented(value: Value, known: Sequence[Value]) -> bool:
    if not isinstance(value.amount, Day) or value.amount.year is None:
        return False
    year = value.amount.year
    return all(one.amount != year and getattr(one.amount, "year", None) != year for one in known)


def _outbids(claimed: Placed, rival: Placed, own: Placed) -> bool:
    """Whether the claim's words name the owner of another value, and little of this value's own."""
    for_rival = len(claimed.near & rival.near - own.near)
    for_own = len(claimed.near & own.near - rival.near)
    if claimed.tie(rival) > claimed.tie(own) and for_rival > 2 * for_own:
        return True
    # 석사과정 is named by "석사과정: 1년", and only in part by "학사과정과 석사과정의 통합과정: 2년".
    narrower = rival.key and rival.key < own.key and not (own.key - rival.key) & claimed.far
    return bool(narrower and claimed.tie(rival) >= claimed.tie(own))


# Another statement must be this much nearer to a claim to show that the claim has swapped its actor.
_NEARER = 1.3


def wrong_actor(
    claim: str, used: Sequence[Statement], nearby: Sequence[Statement]
) -> Reason | None:
    whole = "\n".join(f"{one.passage.title} {one.topic} {one.text}" for one in nearby)
    for actor in actors(claim):
        rest = likeness.grams(f"{claim[: actor.start]} {claim[actor.end :]}")
        ranked = sorted(nearby, key=lambda one: -len(rest & one.grams))
        if is_named_in(actor, whole):
            if actor.kind is Kind.OFFICE and not actor.text.endswith("팀"):
                continue
            naming = (one for one in ranked if is_named_in(actor, one.in_context))
            best = next((len(rest & one.grams) for one in naming), len(rest))
            others = [one for one in ranked[:1] if len(rest & one.grams) > _NEARER * best]
            if other := _other_actor(actor, claim, others):
                return Reason(Why.ACTOR_DIFFERS, actor.text, other.text)
        elif other := _other_actor(actor, claim, [one for one in ranked if one in used]):
            return Reason(Why.ACTOR_DIFFERS, actor.text, other.text)
        elif not actor.text.isascii() and likeness.share(rest, likeness.grams(whole)):
            return Reason(Why.VALUE_MISSING, actor.text)
    return None


def _other_actor(actor: Value, claim: str, statements: Sequence[Statement]) -> Value | None:
    named = (other for statement in statements for other in actors(statement.text))
    return next(
        (one for one in named if one.kind is actor.kind and not is_named_in(one, claim)), None
    )
