"""A school of the running instance, loaded and asked as a partner would."""

import time
from collections.abc import Sequence
from pathlib import Path

import httpx

from apps.documents.collections import create_collection
from apps.documents.models import Version
from apps.search.query import Filters, understand
from apps.search.retrieval import candidates
from apps.tenants import knowledge
from apps.tenants.actors import Actor
from apps.tenants.keys import create_key
from apps.tenants.organizations import create_organization
from apps.tenants.roles import EVERY_SCOPE, Audience
from apps.tenants.scope import tenant_scope
from benchmarks.speed.cases import Reply

_CANDIDATES = 30


class School:
    def __init__(self, address: str) -> None:
        self.organization = create_organization("speed")
        self.actor = Actor.operator(self.organization)
        with tenant_scope(self.organization.id):
            key = create_key(self.actor, "speed", [EVERY_SCOPE])[1]
            self.collection = create_collection(self.actor, "rules", Audience.STUDENTS)
        headers = {"Authorization": f"Bearer {key}"}
        self.api = httpx.Client(
            base_url=f"{address}/api/v1", headers=headers, timeout=180, trust_env=False
        )

    def upload(self, paths: Sequence[Path]) -> None:
        for path in paths:
            file = {"file": (path.name, path.read_bytes())}
            place = {"collection": str(self.collection.id)}
            self.api.post("/documents", files=file, data=place).raise_for_status()

    def is_reading(self) -> bool:
        with tenant_scope(self.organization.id):
            return Version.objects.exclude(status__in=["ready", "failed"]).exists()

    def settle(self) -> None:
        while self.is_reading():
            time.sleep(0.5)

    def ask(self, question: str, *, afresh: bool = True) -> Reply:
        if afresh:
            with tenant_scope(self.organization.id):
                knowledge.bump()
        start = time.monotonic()
        reply = self.api.post(
            "/answers", json={"question": question}, headers={"Prefer": "wait=120"}
        )
        seconds, answer = time.monotonic() - start, reply.raise_for_status().json()
        cited = answer["citations"] if answer["status"] == "answered" else []
        return Reply(seconds, answer["text"], [citation["quote"] for citation in cited])

    def retrieve(self, question: str) -> Reply:
        """All of search but the reranker: analysis, the query's vector, BM25, the scan, fusion."""
        with tenant_scope(self.organization.id):
            start = time.monotonic()
            hits = candidates(self.actor, understand(question), _CANDIDATES, Filters()).hits
            return Reply(time.monotonic() - start, "", [str(hit.chunk.id) for hit in hits])
