"""Model-labelled questions about the demo library."""

from pathlib import Path

from apps.evaluation import sets
from apps.jobs.running import Run
from apps.tenants.actors import Actor
from apps.tenants.models import Organization

NAME = "예시 질문"
QUESTIONS = Path(__file__).with_name("demo_questions.jsonl")


def add_demo_set(run: Run) -> None:
    actor = Actor.operator(Organization.objects.get(id=run.subject_id))
    with run.finishing():
        sets.load_set(actor, NAME, QUESTIONS)
