from tests.support.routes import SECRET, Route

_ENTRY = {"everyday": "중도", "official": ["중앙도서관"]}

ROUTES = [
    Route("search", students=("get",), data={"q": "정답지 금고"}),
    Route("glossary", data={"q": "금고"}),
    Route("glossary-entry", data=_ENTRY),
    Route("glossary-delete"),
    Route("amendments"),
    Route("amendment-decide", data={"status": "dismissed"}),
    Route("api-amendments"),
    Route("api-amendment", data={"status": "dismissed"}),
    Route("api-search", students=("post",), data={"query": "정답지 금고"}),
    Route("api-glossary", data=_ENTRY),
    Route("api-glossary-built-in"),
    Route("api-glossary-entry", data=_ENTRY),
]


def plant(school):
    entry = school.api.post("/glossary", json={"everyday": "비밀함", "official": [SECRET]})
    school.upload(f"# 열쇠 맡김 안내\n\n- 맡김 비용: 9,000원 ({SECRET})", "열쇠.md")
    school.upload(
        "# 변경 안내\n\n열쇠 맡김 비용이 9,000원에서 7,000원으로 바뀝니다.", "열쇠 변경.md"
    )
    (amendment,) = school.api.get("/amendments").json()["results"]
    return {"term_id": entry.json()["id"], "amendment_id": amendment["id"]}
