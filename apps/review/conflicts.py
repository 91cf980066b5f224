"""Where the library says otherwise than a verified answer that does not rest on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.utils import timezone

from apps.answers.delivery.proposals import Proposal
from apps.answers.pipeline import from_the_library
from apps.answers.understand.question import understand
from apps.answers.verified.models import VerifiedAnswer
from apps.checks.library import check_against_library
from apps.grounding.verdicts import CheckedClaim, Reason, Verdict, Why
from apps.language.values.kinds import Value
from apps.review.citing import cited
from apps.search.amendments import in_force
from apps.tenants.actors import Actor


def stands_alone(verified: VerifiedAnswer) -> bool:
    """It says something that no cited passage bears out, so no change of a source would stop it."""
    return not verified.sources or not Proposal(**verified.data).is_supported


def conflict(reader: Actor, verified: VerifiedAnswer) -> Proposal | None:
    """Its text as checked today, if that is contradicted by words which its reviewer has not seen."""
    text = verified.plain_text
    claims = list(check_against_library(reader, text).claims)
    for other in _answered_otherwise(reader, verified):
        at = next((n for n, one in enumerate(claims) if other.reason.claimed in one.text), None)
        if at is None:
            claims = [replace(other, text=text, start=0, end=len(text))]
        else:
            claims[at] = replace(claims[at], reason=other.reason, evidence=other.evidence)
    seen = [found["quote"] for claim in verified.data["claims"] for found in claim["evidence"]]
    is_contradicted = any(
        not any(found.quote in quote or quote in found.quote for quote in seen)
        for claim in claims
        if claim.verdict is Verdict.CONTRADICTED
        for found in claim.evidence
    )
    return cited(text, claims) if is_contradicted else None


def _answered_otherwise(reader: Actor, verified: VerifiedAnswer) -> Iterator[CheckedClaim]:
    """An FAQ's "26만 원입니다" names no subject, so its question is put to the library."""
    if not (wanted := understand(verified.question, timezone.localdate()).wanted):
        return
    outcome, text = from_the_library(reader, verified.question), verified.plain_text
    given = [claim for claim in outcome.claims if wanted.values_in(claim.text)]
    if outcome.status != "answered" or not given:
        return
    ours = wanted.values_in(text)
    theirs = [value for claim in given for value in wanted.values_in(claim.text)]
    for old in _lacking(ours, theirs):
        if new := next(filter(old.rivals, _lacking(theirs, ours)), None):
            evidence = tuple(found for claim in given for found in claim.evidence)
            reason = Reason(Why.VALUE_DIFFERS, old.text, new.text)
            yield replace(given[0], reason=reason, evidence=evidence)
            return
    # An answer that tells of a change has the old value too.
    cited_ids = {citation.chunk_id for citation in outcome.citations}
    for one in in_force(reader):
        change = one.amendment
        if change.new.chunk.id in cited_ids and change.is_outdating(text):
            reason = Reason(Why.VALUE_DIFFERS, change.old.value, change.new.value)
            yield replace(given[0], reason=reason)
            return


def _lacking(values: Sequence[Value], others: Sequence[Value]) -> list[Value]:
    return [
        one
        for one in values
        if not one.is_loose and not any(one.equals(b) or b.equals(one) for b in others)
    ]
