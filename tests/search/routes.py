from tests.support.routes import Route

ROUTES = [
    Route("search", students=("get",), data={"q": "정답지 금고"}),
    Route("api-search", students=("post",), data={"query": "정답지 금고"}),
]
