"""A small rule book, and scripted agents that read it from the prompt as a model would."""

import re

from tests.support.waiting import eventually

SENTENCES = {
    "대출 권수": "학부생은 도서를 한 번에 5권까지 대출할 수 있다.",
    "대출 기간": "도서의 대출 기간은 14일로 한다.",
    "대출 연장": "예약자가 없는 도서는 대출을 7일 연장할 수 있다.",
    "연체료": "도서 반납을 연체한 학생은 하루에 100원의 연체료를 내야 한다.",
    "연체 정지": "연체가 30일을 넘으면 관장은 대출을 정지한다.",
    "연체 독촉": "사서는 연체한 학생에게 문자로 반납을 독촉하여야 한다.",
}
RULES = "# 도서관 규정\n\n" + "\n\n".join(
    f"제{number}조({topic}) {text}" for number, (topic, text) in enumerate(SENTENCES.items(), 1)
)
QUESTION = "도서 대출과 연체는 어떻게 관리하는가?"
REWORDED = {SENTENCES["대출 기간"]: "도서는 14일 동안 대출할 수 있다."}
GAPS = [
    "전자책은 논의가 더 필요하다.",
    "방학의 영향은 살펴볼 만하다.",
    "만족도는 앞으로의 과제이다.",
]
WAIT = {"Prefer": "wait=120"}


def claim(text, sources=(), kind="FACTUAL", **fields):
    return {
        "text": text,
        "claim_type": kind,
        "sources": list(sources),
        "grounds": [],
        "confidence": 99,
        "effect_size": None,
        "uncertainty": "",
        "relation": None,
        "paragraph": 1,
    } | fields


def part(request, name):
    return re.search(rf"\[{name} START\]\n(.*?)\n\[{name} END\]", request.user, re.S)[1]


def role_of(request):
    return request.user[6:9] if request.schema == "StatedClaims" else "plan"


def passages(request):
    """The number of the passage that holds each rule, of those that the agent was given."""
    given = re.split(r"^<\d+> ", part(request, "CONTEXT"), flags=re.M)
    return {text: n for n, one in enumerate(given) for text in SENTENCES.values() if text in one}


def sound(request):
    """The claims of an agent that does its job well."""
    role, numbers = role_of(request), passages(request)

    def rule(topic, **fields):
        return claim(SENTENCES[topic], [numbers[SENTENCES[topic]]], **fields)

    if role == "WRT":
        notes = re.findall(r"^\S+ \((\w+)\): (.*?)(?: <- (.*))?$", part(request, "NOTES"), re.M)
        return [
            claim(REWORDED.get(text, f"“{text}”"), [numbers[text]], kind)
            if text in numbers
            else claim(text, kind=kind, grounds=grounds.split(", "))
            for kind, text, grounds in notes
        ]
    if role == "SYN":
        ground = re.search(r"(LIT-\d+) \S+ 연체가 30일", part(request, "NOTES"))[1]
        return [
            claim(
                "대출 정지는 긴 연체에 대한 관장의 대응이다.", [], "INTERPRETIVE", grounds=[ground]
            )
        ]
    return {
        "LIT": lambda: [claim(text, [number]) for text, number in numbers.items()],
        "THE": lambda: [rule("대출 권수", kind="THEORETICAL")],
        "VAR": lambda: [rule("대출 연장"), rule("연체료", kind="METHODOLOGICAL")],
        "CRI": lambda: [rule("연체 독촉"), rule("대출 연장")],
        "GAP": lambda: [claim(text, kind="SPECULATIVE", confidence=70) for text in GAPS],
        "MOD": lambda: [rule("연체 정지", relation={"source": "연체", "target": "대출"})],
    }[role]()


def team(**changes):
    """A reply function for the provider. `changes` gives some roles other functions than `sound`."""

    def reply(request):
        if role_of(request) == "plan":
            areas = [{"title": title, "queries": [f"도서 {title}"]} for title in ("대출", "연체")]
            return {"areas": areas, "method": "문헌 분석"}
        claims = changes.get(role_of(request), sound)(request)
        return {"claims": claims} if isinstance(claims, list) else claims

    return reply


def one_gap(request):
    """Fails gate 3 until a reviewer asks for more."""
    claims = sound(request)
    return claims if "공백을 더" in part(request, "INSTRUCTION") else claims[:1]


def with_library(school):
    school.upload(RULES, "도서관 규정.md")
    return school.change(uses_writing_model=True)


def ended(school, report_id, kind="reports"):
    def found():
        report = school.api.get(f"/{kind}/{report_id}").json()
        return report["status"] not in ("queued", "running") and report

    return eventually(found)


def write(school, mode, **fields):
    order = {"question": QUESTION, "mode": mode, **fields}
    return ended(school, school.api.post("/reports", json=order, headers=WAIT).json()["id"])


def audit(school, text, **fields):
    reply = school.api.post("/audits", json={"text": text, **fields}, headers=WAIT)
    return ended(school, reply.raise_for_status().json()["id"], "audits")
