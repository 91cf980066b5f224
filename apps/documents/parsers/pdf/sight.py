"""A page's text as a reader sees it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from apps.documents.parsers.pdf.annotations import annotations_of
from apps.documents.parsers.pdf.drawing import drawing_of
from apps.documents.parsers.pdf.glyphs import Box, Upright, Word, words_of
from apps.documents.parsers.pdf.struck import strikes_of
from apps.documents.parsers.pdf.unseen import unseen_letters
from apps.files.looks import Look

# In points. Nobody can read a letter that is smaller.
_SMALLEST_LETTER = 1.6


@dataclass(frozen=True)
class Sight:
    words: list[Word]
    typed: list[Word]
    """Those of `words` that were typed into a field or onto the page."""
    rules: list[Box]
    images: list[Any]
    left_out: frozenset[str]
    erased: list[Word]
    """Each letter that is hidden or struck through."""


def sight_of(page: Any) -> Sight:
    drawing, added, layer = drawing_of(page), annotations_of(page), page.get_textpage()
    drawing.patches += added.covers
    upright, left_out = Upright(page), added.left_out

    def box_of(letter: int) -> Box:
        return upright.box(*layer.get_charbox(letter, loose=True))

    def letters_in(holds: Callable[[Box], bool]) -> set[int]:
        return {at for at in range(layer.count_chars()) if holds(box_of(at))}

    gone = unseen_letters(page, layer, drawing)
    if added.redacted:
        gone |= letters_in(lambda box: _is_in(box, added.redacted))
    if gone:
        left_out.add(Look.HIDDEN.value)
    words, rules = words_of(layer, upright, gone), drawing.rules
    if (strikes := strikes_of(drawing, words)) or added.struck:
        struck = letters_in(lambda b: _is_in(b, added.struck) or any(s.crosses(b) for s in strikes))
        left_out.add(Look.STRUCK.value)
        words = words_of(layer, upright, gone := gone | struck)
        drawn_through = {rule for strike in strikes for rule in strike.rules}
        rules = [rule for rule in rules if rule not in drawn_through]
    erased = [Word(layer.get_text_range(at, 1), *box_of(at)) for at in sorted(gone)]
    layer.close()
    legible = [word for word in words if not _is_minute(word)]
    if len(legible) < len(words):
        left_out.add(Look.HIDDEN.value)
    return Sight(
        legible + added.typed, added.typed, rules, drawing.images, frozenset(left_out), erased
    )


def _is_in(letter: Box, boxes: list[Box]) -> bool:
    x, y = (letter[0] + letter[2]) / 2, (letter[1] + letter[3]) / 2
    return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in boxes)


def _is_minute(word: Word) -> bool:
    """Both ways, as some fonts declare no height."""
    return (
        word.bottom - word.top < _SMALLEST_LETTER
        and 0 < word.right - word.left < _SMALLEST_LETTER * len(word.text.strip())
        and any(map(str.isalnum, word.text))
    )
