"""Ways into the review queue, and through it."""

from apps.review.models import Item

RULES = """\
# 학칙
제40조(휴학) 휴학은 학기 시작 30일 전까지 신청하여야 한다.

제41조(복학) 복학은 학기 시작 14일 전까지 신청하여야 한다.
"""
LEAVE = "휴학은 언제까지 신청하나요?"
UNKNOWN = "도서관은 몇 시에 닫나요?"


def items(school, **filters):
    school.settle()
    return school.api.get("/reviews", params=filters).raise_for_status().json()["results"]


def complain(school, question=LEAVE, comment="날짜가 틀렸어요", api=None):
    api = api or school.student_api
    answer = school.ask(question, api)
    rating = {"helpful": False, "comment": comment}
    return api.put(f"/answers/{answer['id']}/rating", json=rating).raise_for_status().json()


def decide(school, item, action="approve", api=None, **fields):
    body = {"action": action, "revision": item["revision"], **fields}
    return (api or school.api).post(f"/reviews/{item['id']}/decision", json=body)


def edit(school, item, text):
    body = {"text": text, "revision": item["revision"]}
    return school.api.post(f"/reviews/{item['id']}/revisions", json=body).raise_for_status().json()


def error(reply):
    return reply.json()["error"]["code"]


def stored(school, item):
    with school.scope():
        return Item.objects.get(id=item["id"])
