"""A PDF has no struck text, only lines that happen to run through the middle of some."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from apps.documents.parsers.pdf.drawing import Drawing
from apps.documents.parsers.pdf.glyphs import Box, Word

# How far down a letter's box a line through it lies. An underline is lower, and a cell's edge higher.
_MIDDLE = (0.33, 0.72)
# A line through text ends with it, give or take this many of its heights.
_OVERHANG = 1.0
_TALLEST_LETTER = 100
# In points: pieces of one line, which some programs draw letter by letter.
_SAME_LEVEL, _JOINED = 0.3, 1.0


@dataclass
class Strike:
    left: float
    right: float
    level: float
    order: int
    rules: list[Box] = field(default_factory=list)

    def crosses(self, box: Box) -> bool:
        left, top, right, bottom = box
        return _is_middle(self.level, top, bottom) and self.left <= (left + right) / 2 <= self.right


def _is_middle(level: float, top: float, bottom: float) -> bool:
    return _MIDDLE[0] * (bottom - top) <= level - top <= _MIDDLE[1] * (bottom - top)


def strikes_of(drawing: Drawing, words: Sequence[Word]) -> list[Strike]:
    if not drawing.rules:
        return []
    ordered = sorted(words, key=lambda word: word.top)
    tops = [word.top for word in ordered]
    reach = min(max((word.height for word in words), default=0), _TALLEST_LETTER)
    found = []
    for line in _lines(drawing):
        near = ordered[bisect_left(tops, line.level - reach) : bisect_right(tops, line.level)]
        crossed = [
            word
            for word in near
            if word.left < line.right - 1
            and line.left + 1 < word.right
            and _is_middle(line.level, word.top, word.bottom)
        ]
        if any(map(str.isalnum, "".join(word.text for word in crossed))) and _strikes(
            line, crossed, drawing
        ):
            found.append(line)
    return found


def _lines(drawing: Drawing) -> Iterator[Strike]:
    pieces = sorted(
        (round((top + bottom) / 2 / _SAME_LEVEL), left, order, (left, top, right, bottom))
        for (left, top, right, bottom), order in zip(
            drawing.rules, drawing.rule_orders, strict=True
        )
        if right - left > bottom - top
    )
    line = None
    for step, left, order, rule in pieces:
        if not line or line.level != step * _SAME_LEVEL or left > line.right + _JOINED:
            if line:
                yield line
            line = Strike(left, left, step * _SAME_LEVEL, order)
        line.right = max(line.right, rule[2])
        line.rules.append(rule)
    if line:
        yield line


def _strikes(line: Strike, crossed: list[Word], drawing: Drawing) -> bool:
    """Not a chart's grid, a line to cut along or a leader, which run on behind a label."""
    left, right = min(word.left for word in crossed), max(word.right for word in crossed)
    slack = _OVERHANG * max(word.height for word in crossed)
    if left - slack <= line.left and line.right <= right + slack:
        return not _is_blotted(line, left, right, drawing)
    # A line that someone drew over a whole row, once its text was there.
    texts = (
        text
        for text in drawing.texts
        if text.box[1] <= line.level <= text.box[3] and left <= text.box[2] and text.box[0] <= right
    )
    is_on_top = all(text.order < line.order for text in texts)
    return is_on_top and len(crossed) > 1 and right - left > (line.right - line.left) / 2


def _is_blotted(line: Strike, left: float, right: float, drawing: Drawing) -> bool:
    """A label may have a box of its own, which hides the line behind it."""
    middle = (max(left, line.left) + min(right, line.right)) / 2
    return any(
        patch.is_plain
        and patch.order > line.order
        and patch.box[0] <= middle <= patch.box[2]
        and patch.box[1] <= line.level <= patch.box[3]
        for patch in drawing.patches
    )
