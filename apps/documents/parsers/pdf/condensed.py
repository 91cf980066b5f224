"""Condensed letters overlap, and PDFium then misses the narrow spaces between their words."""

from statistics import median_low

# Both in heights of the text.
_CONDENSED = -0.02
_NARROWEST_SPACE = 0.14


def with_spaces(text: str, gaps: list[float]) -> str:
    """`gaps` are those before each letter but the first."""
    if len(gaps) < 3 or max(gaps) - min(gaps) < _NARROWEST_SPACE:
        return text
    inner = [
        gap for at, gap in enumerate(gaps) if _is_syllable(text[at]) and _is_syllable(text[at + 1])
    ]
    if len(inner) < 2 or (usual := median_low(inner)) > _CONDENSED:
        return text
    letters = list(text)
    for at, gap in enumerate(gaps, 1):
        if gap > max(usual + _NARROWEST_SPACE, 0) and _is_syllable(text[at]):
            letters[at] = f" {text[at]}"
    return "".join(letters)


def _is_syllable(letter: str) -> bool:
    return "가" <= letter <= "힣"
