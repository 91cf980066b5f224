from tests.review.queues import items
from tests.support.routes import SECRET, Route

_DECISION = {"action": "approve", "revision": 1}
ROUTES = [
    Route("review-queue"),
    Route("review-bulk"),
    Route("review-desk"),
    Route("review-item", data=_DECISION),
    Route("review-presence"),
    Route("review-draft"),
    Route("review-route"),
    Route("api-reviews"),
    Route("api-review-decisions"),
    Route("api-review"),
    Route("api-review-lease"),
    Route("api-review-edit", data={"revision": 1, "text": "고친 답변"}),
    Route("api-review-decision", data=_DECISION),
]


def plant(school):
    school.ask(f"{SECRET} 도서관은 몇 시에 닫나요?")
    return {"item_id": items(school, search=f"{SECRET} 도서관")[0]["id"]}
