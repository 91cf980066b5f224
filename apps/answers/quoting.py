"""Choose the statement that answers a question, or decide that none does."""

import re
from dataclasses import dataclass, field, replace

from apps.answers import deferral
from apps.documents.models import Chunk
from apps.language.asking import asks_who, wanted_value
from apps.language.terms import bigrams, squeezed
from apps.search import wording
from apps.search.priors import is_aside, is_named, misfit
from apps.search.query import Query
from apps.search.reading import VALUE_WEIGHT, Reading
from apps.search.references import attachment_named, attachment_of
from apps.search.retrieval import Results
from apps.search.statements import Statement, statements

HITS_READ = 5
# A statement's strength is the reranker's logit, plus these. They began as a logistic fit of
# "this quote is right"; more features fitted the tuning questions no better.
_COVERAGE_WEIGHT = 5.0
_LEAD_WEIGHT, _LONGEST_LEAD = 0.9, 5.0
_HEADING_WEIGHT = 1.5
_OFF_FOCUS_PENALTY = 2.0
_NEIGHBOUR_PENALTY = 3.0
# At this strength, about half of the best statements are right.
EVEN_ODDS = 5.5
# A wrong quote costs more than a needless "not found", so even odds are not enough.
ANSWERS_FROM = 6.2
# A runner-up this close is as likely to be what was meant, so it is quoted too. One on another
# subject must be closer: a second deadline under the first misleads.
_CLOSE, _CLOSE_ELSEWHERE = 3.0, 1.5
_MOST_QUOTED = 3


@dataclass(frozen=True)
class Candidate:
    statement: Statement
    strength: float
    relevance: float
    coverage: float
    gives_value: bool


@dataclass(frozen=True)
class Choice:
    quoted: list[Statement] = field(default_factory=list)
    deferring: Statement | None = None
    """The governing rule, when it only leaves the detail to somewhere else."""
    best: Candidate | None = None


def choose(results: Results) -> Choice:
    """Runs no model: search has already read the statements."""
    if named := _named_article(results):
        return Choice(named)
    question = results.query.text
    read = [reading for reading in results.readings if reading.relevance is not None]
    if not read:
        return Choice()
    best = _candidate(read[0], read, results)

    def is_strong(reading: Reading, others: list[Reading]) -> bool:
        return _candidate(reading, others, results).strength >= ANSWERS_FROM

    # A stray number must not win over the rule that is about the very subject and gives none.
    governing = max(read, key=lambda reading: reading.score - VALUE_WEIGHT * reading.gives_value)
    deferring = None
    if _only_defers(governing, question) and is_strong(governing, read):
        deferring = governing.statement
        if governing.score + VALUE_WEIGHT * (not governing.gives_value) > read[0].score + _CLOSE:
            return Choice(deferring=deferring, best=best)
    if best.strength < ANSWERS_FROM:
        return Choice(deferring=deferring, best=best)
    reworded = results.question()
    close = [reading for reading in read if _is_close(reading, read[0], results.query, reworded)]
    if is_aside(best.statement.chunk, question):
        main = [r for r in read if not is_aside(r.statement.chunk, question) and r.gives_value]
        close = [*(r for r in main[:1] if is_strong(r, [])), *close]
    close = [r for r in close if r.gives_value and not _only_defers(r, question)]
    quoted = [reading.statement for reading in close]
    if close and (meant := close[0].meant):
        quoted.insert(1, replace(meant, items=[], provisos=[]))
    return Choice(_without_repeats(quoted)[:_MOST_QUOTED], None if quoted else deferring, best)


def _is_close(reading: Reading, best: Reading, query: Query, question: str) -> bool:
    if misfit(reading.statement.chunk, query) > misfit(best.statement.chunk, query):
        return False
    if reading.is_neighbour and not best.is_neighbour:
        return False
    own, other = (squeezed(wording.topic(each.statement.chunk)) for each in (best, reading))
    if own == other or (not best.gives_value and reading.coverage >= best.coverage):
        return best.score - reading.score <= _CLOSE
    asked = squeezed(question)
    if wanted_value(question) and own in asked and other not in asked:
        return False
    return best.score - reading.score <= _CLOSE_ELSEWHERE


def _without_repeats(statements: list[Statement]) -> list[Statement]:
    """Once an item is quoted under its lead-in, the lead-in does not bring the whole list again."""
    kept: list[Statement] = []
    for statement in statements:
        if not any(each.chunk == statement.chunk and statement.span in each.leads for each in kept):
            kept.append(statement)
    return kept


def _candidate(reading: Reading, others: list[Reading], results: Results) -> Candidate:
    # The same subject in another rule book, or in a decree, agrees with it more than it competes.
    subject = wording.topic(reading.statement.chunk)
    rivals = [other.score for other in others if wording.topic(other.statement.chunk) != subject]
    lead = min(max(reading.score - rivals[0], 0), _LONGEST_LEAD) if rivals else _LONGEST_LEAD
    relevance = reading.relevance or 0.0
    heading, asked = (set(bigrams(squeezed(t))) for t in (subject, results.question(subject)))
    strength = (
        relevance
        + _COVERAGE_WEIGHT * reading.coverage
        + _LEAD_WEIGHT * lead
        + _HEADING_WEIGHT * len(heading & asked) / (len(heading) or 1)
        - _OFF_FOCUS_PENALTY * (not reading.on_focus)
        - _NEIGHBOUR_PENALTY * reading.is_neighbour
    )
    return Candidate(reading.statement, strength, relevance, reading.coverage, reading.gives_value)


def _only_defers(reading: Reading, question: str) -> bool:
    statement, wants_value = reading.statement, bool(wanted_value(question))
    if wants_value and reading.gives_value:
        return False
    if attachment_named(statement.text):
        needs_it = wants_value or deferral.says_only_attachment(statement.text)
        return needs_it and not attachment_of(statement.chunk, statement.text)
    text = statement.text if wants_value else deferral.without_the_rest(statement.text)
    # To "who decides this?", "the president decides it" is the answer.
    return deferral.defers(text) and not statement.items and not asks_who(question)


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
