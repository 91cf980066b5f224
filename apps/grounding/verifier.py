"""Check a text against passages, claim by claim."""

from collections.abc import Collection, Sequence

from apps.grounding import firewall, likeness
from apps.grounding.claims import Claim, split_claims
from apps.grounding.passages import Layer, Passage
from apps.grounding.statements import statements
from apps.grounding.verdicts import CheckedClaim, Reason, Report, Why
from apps.language.inference.client import Inference, InferenceUnavailable, inference


def verify(
    text: str,
    passages: Sequence[Passage],
    *,
    exempt: Collection[str] = (),
    models: Inference | None = None,
) -> Report:
    return check(split_claims(text, exempt), passages, models=models)


def verify_each(
    texts: Sequence[str], passages: Sequence[Passage], *, models: Inference | None = None
) -> Report:
    """One verdict for each text, in order, however many sentences it has."""
    return check([Claim.whole(text) for text in texts], passages, models=models)


def check(
    claims: Sequence[Claim], passages: Sequence[Passage], *, models: Inference | None = None
) -> Report:
    checked = tuple(_check(claim, passages, models or inference()) for claim in claims)
    return Report(checked, frozenset(passage.number for passage in passages if passage.relevant))


class Verifier:
    def __init__(self, models: Inference | None = None) -> None:
        self._models = models or inference()

    def check(self, claim: Claim, passages: Sequence[Passage]) -> CheckedClaim:
        return _check(claim, passages, self._models)

    def report(
        self, claims: Sequence[Claim], checked: Sequence[CheckedClaim], relevant: Collection[int]
    ) -> Report:
        return Report(tuple(checked), frozenset(relevant))


def _check(claim: Claim, passages: Sequence[Passage], models: Inference) -> CheckedClaim:
    place = claim.text, claim.start, claim.end
    wanted = likeness.grams(claim.statement)
    pool = [
        found for passage in passages for layer in Layer for found in statements(passage, layer)
    ]
    if not pool:
        return CheckedClaim(*place, Reason(Why.NO_EVIDENCE), cited=claim.cited)
    best = max(pool, key=lambda statement: len(wanted & statement.grams))
    premise = " ".join(one.text for one in [*best.leads, best, *best.items])
    try:
        odds = models.entail([(premise, claim.statement)])[0]
    except InferenceUnavailable:
        return CheckedClaim(*place, Reason(Why.CHECKER_UNAVAILABLE), cited=claim.cited)
    findings = firewall.screen(claim.text, premise)
    code = (
        Why.ENTAILED
        if odds.entailment > 0.5
        else Why.OPPOSITE
        if odds.contradiction > 0.5
        else Why.NOT_ENTAILED
    )
    reason = next(
        (Reason(Why.BLOCKED, one.phrase) for one in findings if one.level.stops), Reason(code)
    )
    citations = (best.passage.number,) if reason.code is Why.ENTAILED else ()
    return CheckedClaim(
        *place, reason, odds.entailment, (best.evidence,), claim.cited, citations, findings
    )
