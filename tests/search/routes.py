from tests.support.routes import SECRET, Route

_ENTRY = {"everyday": "중도", "official": ["중앙도서관"]}

ROUTES = [
    Route("search", students=("get",), data={"q": "정답지 금고"}),
    Route("glossary", data={"q": "금고"}),
    Route("glossary-entry", data=_ENTRY),
    Route("glossary-delete"),
    Route("api-search", students=("post",), data={"query": "정답지 금고"}),
    Route("api-glossary", data=_ENTRY),
    Route("api-glossary-built-in"),
    Route("api-glossary-entry", data=_ENTRY),
]


def plant(school):
    entry = school.api.post("/glossary", json={"everyday": "비밀함", "official": [SECRET]})
    return {"term_id": entry.json()["id"]}
