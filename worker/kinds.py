"""Which function does each kind of job. Kinds are stored in job rows, so they never change."""

from apps.answers import answering
from apps.documents import reading
from apps.jobs.running import Handler
from apps.search import indexing

HANDLERS = {
    "documents.read": Handler(reading.read_version, reading.give_up),
    "search.index": Handler(indexing.index_version, reading.give_up),
    # A failed rebuild leaves the old index in place.
    "search.reindex": Handler(indexing.index_version),
    "search.embed": Handler(indexing.embed_version, indexing.give_up_vectors),
    "answers.answer": Handler(answering.answer_question, answering.give_up),
}
