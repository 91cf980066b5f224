"""Turn what reviewers have approved into questions, so that a right answer is seen to stay right."""

import uuid

from django.db import transaction
from django.db.models import F, OuterRef, Subquery

from apps.answers.delivery.outcomes import question_key
from apps.answers.delivery.proposals import Proposal
from apps.answers.models import Answer
from apps.documents.models import Collection
from apps.evaluation import sets
from apps.evaluation.importing import MOST_QUESTIONS
from apps.evaluation.labels import LONGEST_REFERENCE, MOST_PHRASES, Labelled, checked
from apps.evaluation.models import Question
from apps.grounding.claims import CITATION_MARK
from apps.language.values.quantities import values
from apps.review.access import visible_items
from apps.review.models import Case, Item, Revision
from apps.tenants.actors import Actor
from apps.tenants.roles import Audience

KIND = "reviewed"


@transaction.atomic
def grow(actor: Actor, set_id: uuid.UUID) -> sets.Merged:
    """The last decision on a question counts. What a person typed or imported is left alone."""
    question_set = sets.locked(actor, set_id)
    present = {q.question_key: q for q in question_set.questions.filter(is_removed=False)}
    room, grown = MOST_QUESTIONS - len(present), []
    for key, question in _decided(actor).items():
        old = present.get(key)
        if not question or (old and old.asked_id in (None, question.asked_id)):
            continue
        if old or room > 0:
            grown.append(question)
            room -= not old
    return sets.merge(actor, question_set, grown)


def _decided(actor: Actor) -> dict[str, Question | None]:
    """Newest first. None for a rejection, which does not say what the right answer is."""
    # A run reads as an audience, so it could never find what only named people may read.
    named = Collection.objects.filter(audience=Audience.NAMED).values_list("id", flat=True)
    cases = Case.objects.filter(item=OuterRef("item"), answer__is_sensitive=False).order_by("id")
    items = visible_items(actor).filter(status__in=[Item.Status.APPROVED, Item.Status.REJECTED])
    revisions = list(
        Revision.objects.filter(
            item__in=items.exclude(collections__overlap=list(named)), number=F("item__revision")
        )
        .annotate(asked=Subquery(cases.values("answer")[:1]), status=F("item__status"))
        .order_by("-item__decided_at")[: 2 * MOST_QUESTIONS]
    )
    answers = Answer.objects.only("question", "resolved_question").in_bulk(
        [revision.asked for revision in revisions if revision.asked]
    )
    found: dict[str, Question | None] = {}
    for revision in revisions:
        if answer := answers.get(revision.asked):
            wording = answer.resolved_question or answer.question
            approved = revision.status == Item.Status.APPROVED
            question = _question(answer, wording, revision.proposal) if approved else None
            found.setdefault(question_key(wording), question)
    return found


def _question(answer: Answer, wording: str, approved: Proposal) -> Question:
    if approved.status != Answer.Status.ANSWERED:
        return sets.unsaved(Labelled(wording, kind=KIND, answerable=False), asked=answer)
    said = [CITATION_MARK.sub("", claim["text"]) for claim in approved.claims]
    said = said or [CITATION_MARK.sub("", approved.text)]
    # An answer gives what was asked in its first sentence that has a value.
    facts = next((stated for text in said if (stated := _stated(text))), [])
    quotes = dict.fromkeys(one["quote"][:LONGEST_REFERENCE] for one in approved.citations)
    case = Labelled(
        wording,
        kind=KIND,
        reference="\n".join(said)[:LONGEST_REFERENCE],
        evidence=[[quote] for quote in quotes][:MOST_PHRASES],
        must_contain=[[fact] for fact in facts][:MOST_PHRASES],
    )
    documents = list({one["document_id"] for one in approved.citations})
    return sets.unsaved(checked(case), asked=answer, documents=documents)


def _stated(text: str) -> list[str]:
    return list(dict.fromkeys(value.text for value in values(text) if not value.is_loose))
