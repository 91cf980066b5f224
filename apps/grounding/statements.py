"""Cut a passage into statements: a sentence or row, with what it cannot be read without."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from apps.evidence.layers import Layer
from apps.grounding.likeness import grams
from apps.grounding.passages import Evidence, Passage
from apps.language import rules
from apps.language.outline import Node, outline
from apps.language.sentences import Span, line_spans, sentence_spans
from apps.language.text import one_line
from apps.language.values.kinds import Value
from apps.language.values.quantities import values

_HEADING = re.compile(rf"#*\s*{rules.ARTICLE.pattern}\s*(?:\(((?:[^()\n]|\([^()\n]*\))*)\)|:|$)\s*")
_POINTS_AT_LIST = re.compile(r"다음|각\s?[호목]|아래|following|:$")
_EXCEPTION = re.compile(r"[(※*\s]*(?:다만|단\s*[,:]|단 |그러나|However|Provided|Except)")
# A sentence longer than the model can read is cut between words.
_LONGEST = 600


@dataclass(eq=False)
class Statement:
    passage: Passage
    layer: Layer
    span: Span
    text: str
    """Without its list marker and amendment marks."""
    article: str = ""
    paragraph: int = 0
    topic: str = ""
    leads: list["Statement"] = field(default_factory=list)
    """The lead-ins of a list item, or the rule that a proviso qualifies."""
    items: list["Statement"] = field(default_factory=list)
    provisos: list["Statement"] = field(default_factory=list)
    corrected_by: "Statement | None" = None
    """The more trusted statement that withdrew it, or whose value has been written into `text`."""
    retracted: list[Value] = field(default_factory=list)
    """The values that it once gave, or quotes only to deny."""

    @property
    def evidence(self) -> Evidence:
        return Evidence.of(self.passage, self.layer, *self.span)

    @property
    def is_exception(self) -> bool:
        return bool(_EXCEPTION.match(self.text))

    @property
    def in_context(self) -> str:
        return " ".join(one.text for one in (*self.leads, self))

    @cached_property
    def grams(self) -> frozenset[str]:
        return grams(self.text)

    @property
    def setting(self) -> frozenset[str]:
        """The words that it takes for granted: its heading's and its lead-ins'."""
        return grams(self.topic).union(*(lead.grams for lead in self.leads))

    @cached_property
    def values(self) -> list[Value]:
        return values(self.text)

    def rewrite(self, text: str) -> None:
        self.text, self.values, self.grams = text, values(text), grams(text)


def statements(passage: Passage, layer: Layer) -> list[Statement]:
    return list(_Reader(passage, layer).read())


class _Reader:
    """Walks a layer's outline, keeping track of the article and paragraph that it is in."""

    def __init__(self, passage: Passage, layer: Layer) -> None:
        self.passage, self.layer, self.text = passage, layer, passage.layer(layer)
        self.lines = line_spans(self.text)
        self.article, self.paragraph, self.topic = "", 0, passage.title
        if named := rules.ARTICLE.search(passage.title):
            self.article = rules.article_label(named)
            heading = _HEADING.match(passage.title, named.start())
            self.topic = (heading and heading[3]) or ""

    def read(self) -> Iterator[Statement]:
        for root in outline([line.of(self.text) for line in self.lines]):
            yield from self._node(root, [], [])

    def _node(
        self, node: Node, leads: list[Statement], inherited: list[Statement]
    ) -> list[Statement]:
        own = self._line(node.line)
        trailing = [found for line in node.provisos for found in self._line(line)]
        rule = None
        for statement in own + trailing:
            statement.leads, statement.provisos = list(leads), list(inherited)
            if rule and rules.PROVISO.match(statement.text):
                statement.leads.append(rule)
                rule.provisos.append(statement)
            else:
                rule = statement
        pointing = [statement for statement in own if _POINTS_AT_LIST.search(statement.text)]
        lead = next(iter(pointing + own[::-1]), None)
        above, provisos = ([*lead.leads, lead], lead.provisos) if lead else (leads, inherited)
        items = [found for item in node.items for found in self._node(item, above, provisos)]
        if lead:
            lead.items = items
        return own + items + trailing

    def _line(self, index: int) -> list[Statement]:
        start, end = self.lines[index]
        if self.text.startswith("#", start) and not rules.ARTICLE.search(self.text, start, end):
            self.topic = self.text[start:end].lstrip("# ")
        if heading := _HEADING.match(self.text, start, end):
            self.article, self.paragraph = rules.article_label(heading), 0
            self.topic, start = heading[3] or "", heading.end()
        found = []
        for span in _pieces(self.text, start, end):
            written = span.of(self.text)
            if mark := rules.PARAGRAPH_MARK.match(written):
                self.paragraph = int(unicodedata.numeric(mark[0]))
            text = one_line(rules.without_marker(rules.without_amendment_marks(written)))
            if re.search(r"[^\W_]", text) and not rules.is_deleted(text):
                place = (self.article, self.paragraph, self.topic)
                found.append(Statement(self.passage, self.layer, span, text, *place))
        return found


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    line = text[start:end]
    for span in [Span(0, len(line))] if " | " in line else sentence_spans(line):
        at, stop = start + span.start, start + span.end
        while stop - at > _LONGEST:
            cut = max(text.rfind(" ", at, at + _LONGEST), at + _LONGEST // 2)
            yield Span(at, cut)
            at = cut
        yield Span(at, stop)
