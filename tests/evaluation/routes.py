from apps.evaluation import runs, sets
from apps.evaluation.labels import Labelled
from tests.support.routes import SECRET, Route

_NAME, _QUESTION = {"name": "묶음"}, {"question": "휴학은 언제까지 신청하나요?"}
ROUTES = [
    Route("quality"),
    Route("question-sets", data=_NAME),
    Route("question-set"),
    Route("start-evaluation", data={"audience": "staff"}),
    Route("import-questions"),
    Route("grow-question-set"),
    Route("rename-question-set", data=_NAME),
    Route("export-question-set"),
    Route("delete-question-set"),
    Route("add-set-question", data=_QUESTION),
    Route("set-question", data=_QUESTION),
    Route("delete-set-question"),
    Route("evaluation"),
    Route("cancel-evaluation"),
    Route("delete-evaluation"),
    Route("api-quality"),
    Route("api-question-sets", data=_NAME),
    Route("api-question-set", data=_NAME),
    Route("api-set-questions", data=_QUESTION),
    Route("api-question-imports"),
    Route("api-question-set-growth"),
    Route("api-question-set-export"),
    Route("api-set-question", data=_QUESTION),
    Route("api-evaluations"),
    Route("api-evaluation"),
    Route("api-evaluation-cancel"),
    Route("api-evaluation-results"),
    Route("api-evaluation-comparison"),
    Route("api-evaluation-events"),
]


def plant(school):
    with school.scope():
        made = sets.save_set(school.operator, SECRET)
        question = sets.add_question(school.operator, made.id, Labelled(f"{SECRET}은 무엇인가요?"))
        evaluation = runs.start(school.operator, made.id, ["context_recall"])
    return {
        "question_set_id": made.id,
        "set_question_id": question.id,
        "evaluation_id": evaluation.id,
    }
