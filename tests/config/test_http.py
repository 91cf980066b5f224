import http.client

import pytest
from django.conf import settings
from django.core.management import call_command


def test_the_schema_is_valid_and_has_the_fixed_routes(school, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema")
    paths = school.api.get("/schema").json()["paths"]
    assert {"/api/v1/documents", "/api/v1/search", "/api/v1/answers/{answer_id}"} <= paths.keys()


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/nothing", 404),
        ("/documents/1", 404),
        ("/documents?cursor=x", 404),
        ("/documents?a=%00", 400),
    ],
)
def test_every_api_error_has_one_shape(school, path, status):
    reply = school.api.get(path)
    assert (reply.status_code, set(reply.json()["error"])) == (status, {"code", "message"})


def test_a_body_past_the_limit_is_refused_before_it_is_sent(school):
    connection = http.client.HTTPConnection(school.site.removeprefix("http://"), timeout=60)
    headers = {"Content-Length": str(2 * settings.MAX_UPLOAD_BYTES), **school.api.headers}
    connection.request("POST", "/api/v1/documents", headers=headers)
    assert connection.getresponse().status == 413


def test_pages_are_korean_until_english_is_chosen_and_have_a_strict_policy(school):
    client, page = school.student.client, school.url("ask")
    reply = client.get(page, headers={"Accept-Language": "en"})
    assert "무엇이 궁금한가요?" in reply.text
    assert "default-src 'self';" in reply.headers["Content-Security-Policy"]
    client.post("/language", {"language": "en"})
    assert "What would you like to know?" in client.get(page).text
