"""Text that was added to a finished page is drawn last. It is read where it stands."""

import itertools
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from apps.documents.parsers.pdf.glyphs import Word
from apps.language import rules

# In heights of the text: no more than a wide space, and less than any gutter.
_BESIDE = 0.8
# Of the page's width: how far a value may stand from its label.
_FARTHEST_VALUE = 0.35
_ASKS = re.compile(r"[:：][\s_]*$")  # 접수 기간:
_LABEL = re.compile(
    r"(?:[○□■◦•·-]|\d\.|[가-하]\.)?\s*[가-힣A-Za-z][가-힣A-Za-z ()]{0,11}"
)  # 1. 모이는 곳
# This many lines in a row, most of them with no label beside them, are a column of their own.
_SHORTEST_COLUMN = 3
# Placing compares each line with every other. A page with more is a map or a chart.
_MOST_LINES = 400


@dataclass(eq=False)
class _Line:
    words: list[Word]
    is_table: bool = False

    @property
    def first(self) -> Word:
        return self.words[0]

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words).strip()

    def is_level_with(self, other: "_Line") -> bool:
        return self.first.is_level_with(other.first.top, other.first.bottom)

    def shares_width_with(self, other: "_Line") -> bool:
        return self.first.left < other.right and other.first.left < self.right


def in_place(
    words: list[Word], width: float, typed: Collection[Word] = (), tables: Collection[Word] = ()
) -> list[Word]:
    """`typed` are the values of fields, and `tables` the words that hold a table's place."""
    if len(words) < 2:
        return words
    lines = _lines(words, {id(word) for word in tables}, typed_ids := {id(word) for word in typed})
    if not 1 < len(lines) <= _MOST_LINES:
        return words
    placed: list[_Line] = []
    for block in _blocks(lines):
        if not placed:
            placed += block
            continue
        lowest = max(line.first.top for line in placed)
        levels = [
            [other for other in placed if other.is_level_with(line) and not other.is_table]
            if line.first.top < lowest + line.first.height
            else []
            for line in block
        ]
        # Values without a colon before them are told from a second column by a page that went on below.
        is_late = block[-1] is lines[-1] and lowest > block[-1].first.bottom
        hosts = [
            _label_of(line, level, width, is_late or id(line.first) in typed_ids)
            for line, level in zip(block, levels, strict=True)
        ]
        is_column = len(block) >= _SHORTEST_COLUMN and 2 * hosts.count(None) > len(block)
        for line, level, label in zip(block, levels, hosts, strict=True):
            is_typed = id(line.first) in typed_ids
            host = _with_room_for(line, level) or (label if is_typed or not is_column else None)
            if host and not line.is_table:
                host.words = sorted(host.words + line.words, key=lambda word: word.left)
            elif level or line.first.top > lowest:
                placed.append(line)
            else:
                placed.insert(_gap_for(line, placed, is_typed), line)
    return [word for line in placed for word in line.words]


def _lines(words: list[Word], tables: set[int], typed: set[int]) -> list[_Line]:
    lines: list[_Line] = []
    for word in words:
        last, is_apart = lines[-1] if lines else None, id(word) in tables or id(word) in typed
        if (
            last
            and not (is_apart or last.is_table)
            and last.first.is_level_with(word.top, word.bottom)
            and word.left > last.words[-1].left
        ):
            last.words.append(word)
        else:
            lines.append(_Line([word], id(word) in tables))
    return lines


def _blocks(lines: list[_Line]) -> Iterator[list[_Line]]:
    """Runs of lines that go down the page."""
    starts = [
        at
        for at, (above, line) in enumerate(itertools.pairwise(lines), 1)
        if line.first.top < above.first.top or line.is_level_with(above)
    ]
    for start, end in itertools.pairwise([0, *starts, len(lines)]):
        yield lines[start:end]


def _with_room_for(line: _Line, level: list[_Line]) -> _Line | None:
    """The line in whose blank it stands, or whose covered words it replaces."""
    for host in level:
        is_inside = host.first.left <= line.first.left < host.right
        leads = 0 <= host.first.left - line.right < _BESIDE * line.first.height
        pairs = itertools.product(line.words, host.words)
        if (is_inside or leads) and not any(itertools.starmap(_is_on_top, pairs)):
            return host
    return None


def _is_on_top(word: Word, other: Word) -> bool:
    shared = min(word.right, other.right) - max(word.left, other.left)
    return shared > word.height / 2 and "_" not in other.text


def _label_of(line: _Line, level: list[_Line], width: float, needs_no_colon: bool) -> _Line | None:
    before = [host for host in level if host.right <= line.first.left + line.first.height / 2]
    if not (host := max(before, key=lambda host: host.right, default=None)):
        return None
    gap = line.first.left - host.right
    needs_no_colon &= rules.item_level(line.text) is None
    is_label = _ASKS.search(host.text) or (needs_no_colon and _LABEL.fullmatch(host.text))
    is_near = gap < _BESIDE * line.first.height or (is_label and gap < _FARTHEST_VALUE * width)
    return host if is_near else None


def _gap_for(line: _Line, placed: list[_Line], is_typed: bool) -> int:
    """Between two lines that follow each other, one above it and one below. Or else at the end."""
    for at, (above, below) in enumerate(itertools.pairwise(placed), 1):
        if above.first.top < line.first.top < below.first.top and (
            is_typed or (line.shares_width_with(above) and line.shares_width_with(below))
        ):
            return at
    return len(placed)
