"""Bring a v4.1 map up to v5.0."""

from collections import Counter
from typing import Any

from apps.exams.maps.relations import SCHEMA_ID, canonical


def upgraded(concept_map: dict[str, Any]) -> dict[str, Any]:
    """Idempotent. What is malformed is left as it is, for validation to report.

    A v4.1 node becomes core when it joins two or more edges that all have their sentence, so the
    upgrade never makes a map break the rule that edges between core nodes need one.
    """
    nodes, edges = concept_map.get("nodes"), concept_map.get("edges")
    if not isinstance(nodes, list) or not isinstance(edges, list):
        return concept_map
    result = {"$schema": SCHEMA_ID} | concept_map | {"edges": [_renamed(edge) for edge in edges]}
    if "$schema" not in concept_map:
        core = _core_ids([edge for edge in edges if isinstance(edge, dict)])
        result["nodes"] = [
            {"tier": "core" if str(node.get("id")) in core else "support"} | node
            if isinstance(node, dict)
            else node
            for node in nodes
        ]
    return result


def _renamed(edge: Any) -> Any:
    if isinstance(edge, dict) and isinstance(edge.get("label"), str):
        return edge | {"label": canonical(edge["label"])}
    return edge


def _core_ids(edges: list[dict[str, Any]]) -> set[str]:
    degrees: Counter[str] = Counter()
    unsupported = set()
    for edge in edges:
        ends = [str(edge.get("source_id")), str(edge.get("target_id"))]
        degrees.update(ends)
        metadata = edge.get("metadata")
        if not (isinstance(metadata, dict) and metadata.get("supporting_sentence")):
            unsupported.update(ends)
    return {node for node, degree in degrees.items() if degree > 1} - unsupported
