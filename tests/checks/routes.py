from apps.checks.actions import request_verification
from tests.support.routes import SECRET, Route

_TEXT = {"text": "정답지는 금고에 보관합니다."}
ROUTES = [
    Route("check", data=_TEXT),
    Route("verification"),
    Route("delete-verification"),
    Route("api-verifications", data=_TEXT),
    Route("api-verification", ids={"verification_id": "key_verification_id"}),
    Route("api-verification-events", ids={"verification_id": "key_verification_id"}),
]


def plant(school):
    body = {"text": f"{SECRET}입니다.", "sources": [{"text": f"{SECRET}이다."}]}
    with school.scope():
        own = request_verification(school.owner.actor, **body)
    by_key = school.api.post("/verifications", json=body).json()
    return {"verification_id": own.id, "key_verification_id": by_key["id"]}
