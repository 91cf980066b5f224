"""Split Korean and English text into sentences, as offsets into the text."""

import re
from typing import NamedTuple

_CLOSERS = {"(": ")", "「": "」", "『": "』", "[": "]", "“": "”"}
# A bracket that stays open for longer than this is a typo, not a parenthesis.
_LONGEST_ASIDE = 400
_BOUNDARY = re.compile(
    r"""(?<=[가-힣][다요음함됨임까오죠것람])[.?!]+["'”’]?(?=\s|[가-힣①-⑳])
      | (?<=[가-힣)][다요])[.?!]+["'”’]?(?=\s)
      | (?<=[가-힣]{2}|[가-힣]\))[.?!]+(?=\s)
      | (?<=\s[것함됨임])\.(?=\s)
      | (?<=[A-Za-z0-9)%"”])[.?!]+["'”’]?(?=\s+["“(\[]?[A-Z])
      | (?<=[a-z]{3})(?<!etc)\.(?=\s+[가-힣])
      | (?<![?!。])[?!。]+(?=\s)""",
    re.VERBOSE,
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mr|Mrs|Ms|Dr|Prof|St|No|Art|vs|al|Fig|e\.g|i\.e|[A-Z])|^\s*\d+)$"
)


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def line_spans(text: str) -> list[Span]:
    return [Span(*line.span()) for line in re.finditer(r"\S(?:[^\n]*\S)?", text)]


def sentence_spans(text: str) -> list[Span]:
    """Every character that is not white space lies in exactly one span. A line ends a sentence."""
    spans = []
    for line in line_spans(text):
        content, start = line.of(text), 0
        aside = _inside_brackets(content)
        for boundary in _BOUNDARY.finditer(content):
            before = content[max(start, boundary.start() - 12) : boundary.start()]
            if aside[boundary.end() - 1] or _ABBREVIATION.search(before):
                continue
            spans.append(Span(line.start + start, line.start + boundary.end()))
            start = boundary.end()
            while start < len(content) and content[start].isspace():
                start += 1
        if start < len(content):
            spans.append(Span(line.start + start, line.end))
    return spans


def sentences(text: str) -> list[str]:
    return [span.of(text) for span in sentence_spans(text)]


def _inside_brackets(line: str) -> bytearray:
    inside = bytearray(len(line))
    opened: list[tuple[str, int]] = []
    for mark in re.finditer(r"[()「」『』\[\]“”]", line):
        if mark[0] in _CLOSERS:
            opened.append((_CLOSERS[mark[0]], mark.start()))
        elif opened and opened[-1][0] == mark[0]:
            start = opened.pop()[1]
            if mark.start() - start <= _LONGEST_ASIDE:
                inside[start : mark.start()] = b"\1" * (mark.start() - start)
    return inside
