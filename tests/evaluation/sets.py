"""A small library with questions about it, and ways to run them."""

import json
import secrets

from apps.answers.actions import change_settings
from apps.tenants.roles import Audience
from tests.review.queues import LEAVE, RULES, UNKNOWN
from tests.support.waiting import eventually

RIGHT = {"question": LEAVE, "evidence": "학기 시작 30일 전까지", "must_contain": [["30일"]]}
BY_REFERENCE = {
    "question": "복학은 언제까지 신청하나요?",
    "reference": "복학은 학기 시작 14일 전까지 신청해야 합니다. 복학생은 기숙사비를 면제받습니다.",
}
NO_ANSWER = {"question": UNKNOWN, "answerable": False}
MISSED = {
    "question": "주차 요금은 얼마인가요?",
    "evidence": "주차 요금",
    "must_contain": ["2천 원"],
}


def with_rules(school, audience=Audience.STUDENTS):
    with school.scope():
        change_settings(school.operator, audit_share=0)
    school.shelf = school.collection(audience)
    school.rules = school.upload(RULES, collection=school.shelf.id)
    return school


def jsonl(*cases):
    return "\n".join(json.dumps(case, ensure_ascii=False) for case in cases).encode()


def make_set(school, *cases):
    made = school.api.post("/question-sets", json={"name": secrets.token_hex(4)}).json()
    if cases:
        files = {"file": ("questions.jsonl", jsonl(*cases))}
        school.api.post(f"/question-sets/{made['id']}/imports", files=files).raise_for_status()
    return made


def start(school, made, **order):
    return school.api.post("/evaluations", json={"question_set_id": made["id"], **order})


def finished(school, run):
    def look():
        found = school.api.get(f"/evaluations/{run['id']}").json()
        return found["finished_at"] and found

    return eventually(look)


def evaluate(school, made, **order):
    return finished(school, start(school, made, **order).raise_for_status().json())


def results(school, run):
    return school.api.get(f"/evaluations/{run['id']}/results").json()["results"]


def questions(school, made, api=None):
    return (api or school.api).get(f"/question-sets/{made['id']}/questions").json()["results"]
