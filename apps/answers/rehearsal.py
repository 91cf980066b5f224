"""What a question would be answered with now. Nothing is stored, counted or sent to a provider."""

from apps.answers.delivery.outcomes import Outcome
from apps.answers.models import Answer, AnswerSettings
from apps.answers.question_types import guess_type
from apps.answers.quoted import quoted_or_declined
from apps.answers.quoting import HITS_READ
from apps.answers.superseding import current_choice
from apps.answers.verified.serving import verified_outcome
from apps.search.query import checked_text
from apps.search.retrieval import search
from apps.tenants.actors import Actor


def rehearse(reader: Actor, question: str) -> Outcome:
    question = checked_text(question)
    if outcome := verified_outcome(reader, question):
        return outcome
    answer = Answer(question=question, question_type=guess_type(question))
    results = search(reader, question, HITS_READ)
    choice = current_choice(reader, results)
    return quoted_or_declined(answer, choice, results.hits, AnswerSettings.current())
