"""The short names and abbreviations that a document gives to its own terms."""

import re
from collections.abc import Iterable, Iterator

from apps.language.terms import squeezed
from apps.search.models import MinedTerm, Segment

_WORDS = r"((?:[\wㆍ·]{1,30} ){0,3}[\wㆍ·]{2,30})"
_SHORT_NAME = re.compile(r"""\(이하[^()"“‘']{0,20}["“‘']([^"”’']{2,20})["”’']""")
_ACRONYM = re.compile(r"\(((?:[A-Z]\.?){2,10})\)")
_WORDS_BEFORE = re.compile(rf"{_WORDS}[」』]? ?$")
_DEFINITION = re.compile(rf"""["“‘]([^"”’]{{2,20}})["”’]이?(?:란|라 함은) {_WORDS}[을를] 말한다""")
# A decree fills in its act's blanks in the form of a definition.
_NO_NAME = re.compile(r"정하는|각 호|\d")
_LOOKBACK = 80


def mined(text: str) -> Iterator[tuple[str, str]]:
    """Pairs of names for one thing."""
    for found in _DEFINITION.finditer(text):
        if not _NO_NAME.search(found[0]):
            yield found[1], found[2]
    for pattern in (_SHORT_NAME, _ACRONYM):
        for found in pattern.finditer(text):
            before = _WORDS_BEFORE.search(text[max(found.start() - _LOOKBACK, 0) : found.start()])
            if before and (full := _full_name(found[1], before[1].split())):
                yield found[1], full


def _full_name(short: str, words: list[str]) -> str | None:
    """The fewest last words that the short name is drawn from."""
    if short.isascii():
        if not words[-1].isascii():
            return words[-1]
        words = words[-len(squeezed(short)) :]
        return (
            " ".join(words) if squeezed("".join(w[0] for w in words)) == squeezed(short) else None
        )
    for count in range(1, len(words) + 1):
        full = " ".join(words[-count:])
        letters = iter(squeezed(full))
        if all(letter in letters for letter in squeezed(short)):
            return full if squeezed(full) != squeezed(short) else None
    return None


def mine(segment: Segment, texts: Iterable[str]) -> None:
    """Store them with the segment, so that they share its readers and its lifetime."""
    pairs = set()
    for short, full in (pair for text in texts for pair in mined(text)):
        pairs.add((squeezed(full), short))
        # 심의위원회 is the tail of many full names, and the document goes on to use it anyway.
        if squeezed(short) not in squeezed(full):
            pairs.add((squeezed(short), full))
    MinedTerm.objects.bulk_create(
        MinedTerm(segment=segment, key=key, official=official) for key, official in sorted(pairs)
    )
