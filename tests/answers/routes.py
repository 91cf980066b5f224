from apps.answers.actions import ask
from tests.support.routes import SECRET, Route

_QUESTION = {"question": "정답지는 어느 금고에 보관하나요?"}
ROUTES = [
    Route("ask", students=("get", "post"), data=_QUESTION),
    Route("history", students=("get",)),
    Route("sensitive-questions"),
    Route("answer"),
    Route("api-answers", students=("get", "post"), data=_QUESTION),
    Route("api-answer", ids={"answer_id": "key_answer_id"}),
]


def plant(school):
    with school.scope():
        answer = ask(school.owner.actor, f"{SECRET} 때문에 죽고 싶어요")
    return {"answer_id": answer.id, "key_answer_id": school.ask(f"{SECRET}이 뭔가요?")["id"]}
