"""The kinds of work that every fault interrupts.

Each names a table that its job writes part-way through. The test locks that table, so a fault
strikes at a known point inside a transaction. To add a kind, write a class and list it in KINDS.
"""

import itertools

from tests.exams import sample

_numbers = itertools.count(11)


class Work:
    table: str

    def __init__(self, cluster, school):
        self.cluster, self.school, self.days = cluster, school, next(_numbers)
        self.text = (
            f"# 도서관 규정 {self.days}\n\n제1조(대출) 도서의 대출 기간은 {self.days}일로 한다.\n\n"
            "제2조(개관) 도서관은 오전 9시에 연다.\n"
        )

    def prepare(self):
        """Before any table is locked."""

    def start(self):
        raise NotImplementedError

    def check(self):
        """It ended well, and once."""
        raise NotImplementedError

    def events(self, stream_id):
        """The kind and status of each event. Their numbers must have no gap."""
        sql = "SELECT number, kind, data->>'status' FROM jobs_event WHERE stream_id = %s ORDER BY 1"
        found = self.cluster.rows(sql, stream_id)
        assert [number for number, *_ in found] == list(range(1, len(found) + 1))
        return [(kind, status) for _, kind, status in found]

    def check_document(self, document):
        assert self.school.api.get(f"/documents/{document['id']}").json()["status"] == "ready"
        rule = f"{self.days}일로 한다"
        assert sum(rule in chunk["text"] for chunk in self.school.chunks(document)) == 1
        hits = self.school.search(f"대출 기간 {self.days}일", limit=50)
        assert sum(rule in hit["text"] for hit in hits) == 1


class Upload(Work):
    table = "documents_chunk"

    def send(self):
        return self.school.api.post(
            "/documents", files={"file": (f"{self.days}.md", self.text.encode())}
        )

    def start(self):
        self.document = self.send().raise_for_status().json()

    def check(self):
        self.check_document(self.document)
        assert self.events(self.document["id"]).count(("progress", "ready")) == 1


class Answer(Work):
    table = "answers_citation"

    def prepare(self):
        self.document = self.school.upload(self.text, f"{self.days}.md")

    def start(self):
        reply = self.school.api.post(
            "/answers", json={"question": "도서의 대출 기간은 며칠인가요?"}
        )
        self.id = reply.raise_for_status().json()["id"]

    def check(self):
        answer = self.school.api.get(f"/answers/{self.id}").json()
        quotes = [citation["quote"] for citation in answer["citations"]]
        assert answer["status"] == "answered" and f"{self.days}일" in answer["text"]
        assert len(quotes) == len(set(quotes)) > 0
        assert self.events(self.id).count(("finished", "answered")) == 1
        self.school.api.delete(f"/documents/{self.document['id']}").raise_for_status()


class Reindex(Work):
    table = "search_posting"

    def prepare(self):
        self.document = self.school.upload(self.text, f"{self.days}.md")

    def start(self):
        self.command = self.cluster.start_django("reindex", self.school.slug)

    def check(self):
        self.command.communicate()
        self.check_document(self.document)
        self.school.api.delete(f"/documents/{self.document['id']}").raise_for_status()


class Exam(Work):
    table = "exams_revision"

    def start(self):
        reply = self.school.api.post("/exams/written", json=sample.content())
        self.id = reply.raise_for_status().json()["id"]

    def check(self):
        runs = "SELECT id, status FROM exams_examrun WHERE exam_set_id = %s"
        ((run_id, status),) = self.cluster.rows(runs, self.id)
        assert status == "done" and self.events(run_id).count(("validation", None)) == 1
        judged = "SELECT judgement IS NOT NULL FROM exams_revision WHERE exam_set_id = %s"
        assert self.cluster.rows(judged, self.id) == [(True,)]


class Report(Work):
    table = "reports_reportsource"

    def prepare(self):
        self.document = self.school.upload(self.text, f"{self.days}.md")

    def start(self):
        order = {"question": "도서 대출", "mode": "brief", "outline": ["도서의 대출 기간"]}
        self.id = self.school.api.post("/reports", json=order).raise_for_status().json()["id"]

    def check(self):
        report = self.school.api.get(f"/reports/{self.id}").json()
        assert report["status"] in ("passed", "rejected") and f"{self.days}일" in report["text"]
        assert self.events(self.id).count(("finished", report["status"])) == 1
        self.school.api.delete(f"/documents/{self.document['id']}").raise_for_status()


KINDS = [Upload, Answer, Reindex, Exam, Report]
