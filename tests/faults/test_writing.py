"""The workers are killed while an answer, an exam set and a report wait for the writing model.

One school's jobs go on. The other's were on their last try, as those that always crash come to be.
"""

import json
import signal
from collections import Counter

import pytest

from apps.jobs.lanes import Lane
from apps.jobs.running import MOST_TRIES
from tests.faults.writers import QUESTION, STALLS, Writers
from tests.reports import team
from tests.support.receiver import Receiver
from tests.support.waiting import eventually

ENDINGS = ["answer.finished", "exam.finished", "report.finished"]
_WRITING = "kind IN ('answers.answer', 'exams.write', 'reports.write')"
# What each job asks the model when nothing interrupts it.
CALLS = {
    "answers": Counter(["draft", "Grade"]),
    "exams": Counter(["Research", "passage", "Anchors", "WrittenQuestions"])
    + Counter(["Solutions", "Guesses", "Review"])
    + Counter(HandOff=5, SearchLibrary=2),
    "reports": Counter(["ResearchPlan", "THE", "VAR", "CRI", "GAP", "SYN", "MOD"])
    + Counter({"LIT": 2, "LIT again": 2, "WRT": 5}),
}


class Orders:
    """A school that holds everything for review, hears of it by webhook, and orders all three."""

    def __init__(self, cluster, school, receiver):
        self.cluster, self.school, self.receiver = cluster, school, receiver
        school.upload(team.RULES, "도서관 규정.md")
        cluster.settle()
        # Not through the API, which would have the model describe the library too.
        settings = "uses_writing_model = true, review_policy = 'hold_all'"
        cluster.rows(
            f"UPDATE tenants_organization SET {settings} WHERE id = %s RETURNING id", school.id
        )
        webhook = {"url": receiver.url, "events": [*ENDINGS, "review.opened"]}
        self.webhook = self._post("/webhooks", webhook)

    def _post(self, path, body):
        made = self.school.api.post(path, json=body).raise_for_status().json()
        return f"{path}/{made['id']}"

    def start(self):
        self._paths = [
            self._post("/answers", {"question": QUESTION}),
            self._post("/exams", {"instruction": "중합 지문"}),
            self._post("/reports", {"question": team.QUESTION, "mode": "quick"}),
        ]

    def results(self):
        return [self.school.api.get(path).json() for path in self._paths]

    def rows(self, columns, table, condition="true"):
        sql = f"SELECT {columns} FROM {table} WHERE organization_id = %s AND {condition}"
        return sorted(self.cluster.rows(sql, self.school.id))

    def heard(self):
        return sorted(json.loads(one.body)["type"] for one in self.receiver.received.queue)

    def charges(self):
        """Reservations too."""
        return self.rows("category, amount", "tenants_charge", "resource = 'tokens'")


@pytest.fixture(scope="module")
def killed(cluster, provider_server):
    writers, doomed = Writers(), Writers()
    with Receiver() as first, Receiver() as second:
        resumed = Orders(cluster, cluster.schools[-4], first)
        given_up = Orders(cluster, cluster.schools[-5], second)
        try:
            provider_server.respond(doomed.stall)
            given_up.start()
            eventually(lambda: len(doomed.stalled) == 3)
            provider_server.respond(writers)
            resumed.start()
            eventually(lambda: Counter(writers.stalled) == STALLS)
            last_try = f"UPDATE jobs_job SET tries = %s WHERE organization_id = %s AND {_WRITING}"
            cluster.rows(f"{last_try} RETURNING id", MOST_TRIES, given_up.school.id)
            cluster.signal_workers(signal.SIGKILL, [Lane.INTERACTIVE, Lane.BACKGROUND])
            writers.released.set()
            for orders in (resumed, given_up):
                cluster.end_waiting(orders.school)
            cluster.settle()
            yield resumed, given_up, writers
        finally:
            writers.released.set()
            doomed.released.set()
            provider_server.reset()
            for orders in (resumed, given_up):
                orders.school.api.delete(orders.webhook)


def test_each_job_ends_once_with_its_result(killed):
    resumed, *_ = killed
    assert resumed.rows("status, attempt", "jobs_job", _WRITING) == [("done", 2)] * 3
    answer, exam, report = resumed.results()
    assert (answer["status"], exam["run"]["status"], report["status"]) == ("held", "done", "held")
    assert resumed.rows("held->>'mode'", "answers_answer") == [("written",)]
    assert resumed.rows("number, jsonb_array_length(calls)", "answers_attempt") == [(1, 2)]
    assert resumed.rows("number, approval", "exams_revision") == [(1, "submitted")]
    assert resumed.rows("name", "reports_variant") == [("quick",)]
    assert report["text"].count("14일") == 1
    assert resumed.rows("kind", "review_item") == [("answer",), ("exam",), ("report",)]
    assert resumed.heard() == [*ENDINGS, *["review.opened"] * 3]


def test_no_reply_that_had_arrived_is_asked_for_again(killed):
    *_, writers = killed
    assert Counter(writers.answered) == sum(CALLS.values(), Counter())


def test_the_school_pays_once_for_each_reply_and_nothing_for_a_lost_one(killed):
    resumed, *_ = killed
    charges = resumed.charges()
    assert Counter(purpose for purpose, _ in charges) == {
        purpose: calls.total() for purpose, calls in CALLS.items()
    }
    for purpose, total in (
        ("exams", resumed.rows("tokens", "exams_examrun")),
        ("reports", resumed.rows("tokens_used", "reports_report")),
    ):
        assert total == [(sum(amount for paid_for, amount in charges if paid_for == purpose),)]


def test_a_job_killed_on_its_last_try_fails_clearly_and_once(killed):
    _, given_up, _ = killed
    assert given_up.rows("status", "jobs_job", _WRITING) == [("failed",)] * 3
    answer, exam, report = given_up.results()
    assert (answer["status"], exam["run"]["status"], report["status"]) == ("failed",) * 3
    assert exam["run"]["error"]["code"] == report["error"]["code"] == "internal"
    assert (given_up.heard(), given_up.rows("kind", "review_item")) == (ENDINGS, [])
    assert given_up.charges() == []
