"""Have the loopback provider play the three parts that a written answer needs."""

import re

PASSING = {
    "answers_question": True,
    "agrees_with_feedback": True,
    "disagreeing_passages": [],
    "fault": "",
}


def play(provider, *drafts, plan=None, grades=()):
    """Drafts and grades are given in turn, and the last is repeated. A draft may be a function."""
    drafts, grades = list(drafts), list(grades) or [{}]

    def following(replies):
        return replies.pop(0) if len(replies) > 1 else replies[0]

    def respond(request):
        if request.schema == "Plan":
            question = re.search(r"\[QUESTION START\]\n(.*)", request.user)[1]
            same = {"question_type": "simple", "standalone": question, "in_rule_words": question}
            return same | (plan or {})
        if request.schema == "Grade":
            grade = following(grades)
            return PASSING | grade if isinstance(grade, dict) else grade
        draft = following(drafts)
        return draft(request) if callable(draft) else draft

    provider.respond(respond)


def drafting(provider):
    """The requests for a draft."""
    return [request for request in provider.requests if not request.schema]
