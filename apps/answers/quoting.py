"""Choose the statement that answers a question, or decide that none does."""

import re
from dataclasses import dataclass, field, replace

from apps.answers import deferral
from apps.answers.statements import Statement, statements
from apps.documents.models import Chunk
from apps.language.asking import Wanted, asks_who, wanted_value
from apps.language.inference.client import inference
from apps.language.terms import ARTICLE_PREFIX
from apps.search import wording
from apps.search.retrieval import Hit, Results, is_named

HITS_READ = 5
_STATEMENTS_READ = 14
# A statement's strength is the reranker's logit, plus these.
_COVERAGE_WEIGHT = 6.0
_SEARCH_WEIGHT = 3.0
_MISSING_VALUE_PENALTY = 3.0
# A 부칙 governs a few people, so the main rule leads unless the question says when its asker entered.
_ADDENDUM_PENALTY = 2.5
_NAMES_A_COHORT = re.compile(r"\d\s?(?:학번|학?년도?에?\s?\S*\s?입학)|부칙|경과\s?조치|시행일")
# A statement far ahead of every other article's is more likely the answer than its strength says.
_LEAD_WEIGHT, _LONGEST_LEAD = 0.2, 5.0
# Below this strength, "not found" is more often right than the quote is.
ANSWERS_FROM = 2.2
# A runner-up this close is as likely to be what was meant, so it is quoted too.
_CLOSE = 1.5


@dataclass(frozen=True)
class Candidate:
    statement: Statement
    strength: float
    relevance: float
    coverage: float
    """The share of the question's terms that it holds, rare ones counting more."""
    gives_value: bool


@dataclass(frozen=True)
class Choice:
    quoted: list[Statement] = field(default_factory=list)
    deferring: Statement | None = None
    """The governing rule, when it only leaves the detail to somewhere else."""
    best: Candidate | None = None


def choose(results: Results) -> Choice:
    if named := _named_article(results):
        return Choice(named)
    question = results.query.text
    wanted = wanted_value(question)
    ranked = rank(results, wanted)
    if not ranked:
        return Choice()
    best = ranked[0]
    floor = ANSWERS_FROM - _LEAD_WEIGHT * _lead(ranked)
    if best.strength + _MISSING_VALUE_PENALTY * (not best.gives_value) < floor:
        return Choice(best=best)
    close = [other for other in ranked if other.strength >= max(best.strength - _CLOSE, floor)]
    if _is_aside(best.statement.chunk, question):
        main = [c for c in ranked if c.strength >= floor and c.gives_value]
        close = [*[c for c in main if not _is_aside(c.statement.chunk, question)][:1], *close]
    answering = [
        c.statement
        for c in close
        if c.gives_value and not _only_defers(c.statement, question, wanted)
    ]
    if answering:
        return Choice(answering[:2], best=best)
    return Choice(
        deferring=best.statement if _only_defers(best.statement, question, wanted) else None,
        best=best,
    )


def rank(results: Results, wanted: Wanted | None) -> list[Candidate]:
    hits = results.hits[:HITS_READ]
    pool = [
        (statement, hit) for hit in _with_attachments(hits) for statement in statements(hit.chunk)
    ]
    texts = [
        f"{' '.join(s.chunk.heading_path)} {s.chunk.caption}\n{s.reading()}" for s, _hit in pool
    ]
    drafts = []
    for (statement, hit), terms in zip(pool, inference().terms(texts), strict=True):
        coverage = _coverage(results, set(terms))
        gives = wanted is None or wanted.is_given(statement.reading())
        strength = _COVERAGE_WEIGHT * coverage + _SEARCH_WEIGHT * (hit.score - hits[0].score)
        if _is_aside(statement.chunk, results.query.text):
            strength -= _ADDENDUM_PENALTY
        drafts.append(
            Candidate(
                statement, strength - _MISSING_VALUE_PENALTY * (not gives), 0.0, coverage, gives
            )
        )
    drafts = sorted(drafts, key=lambda draft: -draft.strength)[:_STATEMENTS_READ]
    passages = [
        wording.model_text(draft.statement.chunk, draft.statement.reading()) for draft in drafts
    ]
    ranked = [
        replace(draft, strength=draft.strength + logit, relevance=logit)
        for draft, logit in zip(
            drafts, inference().rerank(results.query.text, passages), strict=True
        )
    ]
    return sorted(ranked, key=lambda candidate: -candidate.strength)


def _lead(ranked: list[Candidate]) -> float:
    best = ranked[0]
    path = best.statement.chunk.heading_path
    rival = next((other for other in ranked if other.statement.chunk.heading_path != path), None)
    return min(best.strength - rival.strength, _LONGEST_LEAD) if rival else _LONGEST_LEAD


def _is_aside(chunk: Chunk, question: str) -> bool:
    in_addendum = any(title.startswith("부칙") for title in chunk.heading_path[1:])
    return in_addendum and not _NAMES_A_COHORT.search(question)


def _coverage(results: Results, terms: set[str]) -> float:
    worth = {
        term: weight * results.rarity[term]
        for term, weight in results.query.weights.items()
        if not term.startswith(ARTICLE_PREFIX * 2)
    }
    return sum(value for term, value in worth.items() if term in terms) / (sum(worth.values()) or 1)


def _with_attachments(hits: list[Hit]) -> list[Hit]:
    """The hits, and the 별표 that the best of them points to."""
    if not hits or not (label := deferral.attachment_named(hits[0].chunk.text)):
        return hits
    known = {hit.chunk.id for hit in hits}
    return hits + [
        Hit(chunk, hits[0].score)
        for chunk in _attachment(hits[0].chunk, label)
        if chunk.id not in known
    ]


def _attachment(chunk: Chunk, label: str) -> list[Chunk]:
    near = Chunk.objects.filter(
        version=chunk.version_id, position__gt=chunk.position, heading_path__0=chunk.heading_path[0]
    )
    heading = rf"^{re.escape(label)}( |\(|$)"
    rows = near.filter(heading_path__1__regex=heading).exclude(category__startswith="heading")
    return list(rows.select_related("version").order_by("position")[:HITS_READ])


def _only_defers(statement: Statement, question: str, wanted: Wanted | None) -> bool:
    if wanted and wanted.is_given(statement.reading()):
        return False
    if label := deferral.attachment_named(statement.text):
        needs_it = bool(wanted) or deferral.says_only_attachment(statement.text)
        return needs_it and not _attachment(statement.chunk, label)
    # To "who decides this?", "the president decides it" is the answer.
    return deferral.defers(statement.text) and not statement.items and not asks_who(question)


def _named_article(results: Results) -> list[Statement]:
    """A question that is little more than 학칙 제40조 asks to read that article."""
    if not results.hits or not is_named(first := results.hits[0].chunk, results.query):
        return []
    rest = re.sub(
        r"제\s*\d+\s*조(?:의\s*\d+)?[은는이가의에]?|내용[은이을]?|알려\s?\w*|보여\s?\w*|뭐\w*|무엇\w*|\W",
        " ",
        results.query.text,
    )
    if any(word not in first.source.replace(" ", "") for word in rest.split()):
        return []
    chunks = Chunk.objects.filter(
        version=first.version_id, heading_path=first.heading_path
    ).select_related("version")
    return [
        s
        for chunk in chunks.order_by("position")[:HITS_READ]
        for s in statements(chunk)
        if not s.leads
    ]
