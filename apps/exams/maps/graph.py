"""A concept map that fits the schema, in a form that the checks can walk."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from apps.exams.maps.relations import canonical
from apps.language.text import normalize


@dataclass(frozen=True)
class Node:
    id: str
    label: str
    is_core: bool


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    label: str
    sentence: str

    def __str__(self) -> str:
        return f"{self.source} -{self.label}→ {self.target}"


@dataclass(frozen=True)
class Graph:
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> "Graph":
        nodes = (
            Node(normalize(node["id"]), normalize(node["label"]), node["tier"] == "core")
            for node in data["nodes"]
        )
        edges = (
            Edge(
                normalize(edge["source_id"]),
                normalize(edge["target_id"]),
                canonical(edge["label"]),
                normalize(edge.get("metadata", {}).get("supporting_sentence") or "").strip(),
            )
            for edge in data["edges"]
        )
        return cls(tuple(nodes), tuple(edges))

    def between(self, one: str, other: str) -> list[Edge]:
        return [edge for edge in self.edges if {edge.source, edge.target} == {one, other}]
