"""A small sound set, written for these tests, and agents that would make it."""

import copy
import io

from PIL import Image

from apps.exams.maps.relations import SCHEMA_ID, TYPE_OF
from tests.support.provider import Say

S = [
    "중합은 작은 분자인 단량체가 이어져 고분자가 되는 반응이다.",
    "첨가 중합은 중합의 한 종류로, 단량체의 이중 결합이 열리면서 진행된다.",
    "첨가 중합이 시작되려면 라디칼이 있어야 한다.",
    "그런데 산소가 많은 환경에서는 라디칼이 남아 있지 못한다.",
    "사슬이 길어질수록 고분자의 강도는 높아진다.",
]
PASSAGE = f"{S[0]} {S[1]}\n{S[2]} {S[3]} {S[4]}"
NODES = {"p": "중합", "a": "첨가 중합", "r": "라디칼", "o": "산소", "c": "사슬 길이", "s": "강도"}
EDGES = [
    ("a", "is_child_of", "p", 2),
    ("a", "requires", "r", 3),
    ("o", "contradicts", "r", 4),
    ("c", "influences", "s", 5),
    ("p", "causes", "c", 1),
]
FACTUAL = [
    ("중합은 단량체가 이어져 고분자가 되는 반응이다.", "pc", 1),
    ("첨가 중합은 단량체의 이중 결합이 열리면서 진행된다.", "ap", 2),
    ("첨가 중합이 시작되려면 라디칼이 필요하다.", "ar", 3),
    ("사슬이 길어질수록 고분자의 강도는 낮아진다.", "cs", 5),
    ("산소가 많은 환경에서는 라디칼이 남아 있지 못한다.", "or", 4),
]
APPLIED = [
    ("용기 안의 사슬은 더 길어지겠군.", "pc", 1),
    ("용기 안의 반응은 시작되기 어렵겠군.", "ar", 3),
    ("용기 안의 ㉠은 계속 늘어나겠군.", "or", 4),
    ("용기 안의 물질은 더 단단해지겠군.", "cs", 5),
    ("용기 안의 반응은 중합이 아니겠군.", "ap", 2),
]


def concept_map():
    return {
        "$schema": SCHEMA_ID,
        "graph_id": "sample",
        "document_source": {"title": "중합", "source_file": "", "sections": []},
        "nodes": [
            {"id": i, "label": label, "type": "개념", "tier": "core"} for i, label in NODES.items()
        ],
        "edges": [edge(source, label, target, S[n - 1]) for source, label, target, n in EDGES],
    }


def edge(source, label, target, sentence=S[0]):
    return {
        "source_id": source,
        "target_id": target,
        "type": TYPE_OF[label],
        "label": label,
        "metadata": {"supporting_sentence": sentence},
    }


def questions(cite=lambda number: S[number - 1]):
    def path(nodes, number):
        return {"nodes": list(nodes), "sentences": [cite(number)]}

    def choices(rows):
        return [
            {
                "text": text,
                "explanation": f"{n}번째 문장에서 알 수 있다.",
                "paths": [path(nodes, n)],
                "breaks": [],
            }
            for text, nodes, n in rows
        ]

    hard = choices(APPLIED)
    hard[1]["paths"].append(path("or", 4))
    hard[2]["breaks"] = ["o", "r"]
    return [
        {
            "stem": "윗글의 내용과 일치하지 않는 것은?",
            "box": "",
            "choices": choices(FACTUAL),
            "answer": 4,
        }
        | {"points": 2, "kind": "factual", "difficulty": "easy", "pattern": ""},
        {
            "stem": "㉠을 바탕으로 <보기>를 이해한 내용으로 가장 적절한 것은?",
            "choices": hard,
            "answer": 2,
        }
        | {"box": "산소를 가득 채운 용기에 단량체를 넣었다.", "points": 3, "kind": "application"}
        | {"difficulty": "hard", "pattern": "violated_condition"},
    ]


def content():
    passage = PASSAGE.replace("라디칼", "㉠<u>라디칼</u>", 1)
    return {
        "title": "중합 반응",
        "passage": passage,
        "questions": questions(),
        "concept_map": concept_map(),
    }


def png(colour="black", size=(300, 150)):
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, "PNG")
    return file.getvalue()


def past_paper():
    """In the shape of a transcribed paper."""

    def problem(stem, answer, **more):
        return {
            "question": stem,
            "choices": [f"{word} 풀이" for word in "가나다라마"],
            "answer": answer,
        } | more

    return [
        {
            "id": "2021_6_X_1-2",
            "type": 0,
            "paragraph": "(가)[A](중앙은행은 기준 금리(金利)를 올려 물가를 잡는다.)시장은 ㉠ (이자 부담)에 반응한다."
            "가계는 소비를 줄인다.(나)통화량은 (국민 소득)^0.5에 비례한다.",
            "problems": [
                problem(
                    "[A]와 ㉠에 대한 설명으로 적절하지 않은 것은?", 1, score=2, correct_rate=61.5
                ),
                problem(
                    "<보기>의 ⓐ로 알맞은 것은? [3점]", 3, question_plus="<보 기> ⓐ(환율)이 올랐다."
                ),
            ],
        },
        {
            "id": "2022_9_X_3-3",
            "field": "과학",
            "paragraph": "별은 중심부에서 수소를 헬륨으로 바꾸며 빛을 낸다.\n무거운 별은 초신성으로 폭발한다.",
            "problems": [
                problem("윗글의 제목으로 알맞은 것은?", 5, explanation="둘째 문장을 본다.")
            ],
        },
    ]


class Agents:
    """Answers as every agent. The supervisor follows `plan`, and then finishes."""

    FIRST_DRAFT = ("researcher", "passage_editor", "question_editor", "validator")

    def __init__(self, *plan, drafts=(), passage=PASSAGE, **replies):
        self.plan, self.drafts, self.passage, self.replies = (
            list(plan),
            list(drafts),
            passage,
            replies,
        )

    def __call__(self, request):
        name = request.schema or (request.tools or ["passage"])[0]
        if name in self.replies:
            return self.replies[name](request)
        return getattr(self, f"_{name.lower()}")(request)

    def _handoff(self, request):
        if not self.plan:
            return "세트를 마쳤습니다."
        step = self.plan.pop(0)
        agent, numbers = (step, []) if isinstance(step, str) else step
        asked = {"agent": agent, "instruction": "맡은 일을 하세요.", "questions": numbers}
        return Say("다음 단계로 넘깁니다.", tools=[("HandOff", asked)])

    def _searchlibrary(self, request):
        if len(request.body["messages"]) > 1:
            return "조사를 마쳤습니다."
        return Say(
            tools=[
                ("SearchLibrary", {"query": "중합"}),
                ("SearchPastExams", {"query": "별", "year": 2022}),
            ]
        )

    def _research(self, request):
        nodes = [
            node | {"discourse_role": None, "description": ""} for node in concept_map()["nodes"]
        ]
        edges = [{"source_id": a, "label": label, "target_id": b} for a, label, b, _ in EDGES]
        return {
            "title": "중합 반응",
            "notes": "조건을 다룬다.",
            "sources": [1],
            "nodes": nodes,
            "edges": edges,
        }

    def _passage(self, request):
        return self.passage

    def _anchors(self, request):
        return {"anchors": [{"edge": n, "sentence": row[3]} for n, row in enumerate(EDGES, 1)]}

    def _writtenquestions(self, request):
        written = [
            question | {"number": number, "pattern": question["pattern"] or None}
            for number, question in enumerate(copy.deepcopy(questions(int)), 1)
        ]
        if self.drafts:
            self.drafts.pop(0)(written)
        return {
            "marks": [{"mark": "㉠", "sentence": 3, "phrase": "라디칼"}],
            "questions": written,
            "remove": [],
        }

    def _solutions(self, request):
        return solutions(4, 2)

    def _guesses(self, request):
        return solutions(4, 1, is_sure=False)

    def _review(self, request):
        return {
            "objections": [],
            "estimates": [{"question": 2, "correct_rate": 38, "discrimination": "high"}],
        }


def solutions(*answers, is_sure=True, also=()):
    common = {"reasoning": "풀이.", "also_defensible": list(also), "is_sure": is_sure}
    return {"solutions": [common | {"question": n, "answer": a} for n, a in enumerate(answers, 1)]}


def with_a_repeated_choice(written):
    written[0]["choices"][1]["text"] = written[0]["choices"][0]["text"]
