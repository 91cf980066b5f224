"""Decide one claim against one pool of statements: typed facts first, then entailment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from apps.grounding import likeness, reading
from apps.grounding.facts import exceptions, matching, modality
from apps.grounding.facts.citations import Citation, wrong_citation
from apps.grounding.facts.quantities import values
from apps.grounding.selection import Pool
from apps.grounding.statements import Statement
from apps.grounding.verdicts import Reason, Why
from apps.language.inference.client import Entailment, Inference
from apps.language.text import has_hangul

ENTAILED = 0.5
PART_ENTAILED = 0.1
WHOLE = 0.7
_OPPOSED = 0.7
_RELATED = 0.3


@dataclass(frozen=True)
class Judgement:
    reason: Reason
    support: float
    used: Sequence[Statement]


@dataclass(frozen=True)
class _Clause:
    text: str
    ranked: list[Statement]
    premises: list[list[Statement]]


@dataclass(frozen=True)
class _Reading:
    clause: _Clause
    used: list[Statement]
    odds: Entailment


class Judge:
    def __init__(self, pool: Pool, models: Inference) -> None:
        self._pool, self._models = pool, models

    def judge(self, sentence: str, parts: Sequence[str], cited: Sequence[Citation]) -> Judgement:
        if not self._pool.statements:
            return Judgement(Reason(Why.NO_EVIDENCE), 0.0, [])
        clauses = [self._clause(part, cited) for part in parts]
        for clause in clauses:
            if reason := self._veto(clause) or self._dropped_exception(clause):
                return Judgement(reason, 0.0, clause.premises[0])
        judgement = self._entailment(sentence, clauses)
        if judgement.reason.code is Why.ENTAILED and (
            reason := wrong_citation(cited, judgement.used)
        ):
            return replace(judgement, reason=reason, support=0.0)
        return judgement

    def _clause(self, text: str, cited: Sequence[Citation]) -> _Clause:
        ranked = self._pool.ranked(text, cited)
        return _Clause(text, ranked, self._pool.premises(ranked, text))

    def _veto(self, clause: _Clause) -> Reason | None:
        nearest = clause.ranked[0]
        used = list(dict.fromkeys(one for chosen in clause.premises for one in chosen))
        passages = {one.passage.number for one in used}
        nearby = [one for one in clause.ranked if one.passage.number in passages]
        provisos, others = (
            " ".join(reading.premise([one], "") for one in group)
            for group in (exceptions.exceptions_to(nearest), used)
        )
        has_limit = any(value.bound or value.side for value in values(clause.text))
        return (
            matching.wrong_value(clause.text, used, nearby)
            or matching.wrong_actor(clause.text, used, nearby)
            or exceptions.swept_away(clause.text, [nearest])
            or modality.changed_force(
                clause.text, nearest.in_context, provisos, others, has_limit=has_limit
            )
        )

    def _dropped_exception(self, clause: _Clause) -> Reason | None:
        """A clause about the very case that a proviso excepts must not go against that proviso."""
        nearest = clause.ranked[0]
        for proviso in [nearest] if nearest.is_exception else exceptions.exceptions_to(nearest):
            if exceptions.is_excepted_case(clause.text, proviso):
                (odds,) = self._models.entail([reading.pair([proviso], clause.text)])
                if odds.contradiction > _OPPOSED:
                    return Reason(Why.EXCEPTION_DROPPED, found=proviso.text)
        return None

    def _entailment(self, sentence: str, clauses: Sequence[_Clause]) -> Judgement:
        readings = self._readings(clauses)
        weakest = min(readings, key=lambda one: one.odds.entailment)
        used = self._pool.fitted([one for found in readings for one in found.used])
        support = weakest.odds.entailment
        if support >= ENTAILED:
            return Judgement(Reason(Why.ENTAILED), support, used)
        if len(clauses) > 1 and support >= PART_ENTAILED:
            # A clause may lean on its neighbour ("이 제한은..."), so the sentence gets one reading whole.
            (whole,) = self._models.entail([reading.pair(used, sentence)])
            if whole.entailment >= WHOLE:
                return Judgement(Reason(Why.ENTAILED), (whole.entailment + support) / 2, used)
        return _failure(
            weakest, is_one_part=any(one.odds.entailment >= ENTAILED for one in readings)
        )

    def _readings(self, clauses: Sequence[_Clause]) -> list[_Reading]:
        """The best reading of each clause. Wider premises are read only where the narrowest fails."""
        first = self._read([(clause, clause.premises[0]) for clause in clauses])
        doubtful = [one.clause for one in first if one.odds.entailment < ENTAILED]
        wider = self._read(
            [(clause, chosen) for clause in doubtful for chosen in clause.premises[1:]]
        )
        best = []
        for narrow in first:
            own = [narrow, *(one for one in wider if one.clause is narrow.clause)]
            enough = (one for one in own if one.odds.entailment >= ENTAILED)
            best.append(next(enough, max(own, key=lambda one: one.odds.entailment)))
        return best

    def _read(self, asked: Sequence[tuple[_Clause, list[Statement]]]) -> list[_Reading]:
        answers = self._models.entail(
            [reading.pair(chosen, clause.text) for clause, chosen in asked]
        )
        return [_Reading(*one, odds) for one, odds in zip(asked, answers, strict=True)]


def _failure(weakest: _Reading, *, is_one_part: bool) -> Judgement:
    clause, nearest = weakest.clause, weakest.clause.premises[0]
    known = frozenset().union(*(one.grams | one.setting for one in nearest))
    # The model calls many a sentence on another matter a contradiction.
    related = likeness.share(likeness.grams(clause.text), known) >= _RELATED
    if related and weakest.odds.contradiction > _OPPOSED:
        reason = Reason(Why.OPPOSITE)
    elif is_one_part:
        reason = Reason(Why.PART_NOT_ENTAILED, clause.text)
    elif related or has_hangul(clause.text) != has_hangul(nearest[0].text):
        reason = Reason(Why.NOT_ENTAILED)
    else:
        reason, nearest = Reason(Why.NO_EVIDENCE), []
    return Judgement(reason, weakest.odds.entailment, nearest)
