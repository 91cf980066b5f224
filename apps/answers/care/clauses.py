"""Find the question beside a disclosure, so that the library is searched for the question alone."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from apps.language.inference.client import Morpheme

# 언제예요, 어떻게 해요, 바꿀 수 있나요, 빠져도 돼요, 알려주세요, Where is it?
_ASKS = re.compile(
    r"언제|어디|어떻게|얼마|며칠|몇|뭐|뭔|누구|알려|궁금|가능|수 ?있|[도야면] ?(?:돼|되|됨)|나요|까요|가요|\?"
)
# What only ties a reason to its question: 그러는데, 그래서, 그런데요
_LINK = re.compile(r"그[러런래]\w{0,3}\W*")


class Clause(NamedTuple):
    text: str
    morphemes: Sequence[Morpheme]


def split(text: str, morphemes: Sequence[Morpheme]) -> Iterator[Clause]:
    """After each word that ends a clause or a sentence, unless an auxiliary follows: 죽고 싶다."""
    first = 0
    for at, (one, following) in enumerate(itertools.pairwise(morphemes), 1):
        ends = one.tag in ("EC", "EF", "SF", "SP") or one.form == "요"
        goes_on = following.tag.startswith("VX") or following.form in ("되", "하")
        if ends and one.end < following.start and not goes_on:
            yield Clause(text[morphemes[first].start : one.end], morphemes[first:at])
            first = at
    if morphemes:
        yield Clause(text[morphemes[first].start :], morphemes[first:])


def question_among(
    clauses: Sequence[Clause], weight_of: Callable[[str, Sequence[Morpheme]], float]
) -> str:
    """The last run of clauses that asks something and discloses nothing. Empty if nothing is asked."""
    weights = [weight_of(*clause) for clause in clauses]
    heaviest, asked = max(weights, default=0), ""
    for discloses, run in itertools.groupby(
        range(len(clauses)), lambda at: weights[at] == heaviest
    ):
        texts = [clauses[at].text for at in run if not _LINK.fullmatch(clauses[at].text)]
        while texts and not _ASKS.search(texts[-1]):
            texts.pop()
        if texts and not (discloses and asked):
            asked = " ".join(texts)
    return asked
