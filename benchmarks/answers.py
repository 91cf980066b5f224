"""Quoted answers to our own model-labelled questions, on the statutes and on a university's 학칙.

Half of each set was read while tuning. No weight or threshold was fitted on the other half.
"""

from pathlib import Path
from statistics import fmean

from benchmarks.instance import DATA, running_instance
from benchmarks.school import Json, School
from benchmarks.scoring import is_evidence, summary
from benchmarks.statute_library import cases, statutes

_QUESTIONS = Path(__file__).resolve().with_name("questions")


def _is_found(school: School, case: Json, document: str) -> bool:
    hits = school.call("POST", "/search", query=case["question"], limit=5)["results"]
    own = [hit for hit in hits if hit["document_id"] == document]
    return any(is_evidence(case, " ".join(hit["heading_path"]), hit["text"]) for hit in own)


def measure(school: School, name: str, files: list[Path]) -> None:
    documents = school.load(files)
    for half in ("tuning", "held_out"):
        asked = [case for case in cases(_QUESTIONS / f"{name}.jsonl") if case["half"] == half]
        figures = summary(asked, [school.ask(case["question"]) for case in asked])
        answerable = [case for case in asked if case["answerable"]]
        recall = fmean(_is_found(school, case, documents[case["source"]]) for case in answerable)
        sizes = f"{len(answerable)} + {len(asked) - len(answerable)}"
        print(f"{name}, {half} ({sizes}): recall_5 {recall:.3f}, {figures}", flush=True)


if __name__ == "__main__":
    with running_instance() as instance:
        measure(School(instance), "statutes", statutes())
        measure(School(instance), "rule_book", [DATA / "files" / "pdf" / "soongsil-hakchik.pdf"])
