"""An answer's text as a page shows it: plain runs, and links for its own citation numbers."""

import re
from dataclasses import dataclass

from apps.answers.models import Answer, Citation


@dataclass(frozen=True)
class Line:
    text: str
    citations: list[Citation]


def lines(answer: Answer) -> list[Line]:
    """Only a number that ends a line is a citation: a quoted document may hold "[1]" of its own."""
    by_number = {str(citation.number): citation for citation in answer.citations.all()}
    shown = []
    for line in answer.body.splitlines():
        found = re.fullmatch(r"(.*) \[(\d+)\]", line)
        if found and found[2] in by_number:
            shown.append(Line(found[1], [by_number[found[2]]]))
        else:
            shown.append(Line(line, []))
    return shown
