"""Filters for templates/reports."""

from django import template

from apps.reports import wording
from apps.reports.checklist import Item, State
from apps.reports.exports.appendix import score_rows
from apps.reports.layout import plain
from apps.reports.models import Report
from apps.reports.showing import Shown

register = template.Library()
register.filter(wording.finding_text)
register.filter("gate_problem_text", wording.problem_text)
register.filter(score_rows)
register.filter("as_shown_to", lambda report, actor: Shown(report, actor))
register.filter("sentence", lambda text: plain(text).lstrip("> "))
register.filter("code_action", lambda code: wording.CODE_ACTIONS[code])
register.filter("claim_type_text", lambda kind: wording.CLAIM_TYPES[kind])
register.filter("step_text", lambda item: wording.STEPS[item.step])
register.filter("state_text", lambda item: wording.STATES[item.state])
register.filter("as_percent", lambda share: f"{share:.0%}")

_STEP_TONES = {
    State.DOING: "working",
    State.DONE: "good",
    State.STOPPED: "bad",
    State.WAIVED: "doubt",
}


@register.filter
def step_tone(item: Item) -> str:
    return _STEP_TONES.get(item.state, "")


@register.filter
def status_tone(report: Report) -> str:
    if report.is_working:
        return "working"
    if report.status == Report.Status.PASSED:
        return "good"
    return "bad" if report.status in (Report.Status.REJECTED, Report.Status.FAILED) else "doubt"
