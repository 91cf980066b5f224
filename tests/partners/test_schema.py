"""Schemathesis over every operation: no 500, and no reply that the schema does not describe."""

import contextlib
import os
import re

import schemathesis
from django.urls import NoReverseMatch, reverse
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.specs.openapi import checks

from apps.operations.deleting import close_organization
from tests.support.furnishing import DECLARED, furnish
from tests.support.receiver import Receiver

CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
EXAMPLES = int(os.environ.get("SCHEMA_EXAMPLES", 5))


def operations(schema):
    """Reads first and deletions last, so that most of them meet something real."""
    found = [result.ok() for result in schema.get_all_operations()]
    order = {"get": 0, "delete": 2}
    return sorted(found, key=lambda o: (order.get(o.method, 1), -len(o.path)))


def real_ids(operation, planted):
    names = re.findall(r"{(\w+)}", operation.path)
    for route in DECLARED.values():
        ids = {name: str(planted.get(route.ids.get(name, name))) for name in names}
        with contextlib.suppress(NoReverseMatch):
            if reverse(route.name, kwargs=ids) == operation.path.format(**ids):
                return ids
    return {}


def fuzz(operation, key, ids, receiver):
    statuses = set()

    @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]))
    @settings(
        max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    def send(case):
        case.path_parameters = (case.path_parameters or {}) | ids
        # A generated address must never be called: a webhook goes to our own receiver.
        if isinstance(case.body, dict) and "url" in case.body:
            case.body["url"] = receiver.url
        headers = {"Authorization": f"Bearer {key}"}
        reply = case.call_and_validate(headers=headers, checks=CHECKS, timeout=120)
        statuses.add(reply.status_code)

    send()
    return statuses


def test_every_operation_keeps_to_the_schema(school, monkeypatch, subtests):
    monkeypatch.setenv("no_proxy", "*")
    planted, key = furnish(school), school.key()
    schema = schemathesis.openapi.from_url(f"{school.site}/api/v1/schema")
    succeeded = []
    with Receiver() as receiver:
        for operation in operations(schema):
            with subtests.test(operation.label):
                statuses = fuzz(operation, key, real_ids(operation, planted), receiver)
                succeeded.append(min(statuses) < 300)
        with school.scope():
            close_organization(school.operator)
    assert sum(succeeded) > len(succeeded) / 2, "Too few operations got as far as a real reply."
