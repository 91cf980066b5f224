"""Put one sentence to the verifier: against what it cites first, and then against the library."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from apps.grounding import claims, firewall, likeness
from apps.grounding.passages import Passage
from apps.grounding.verdicts import CheckedClaim, Reason, Verdict, Why
from apps.grounding.verifier import Verifier
from apps.language.inference.client import Inference, InferenceUnavailable
from apps.language.text import has_hangul
from apps.reports.audit.catalogue import letters
from apps.reports.audit.citations import Citation
from apps.reports.audit.drafts import Sentence
from apps.reports.audit.shelf import Holding, Shelf, quotable
from apps.reports.claims import Reach, Source

_PASSAGES_FOR_A_SENTENCE = 6
# The entailment model calls many unrelated sentences contradictory. With no typed fact behind it,
# its word counts only where the evidence has this much of the sentence's wording.
_SAME_SUBJECT = 0.7
# Nor where a sentence gives a rule and then its exception, which it reads as opposing the rule.
_BUT = re.compile(r"(?:지만|으나|하되),?\s|\b(?:but|unless|except)\b")
# Evidence with less than this is about something else, and neither supports nor refutes. The verifier
# can pass an opinion on it, or set a festival's three days against a loan's fourteen.
_REMOTE = 0.25
# The verifier passes a sentence on the model's belief and on shared wording together, but reports
# only the first. So wording removes as much of the remaining doubt as it takes off the verifier's bar.
_OF_WORDING = 0.6


@dataclass(frozen=True)
class Examined:
    reason: Reason
    support: float = 0.0
    sources: tuple[Source, ...] = ()
    wording: tuple[firewall.Finding, ...] = ()
    reach: Reach = Reach.UNCITED
    omits_exception: bool = False
    read: tuple[str, ...] = ()
    """Every chunk that was looked at, which is where copied text would have come from."""

    @property
    def verdict(self) -> Verdict:
        return self.reason.code.verdict


class Examiner:
    def __init__(self, shelf: Shelf, models: Inference) -> None:
        self.shelf, self._verifier = shelf, Verifier(models)
        # A rework repeats most of its claims, and the final audit repeats them all.
        self._known: dict[tuple[str, tuple[Passage, ...]], CheckedClaim] = {}

    def examine(self, sentence: Sentence, citations: Sequence[Citation]) -> Examined:
        query = f"{sentence.section} {sentence.statement}"
        documents = [one for citation in citations for one in citation.documents]
        cited = self.shelf.take(one for citation in citations for one in citation.chunks)
        reach = Reach.PASSAGE if cited else Reach.DOCUMENT
        if documents and not cited:
            cited = self._near(query, documents)
        first = self.against(sentence, cited, reach) if cited else None
        if first and first.verdict is Verdict.SUPPORTED:
            return first
        is_sure = any(citation.is_certain for citation in citations)
        pool = self.shelf.take(one.source.chunk_id for one in [*cited, *self._near(query)])
        if not sentence.is_claim and not re.search(r"\d", sentence.statement):
            wording = firewall.screen(sentence.statement)
            return Examined(Reason(Why.NO_EVIDENCE), wording=wording, read=_ids(pool))
        second = self.against(sentence, pool, Reach.WRONG if first and is_sure else Reach.UNCITED)
        if not first:
            return second
        # Another rule that happens to have the false figure does not excuse it.
        is_refuted = first.verdict is Verdict.CONTRADICTED and first.reason.code is not Why.OPPOSITE
        if second.verdict is Verdict.SUPPORTED and not (is_refuted and _is_close(first)):
            rests_on = {source.chunk_id for source in second.sources}
            return replace(second, reach=reach) if rests_on & set(first.read) else second
        return replace(first if is_sure or is_refuted else second, read=second.read)

    def against(self, sentence: Sentence, holdings: Sequence[Holding], reach: Reach) -> Examined:
        passages = tuple(replace(one.passage, number=n) for n, one in enumerate(holdings, 1))
        checked = _as_quoted(sentence, passages) or self.check(sentence.statement, passages)
        wanted = likeness.grams(sentence.statement)
        sources: dict[str, Source] = {}
        for evidence in checked.evidence:
            holding = holdings[evidence.passage - 1]
            offered = f"{evidence.title} " + " ".join(
                one.quote for one in checked.evidence if one.passage == evidence.passage
            )
            source = replace(
                holding.source,
                verified=checked.is_supported,
                relevance=round(likeness.share(wanted, likeness.grams(offered)), 3),
                layer=evidence.layer,
                start=evidence.start,
                end=evidence.end,
                quote=evidence.quote,
            )
            sources.setdefault(source.chunk_id, source)
        examined = Examined(
            checked.reason,
            _support(checked, sources.values()),
            tuple(sources.values()),
            checked.findings,
            reach,
            bool(checked.omitted_provisos),
            _ids(holdings),
        )
        is_decided = checked.verdict in (Verdict.SUPPORTED, Verdict.CONTRADICTED)
        is_fluke = is_decided and _is_remote(sentence, examined)
        is_plain = _is_close(examined) and not _BUT.search(sentence.statement)
        if is_fluke or (checked.reason.code is Why.OPPOSITE and not is_plain):
            nearest = tuple(replace(source, verified=False) for source in examined.sources)
            return replace(examined, reason=Reason(Why.NOT_ENTAILED), support=0.0, sources=nearest)
        return examined

    def check(self, statement: str, passages: tuple[Passage, ...]) -> CheckedClaim:
        if (statement, passages) not in self._known:
            checked = self._verifier.check(claims.Claim.whole(statement), passages)
            if checked.verdict is Verdict.UNCHECKED:
                raise InferenceUnavailable("entail")
            self._known[statement, passages] = checked
        return self._known[statement, passages]

    def _near(self, query: str, documents: Sequence[str] = ()) -> list[Holding]:
        hits = self.shelf.near(query, _PASSAGES_FOR_A_SENTENCE, documents)
        return self.shelf.take(hit.chunk.id for hit in hits)


def _ids(holdings: Sequence[Holding]) -> tuple[str, ...]:
    return tuple(one.source.chunk_id for one in holdings)


def _support(checked: CheckedClaim, sources: Iterable[Source]) -> float:
    if not checked.is_supported:
        return 0.0
    shared = min(1.0, sum(source.relevance for source in sources))
    return round(checked.support + (1 - checked.support) * _OF_WORDING * shared, 3)


def _is_remote(sentence: Sentence, examined: Examined) -> bool:
    """Wording cannot be compared across languages."""
    is_korean = has_hangul(sentence.statement)
    comparable = all(has_hangul(source.quote) == is_korean for source in examined.sources)
    return comparable and sum(source.relevance for source in examined.sources) < _REMOTE


def _is_close(examined: Examined) -> bool:
    return any(source.relevance >= _SAME_SUBJECT for source in examined.sources)


def _as_quoted(sentence: Sentence, passages: Sequence[Passage]) -> CheckedClaim | None:
    """A whole statement, letter for letter, needs no model. Only a quotation may lack its lead-in."""
    written = re.sub(r"\[\d+\]", "", sentence.text)
    wanted = {letters(one): _figures(one) for one in (written, sentence.statement)}
    for passage in passages:
        for statement in (each for one in quotable(passage) for each in (one, *one.provisos)):
            is_same = wanted.get(letters(statement.text)) == _figures(statement.text)
            if is_same and not (statement.leads and letters(sentence.own_words)):
                evidence = (statement.evidence,)
                return CheckedClaim(sentence.text, 0, 0, Reason(Why.ENTAILED), 1.0, evidence)
    return None


def _figures(text: str) -> list[str]:
    """`letters` alone would take 1.75 for 17.5, and B+ for B."""
    return re.findall(r"\d+(?:\.\d+)?|(?<=[A-F])[+-]", text.replace("\\", ""))
