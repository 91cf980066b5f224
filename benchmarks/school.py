"""A school in a running instance, driven through its API."""

import time
from typing import Any

import httpx

from benchmarks.instance import Instance

Json = dict[str, Any]


class School:
    def __init__(self, instance: Instance) -> None:
        from apps.answers.actions import change_settings
        from apps.tenants.actors import Actor
        from apps.tenants.keys import create_key
        from apps.tenants.organizations import create_organization
        from apps.tenants.roles import EVERY_SCOPE, Audience
        from apps.tenants.scope import tenant_scope

        self.organization = create_organization("benchmark")
        self.operator = Actor.operator(self.organization)
        with tenant_scope(self.organization.id):
            change_settings(self.operator, audit_share=0)
            key = create_key(self.operator, "benchmark", [EVERY_SCOPE], Audience.STAFF)[1]
        self._api = httpx.Client(
            base_url=f"{instance.address}/api/v1",
            headers={"Authorization": f"Bearer {key}", "Connection": "close"},
            timeout=300,
            trust_env=False,
        )

    def call(self, method: str, path: str, **body: Any) -> Json:
        reply = self._api.request(method, path, json=body or None, headers={"Prefer": "wait=120"})
        return dict(reply.raise_for_status().json())

    def upload(self, name: str, content: bytes) -> str:
        reply = self._api.post("/documents", files={"file": (name, content)})
        return str(reply.raise_for_status().json()["id"])

    def status(self, document_id: str) -> str:
        return str(self.call("GET", f"/documents/{document_id}")["status"])

    def wait_for(self, document_id: str, *statuses: str) -> None:
        while (status := self.status(document_id)) not in statuses:
            if status == "failed":
                raise RuntimeError(f"Document {document_id} could not be read")
            time.sleep(0.2)

    def ask(self, question: str) -> Json:
        return self.call("POST", "/answers", question=question)
