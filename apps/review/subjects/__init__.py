"""One module for each kind of item."""

from apps.review.models import Item
from apps.review.subjects import answers, exams
from apps.review.subjects.base import Subject

_SUBJECTS: dict[str, Subject] = {Item.Kind.ANSWER: answers, Item.Kind.EXAM: exams}


def subject_of(item: Item) -> Subject:
    return _SUBJECTS[item.kind]
