"""The writing model of an answer, an exam set and a report at once, which stalls in each of them."""

import threading
from collections import Counter

from tests.exams.sample import Agents
from tests.reports import team
from tests.support.provider_answers import PASSING
from tests.support.waiting import PATIENCE

QUESTION = "도서의 대출 기간은 며칠인가요?"
ANSWER = "도서의 대출 기간은 14일입니다. [1]"
# Each comes after other replies of its job: a draft, a passage, and the first claims of two agents.
STALLS = Counter({"Grade": 1, "Anchors": 1, "LIT again": 2})


def name_of(request):
    if request.schema == "StatedClaims":
        return team.role_of(request) + " again" * bool(team.part(request, "VERDICTS").strip())
    if request.schema or request.tools:
        return request.schema or request.tools[0]
    return "draft" if QUESTION in request.user else "passage"


def _literature(request):
    if name_of(request) == "LIT again":
        return team.sound(request)
    return [team.claim("학부생은 도서를 한 번에 9권까지 대출할 수 있다.", [1])]


def _quickly_checked_exam():
    """With no source and no factual question, on which the local models would spend seconds."""
    agents = Agents(*Agents.FIRST_DRAFT, drafts=[lambda written: written.pop(0)])
    agents.replies["Research"] = lambda request: agents._research(request) | {"sources": []}
    return agents


class Writers:
    def __init__(self):
        self.stalled, self.answered, self.released = [], [], threading.Event()
        self._exam, self._report = _quickly_checked_exam(), team.team(LIT=_literature)

    def stall(self, request):
        self.stalled.append(name_of(request))
        self.released.wait(PATIENCE)

    def __call__(self, request):
        name = name_of(request)
        if name in STALLS and not self.released.is_set():
            return self.stall(request)
        self.answered.append(name)
        if request.schema in ("ResearchPlan", "StatedClaims"):
            return self._report(request)
        return {"draft": ANSWER, "Grade": PASSING}.get(name) or self._exam(request)
