"""The job that answers a question: written and checked where the school allows it, else quoted."""

import itertools
from dataclasses import replace

from django.utils import translation

from apps.answers import parts
from apps.answers.access import reader_of
from apps.answers.conversations import recent_turns, standing_alone
from apps.answers.delivery import notices, reuse
from apps.answers.delivery.outcomes import Outcome, finish
from apps.answers.delivery.stages import enter
from apps.answers.models import Answer, AnswerSettings, Fallback
from apps.answers.question_types import guess_type
from apps.answers.quoted import quoted_or_declined
from apps.answers.quoting import HITS_READ
from apps.answers.superseding import current_choice
from apps.answers.verified.serving import verified_outcome
from apps.jobs.running import Run
from apps.language.llm.configuration import is_configured
from apps.search.query import LONGEST_QUERY
from apps.search.retrieval import search
from apps.tenants.actors import Actor
from apps.tenants.models import Organization


def uses_model(organization: Organization) -> bool:
    return organization.uses_writing_model and is_configured()


def answer_question(run: Run) -> None:
    if not (answer := _load(run)):
        return
    enter(run, Answer.Stage.SEARCHING)
    turns = recent_turns(answer)
    previous = turns and (turns[-1].resolved_question or turns[-1].question)
    answer.resolved_question = (
        standing_alone(answer.to_answer, previous) if previous else answer.to_answer
    )
    answer.question_type = guess_type(answer.resolved_question)
    key = "" if turns else _reuse_key(answer)
    with translation.override(answer.language):
        outcome = outcome_of(run, answer, reader_of(answer))
        with run.finishing():
            finish(answer, outcome, key if reuse.is_reusable(outcome) else "")


def answer_from_memory(answer: Answer) -> bool:
    """Finish a question that opens a conversation, if it repeats one. Call inside a transaction."""
    key = _reuse_key(answer)
    if outcome := key and reuse.earlier_outcome(answer, key):
        with translation.override(answer.language):
            finish(answer, outcome)
    return bool(outcome)


def _reuse_key(answer: Answer) -> str:
    if answer.is_sensitive:
        return ""
    return reuse.key_for(answer, reader_of(answer), uses_model(answer.organization))


def outcome_of(run: Run, answer: Answer, reader: Actor, instruction: str = "") -> Outcome:
    """`instruction` is a reviewer's. It guides the search, and the writing model if there is one."""
    if not instruction and (verified := verified_outcome(reader, answer.resolved_question)):
        return verified
    settings = AnswerSettings.current()
    if uses_model(answer.organization) and not answer.is_sensitive:
        # LangGraph is slow to import and large, and most processes never need it.
        from apps.answers.writing.pipeline import Pipeline

        return Pipeline(run, answer, reader, settings, instruction).outcome()
    wording = f"{instruction} {answer.resolved_question}".strip()[-LONGEST_QUERY:]
    searches = [search(reader, part, HITS_READ) for part in parts.parts_of(wording)]
    choice = parts.joined([current_choice(reader, results) for results in searches])
    if not choice:
        searches = [search(reader, wording, HITS_READ)]
        choice = current_choice(reader, searches[0])
    enter(run, Answer.Stage.READING)
    ranks = itertools.zip_longest(*(results.hits for results in searches))
    hits = list({hit.chunk.id: hit for rank in ranks for hit in rank if hit}.values())
    outcome = quoted_or_declined(answer, choice, hits, settings)
    outcome = replace(outcome, read=[hit.chunk for hit in hits])
    return (
        replace(outcome, fallback=Fallback.KEPT_LOCAL)
        if uses_model(answer.organization)
        else outcome
    )


def give_up(run: Run) -> None:
    if answer := _load(run):
        with translation.override(answer.language):
            finish(answer, Outcome(Answer.Status.FAILED, notices.failed()))


def _load(run: Run) -> Answer | None:
    """None once the question has been erased."""
    return Answer.objects.select_related("organization", "member").filter(id=run.subject_id).first()
