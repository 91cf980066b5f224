import contextlib
import signal

from apps.jobs.lanes import Lane
from tests.review.correcting import LEAVE, NEW_DEADLINE, RULES, chunk_with, correct
from tests.support.waiting import eventually

_INDEXING = (
    "SELECT status, attempt FROM jobs_job WHERE kind = 'search.reindex_chunk' AND subject_id = %s"
)


def test_a_worker_is_killed_while_it_reindexes_a_corrected_chunk(cluster):
    school = cluster.schools[-2]
    document = school.upload(RULES)
    chunk = chunk_with(school, document, "휴학은 학기")
    with contextlib.closing(cluster.connect()) as holder:
        # The job stops between rewriting the postings and saving the vector.
        holder.execute("LOCK search_entry IN SHARE MODE")
        correct(school, chunk, f"{NEW_DEADLINE} Ask at the registry.")
        eventually(lambda: cluster.rows("SELECT FROM pg_locks WHERE NOT granted"))
        assert NEW_DEADLINE in school.ask(LEAVE)["text"]
        cluster.signal_workers(signal.SIGKILL, [Lane.INTERACTIVE])
    # Neither the dead worker's lease nor the later look at past answers is worth waiting for.
    cluster.rows("UPDATE jobs_job SET due_at = now() WHERE status <> 'done' RETURNING id")
    cluster.settle()

    assert cluster.rows(_INDEXING, chunk["id"]) == [("done", 2)]
    hits = school.search("registry")
    assert hits[0]["chunk_id"] == chunk["id"]
    packed = cluster.rows("SELECT length(occurrences) FROM search_posting WHERE term = 'registri'")
    assert packed == [(12,)]
    assert NEW_DEADLINE in school.ask(LEAVE)["text"]
    school.api.delete(f"/documents/{document['id']}").raise_for_status()
