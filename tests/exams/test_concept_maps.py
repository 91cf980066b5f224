import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from apps.exams.maps.relations import LABELS, SCHEMA_ID
from apps.exams.maps.upgrading import upgraded
from apps.exams.maps.validation import map_findings
from tests.exams.sample import PASSAGE, concept_map, edge


def blocking(data, passage=PASSAGE):
    return {finding.code for finding in map_findings(data, passage) if finding.blocks}


def star(data, leaves):
    for number in range(leaves):
        data["nodes"].append(
            {"id": f"x{number}", "label": f"잎{number}", "type": "", "tier": "support"}
        )
        data["edges"].append(edge("s", "has_part", f"x{number}", ""))


def old_map():
    data = concept_map()
    del data["$schema"]
    for node in data["nodes"]:
        del node["tier"]
    data["edges"][0] = edge("a", "belongs_to", "p", "")
    data["edges"][1]["label"] = "conditioned_by"
    return data


DEFECTS = [
    ("old_version", lambda m: m.pop("$schema")),
    ("schema", lambda m: m.update({"$schema": "https://kice-graph.org/schema/v4.1"})),
    ("schema", lambda m: m["nodes"][0].pop("tier")),
    ("schema", lambda m: m["nodes"][0].update(discourse_role="hero")),
    ("schema", lambda m: m["edges"][0].update(type="Friendship")),
    ("label_type", lambda m: m["edges"][0].update(label="causes")),
    ("too_large", lambda m: star(m, 300)),
    ("duplicate_id", lambda m: m["nodes"].append(m["nodes"][-1] | {"label": "딴것"})),
    ("duplicate_label", lambda m: m["nodes"][-1].update(label="첨가중합")),
    ("unknown_node", lambda m: m["edges"].append(edge("p", "causes", "nobody"))),
    ("self_loop", lambda m: m["edges"].append(edge("p", "causes", "p"))),
    ("sentence_missing", lambda m: m["edges"][0].pop("metadata")),
    ("sentence_missing", lambda m: m["edges"].append(edge("p", "causes", "s", " "))),
    (
        "sentence_not_in_passage",
        lambda m: m["edges"].append(edge("p", "causes", "s", "중합은  작은")),
    ),
    ("degree", lambda m: star(m, 7)),
    ("hierarchy_cycle", lambda m: m["edges"].append(edge("a", "is_parent_of", "p"))),
    ("hierarchy_implicit", lambda m: m["edges"].pop(0)),
]


@pytest.mark.parametrize(("code", "plant"), DEFECTS)
def test_each_defect_is_caught_and_nothing_else(code, plant):
    data = concept_map()
    plant(data)
    assert blocking(data) == {code}


def test_seven_edges_and_bare_edges_to_support_nodes_are_allowed():
    data = concept_map()
    star(data, 6)
    assert map_findings(data, unicodedata.normalize("NFD", PASSAGE)) == []


def test_every_label_and_both_aliases_are_accepted():
    pairs = [(kind, label) for kind, labels in LABELS.items() for label in labels]
    assert (len(LABELS), len(pairs)) == (20, 41)
    for kind, label in [*pairs, ("Evaluation", "stance_on"), ("Conditionality", "conditioned_by")]:
        data = concept_map()
        data["edges"][3] |= {"type": kind, "label": label}
        assert blocking(data) == set(), label


def test_an_upgraded_map_is_valid_and_upgrading_again_changes_nothing():
    new = upgraded(old_map())
    assert (new["$schema"], new["edges"][1]["label"]) == (SCHEMA_ID, "depends_on")
    assert {node["id"] for node in new["nodes"] if node["tier"] == "core"} == {"r", "c"}
    assert blocking(new) == set()
    assert upgraded(new) == new
    assert upgraded(concept_map()) == concept_map()


_KEYS = st.sampled_from(["nodes", "edges", "id", "label", "source_id", "metadata", "type", "tier"])
_JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner),
    max_leaves=8,
)


@given(st.lists(_JSON, max_size=3), st.lists(_JSON, max_size=3))
def test_nonsense_is_invalid_and_its_upgrade_is_idempotent(nodes, edges):
    once = upgraded({"nodes": nodes, "edges": edges})
    assert upgraded(once) == once
    assert "schema" in blocking(once)


def test_the_api_validates_upgrades_and_publishes_the_schema(school):
    def validate(data, passage=PASSAGE):
        return school.api.post("/concept-maps/validations", json={"map": data, "passage": passage})

    assert validate(concept_map()).json() == {"valid": True, "problems": [], "warnings": []}
    verdict = validate(concept_map(), PASSAGE.replace("높아진다", "커진다")).json()
    assert (verdict["valid"], verdict["problems"][0]["code"]) == (False, "sentence_not_in_passage")
    assert "높아진다" in verdict["problems"][0]["message"]
    assert validate("a map").status_code == validate({"graph_id": "\0"}).status_code == 400
    new = school.api.post("/concept-maps/upgrades", json={"map": old_map()}).json()["map"]
    published = school.api.get("/concept-maps/schema").json()
    Draft202012Validator.check_schema(published)
    assert [Draft202012Validator(published).is_valid(m) for m in (old_map(), new)] == [False, True]
