from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.search.query import Filters, understand
from apps.search.retrieval import candidates
from apps.tenants.actors import Actor


def test_every_vector_is_read_only_when_keywords_leave_room(school):
    loans = [f"제{n}조(대출) 도서의 대출 기간은 {n}일로 한다." for n in range(1, 4)]
    school.upload("\n\n".join([*loans, "제9조(식당) 학생 식당은 정오에 연다."]))

    def found(question):
        with school.scope(), CaptureQueriesContext(connection) as queries:
            actor = Actor.operator(school.organization)
            [hit] = candidates(actor, understand(question), 1, Filters()).hits
        return hit.chunk.text, sum("<#>" in query["sql"] for query in queries)

    text, reads = found("도서 대출 기간")
    assert "대출" in text and reads == 1
    text, reads = found("canteen restaurant lunchtime")
    assert "식당" in text and reads == 2
