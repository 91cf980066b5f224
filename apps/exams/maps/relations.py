"""The edge types of schema v5.0 and their labels."""

SCHEMA_ID = "https://kice-graph.org/schema/v5.0"
TIERS = ("core", "support")
DISCOURSE_ROLES = ("claim", "data", "warrant", "rebuttal", "backing")
LABELS = {
    "Hierarchy": ("is_parent_of", "is_child_of"),
    "Classification": ("belongs_to",),
    "Definition": ("defines",),
    "Composition": ("has_part",),
    "Property": ("has_attribute",),
    "Comparison": ("is_similar_to", "differs_from"),
    "QuantComparison": (
        "is_greater_than",
        "is_less_than",
        "is_equal_to",
        "delta_is_positive",
        "delta_is_negative",
    ),
    "Causality": ("causes", "influences"),
    "CounterCausality": ("mitigates", "exacerbates"),
    "Conditionality": ("requires", "depends_on"),
    "Exception": ("has_exception", "has_scope_limit"),
    "Temporal": ("occurs_at", "before", "after"),
    "Spatial": ("is_located_at",),
    "Purpose": ("has_purpose", "functions_as", "uses_means"),
    "Example": ("is_example_of",),
    "Reference": ("refers_to", "is_source_of"),
    "Evaluation": ("views_as", "has_stance"),
    "Argumentation": ("supports", "contradicts", "rebuttal_of", "argument_unit"),
    "Methodology": ("uses_framework", "is_derived_from"),
    "Modality": ("is_hypothetical", "has_probability"),
}
ALIASES = {"stance_on": "has_stance", "conditioned_by": "depends_on"}
TYPE_OF = {label: kind for kind, labels in LABELS.items() for label in labels}


def canonical(label: str) -> str:
    return ALIASES.get(label, label)
