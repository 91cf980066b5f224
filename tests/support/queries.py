"""Count the queries behind a page."""

from dataclasses import dataclass

from django.db import connection
from django.test.utils import CaptureQueriesContext


@dataclass(frozen=True)
class Load:
    status: int
    queries: list[str]
    length: int


def load(client, path, query=None):
    """The second visit, as the first may mark something as read or note that a key was used."""
    client.get(path, query)
    with CaptureQueriesContext(connection) as captured:
        reply = client.get(path, query)
        body = reply.getvalue()
    return Load(reply.status_code, [each["sql"] for each in captured], len(body))


def assert_fixed(few, many):
    assert (few.status, many.status) == (200, 200), (few.status, many.status)
    assert many.length > few.length, "The reply shows no more rows."
    assert len(many.queries) == len(few.queries), "\n".join(many.queries)
