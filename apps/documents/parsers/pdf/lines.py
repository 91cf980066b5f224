"""Words to lines, and lines to the paragraphs that the page's width broke."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from apps.documents.chunking.headings import rule_heading
from apps.documents.parsers.pdf.glyphs import Word
from apps.language import rules
from apps.language.text import has_hangul

Line = Word
# A line that ends within this many of its own heights from its column's edge was wrapped.
_WRAP_SLACK = 2.5
_FINISHED = re.compile(r"(?:[다요음함]\.|[>\]]|[·.…‥ㆍ･․⋯]{4}\s*[\d-]+)\s*$")
_PAGE_NUMBER = re.compile(r"\D\s\d{1,4}(?:-\d{1,4}){0,2}\s*$")
# A long list of amendment dates wraps, and its next line then looks like an item: 5., 2012.7.11.
_OPEN_MARK = re.compile(r"[<〈\[(][가-힣 ]{0,5}(?:개정|신설)[\d\s.,개정신설]*$")
_DATES_GO_ON = re.compile(r"[\d\s.,개정신설]+(?:[>〉\])]|$)")
_ENDING = re.compile(
    r"(?:[은는을를에의로와과도고며여서다]|으로|에[서게는]|한다|하[여는고며]|된다|니다)[.,]?(?:\s|$)"
)


def lines_of(words: Iterable[Word]) -> list[Line]:
    lines: list[Line] = []
    for word in words:
        line = lines[-1] if lines else None
        if (
            line
            and line.is_level_with(word.top, word.bottom)
            and word.left > line.right - 2 * line.height
        ):
            is_apart = word.left - line.right > 0.2 * line.height and not line.text.endswith(" ")
            line.text += " " * is_apart + word.text
            line.right = max(line.right, word.right)
        else:
            lines.append(replace(word))
    return lines


def in_columns(words: list[Word], width: float) -> list[Word]:
    """Most files store one column after the other. A scan, and a few files, go across both."""
    gutters = [
        (before.right, after.left)
        for before, after in itertools.pairwise(words)
        if before.right + before.height < after.left < before.right + 0.15 * width
        and 0.35 * width < before.right
        and after.left < 0.65 * width
        and before.is_level_with(after.top, after.bottom)
    ]
    if len(gutters) < 5:
        return words
    middle = sorted(right for _, right in gutters)[len(gutters) // 2] - 3
    crossing = [word for word in words if word.left < middle < word.right]
    if len(crossing) * 2 > sum(left < middle < right for left, right in gutters):
        return words

    # What spans both columns, such as a title, parts the page into bands.
    def place(word: Word) -> tuple[int, bool]:
        spans = any(word.is_level_with(other.top, other.bottom) for other in crossing)
        return 2 * sum(
            other.bottom < word.top for other in crossing
        ) + spans, not spans and word.left > middle

    return sorted(words, key=place)


class Spacing:
    """Korean wraps inside words. Whether a break hid a space is judged from the file's other lines."""

    def __init__(self, texts: Iterable[str]) -> None:
        texts = list(texts)
        text = "\n".join(text.strip() for text in texts)
        self._together = Counter(re.findall(r"(?=([가-힣]{2}))", text))
        self._apart = Counter(re.findall(r"(?=([가-힣] [가-힣]))", text))
        self._keeps_spaces = sum(text.endswith(" ") for text in texts) > len(texts) / 10

    def joined(self, before: str, after: str) -> str:
        last, first = before[-1], after[0]
        if last in " -(「" or first in ".,)」":
            return before + after
        if not has_hangul(last) or not has_hangul(first):
            is_counter = last.isdigit() and has_hangul(first)
            return before + " " * (not is_counter) + after
        lead = self._together[last + first] - self._apart[f"{last} {first}"]
        is_inside = lead > 0 or _ENDING.match(after) or (not lead and self._keeps_spaces)
        return before + " " * (not is_inside) + after


def is_wrapped(lines: Sequence[Line], at: int, width: float) -> bool:
    line = lines[at]
    near = lines[max(at - 8, 0) : at + 9]
    edge = max(other.right for other in near if abs(other.left - line.left) < 0.15 * width)
    is_full = (
        edge - line.right < _WRAP_SLACK * line.height and line.right - line.left > 0.25 * width
    )
    if (
        not is_full
        or _FINISHED.search(line.text)
        or _is_entry(lines, at)
        or abs(line.left + line.right - width) < 4 < line.left - 0.22 * width
    ):
        return False
    following = lines[at + 1] if at + 1 < len(lines) else line
    return (
        following.top - line.bottom < 1.5 * line.height
        and 0.75 * line.height <= following.height <= 1.3 * line.height
    )


def _is_entry(lines: Sequence[Line], at: int) -> bool:
    """A contents line fills the width with its page number, even when its leaders are drawn."""
    numbered = sum(bool(_PAGE_NUMBER.search(line.text)) for line in lines[max(at - 2, 0) : at + 3])
    return numbered > 2 and bool(_PAGE_NUMBER.search(lines[at].text))


def starts_afresh(line: str, before: str) -> bool:
    if _OPEN_MARK.search(before[-1500:]) and _DATES_GO_ON.match(line):
        return False
    if line.startswith("다.") and not re.match(r"\s*나\.", before):
        return False
    return bool(
        rules.PARAGRAPH_MARK.match(line)
        or line.startswith("※")
        or rules.item_level(line) is not None
        or rule_heading(line)
    )


def cell_text(words: Sequence[Word], right: float, spacing: Spacing) -> str:
    text, was_full = "", False
    for line in lines_of(words):
        if was_full and not starts_afresh(line.text, text):
            text = spacing.joined(text, line.text)
        else:
            text += f"\n{line.text}"
        was_full = right - line.right < 1.5 * line.height
    return text.strip()
