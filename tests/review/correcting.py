"""A small library, and the ways to correct it."""

RULES = """\
# 학칙
제40조(휴학) 휴학은 학기 시작 30일 전까지 신청하여야 한다. 다만, 질병 휴학은 학기 중에도 신청할 수 있다.

제41조(복학) 복학은 학기 시작 30일 전까지 신청하여야 한다.

제42조(증명서) ① 재학증명서의 발급 수수료는 1,000원으로 한다.
② 증명서는 학사지원과 창구에서만 발급한다.

제43조(제적) 다음 각 호의 학생은 제적한다.
1. 학사경고를 3회 받은 학생
2. 등록을 하지 아니한 학생
"""
GUIDE = "# 학사 안내\n## 휴학 신청\n휴학을 원하는 학생은 학기 시작 30일 전까지 신청해야 합니다.\n"
LEAVE = "휴학은 언제까지 신청하나요?"
FEE = "재학증명서 발급 수수료는 얼마인가요?"
NEW_DEADLINE = "휴학은 학기 시작 20일 전까지 신청해야 합니다."


def chunk_with(school, document, words):
    return next(chunk for chunk in school.chunks(document) if words in chunk["text"])


def correct(school, chunk, text, **fields):
    reply = school.api.put(f"/chunks/{chunk['id']}/feedback", json={"text": text, **fields})
    return reply.raise_for_status().json()


def new_edition(school, document, text):
    files = {"file": ("규정.md", text.encode())}
    school.api.post(f"/documents/{document['id']}/versions", files=files).raise_for_status()
    school.settle()


def write(school, question, text, audience="students", **fields):
    body = {"question": question, "text": text, "audience": audience, **fields}
    return school.api.post("/verified-answers", json=body)
