"""Remove a model's leaked working text, and keep the answer that follows it."""

import re

from apps.grounding.claims import CITATION_MARK

_TAGS = "think|thinking|thought|reasoning|scratchpad|analysis|reflection"
_THINKING = re.compile(
    rf"<({_TAGS})>(?:(?!<\1>).)*?</\1>|\A.*</(?:{_TAGS})>", re.DOTALL | re.IGNORECASE
)
_LOOSE_TAG = re.compile(r"</?(?:answer|response|final_answer)>|^```\w*$", re.I | re.MULTILINE)
_DECORATION = r"[\s#>*_\[【]*+(?:\d[.)][\s*]*+)?"
_LABEL_END = r"[\s*_\]】]*(?:[:：][\s*_]*|$)"
# A section of working text. 1단계 and "Step 1" alone are not: a procedure has those too.
_WORKING = re.compile(
    rf"{_DECORATION}(?:(?-i:STEP)\s*\d|step\s*0|<(?:{_TAGS})>|원본\s*품질\s*평가"
    r"|(?:질문\s*(?:정보|분석|유형)|원본\s*(?:답변|질문)|질문|question|품질\s*평가|사고\s*과정|reasoning"
    r"|(?:자체|자가|자기|최종|답변)\s*(?:검토|점검|검증|평가)(?:\s*(?:체크리스트|결과))?"
    rf"|self[- ]?(?:review|check)(?: checklist)?|original answer){_LABEL_END})",
    re.IGNORECASE,
)
_ANSWER = re.compile(
    rf"{_DECORATION}(?:STEP\s*\d\W*)?(?:(?:최종|수정된?|개선된|보정된)\s*)?"
    rf"(?:답변|답|(?:final |revised )?answer){_LABEL_END}",
    re.IGNORECASE,
)
_TICKED = re.compile(r"\s*(?:[-*]\s*)?(?:\[[ xX✓]\]|[✓✔✅☑☐])")
_RULE = re.compile(r"\s*[-=_*]{3,}\s*")
_NOTE = re.compile(r"\s*(?:[-*•]|\d[.)])\s|[^.]{1,20}[:：]")
_EARLIER_DRAFT = re.compile(r"원본\s*답변|original answer", re.IGNORECASE)


def without_working_text(draft: str) -> str:
    """A section of working text ends at a label for the answer, a cited line, or a new paragraph."""
    lines = _LOOSE_TAG.sub("", _THINKING.sub("", draft)).split("\n")
    labels = [index for index, line in enumerate(lines) if _ANSWER.match(line)]
    # What stands above the last "최종 답변:" is working text, if any of it is marked as such.
    if labels and any(_WORKING.match(line) for line in lines[: labels[-1]]):
        lines = lines[labels[-1] :]
    kept, working, has_content, earlier_draft = [], False, False, False
    for line in lines:
        cites = bool(CITATION_MARK.search(line))
        if label := _ANSWER.match(line):
            working, line = False, line[label.end() :]
        elif label := _WORKING.match(line):
            working, earlier_draft = True, bool(_EARLIER_DRAFT.search(line))
            has_content = bool(line[label.end() :].strip()) and "#" not in line
            continue
        elif _RULE.fullmatch(line):
            working = False
            continue
        elif _TICKED.match(line) and (working or not cites):
            continue
        elif working and not line.strip():
            working = not has_content
        elif working:
            is_answer = cites and not earlier_draft and not _NOTE.match(line)
            working, has_content = not is_answer, True
        if not working and line.strip():
            kept.append(line.rstrip())
    return "\n".join(kept).strip()
