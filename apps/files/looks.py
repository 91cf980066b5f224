"""How a run of text is drawn, as far as that changes what it says."""

import itertools
import re
from collections.abc import Iterable
from enum import StrEnum


class Look(StrEnum):
    PLAIN = "plain"
    RAISED = "raised"
    LOWERED = "lowered"
    STRUCK = "struck"
    HIDDEN = "hidden"


LEFT_OUT = (Look.STRUCK, Look.HIDDEN)
Run = tuple[str, Look]

# A note mark, a power or an index: 1), (2), 주3), 1,2), -3. Longer raised text is only small print.
_MARK = re.compile(r"\s*[주註*]?\s?(?:[(\[]?[-+]?\d{1,3}[)\]]?,?\s?)+")
_SMALL = {
    Look.RAISED: str.maketrans("0123456789+-()[]", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾⁽⁾"),
    Look.LOWERED: str.maketrans("0123456789+-()[]", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎₍₎"),
}
_LONGEST_MARK = 12


def as_read(runs: Iterable[Run]) -> str:
    """Without what is hidden or struck through, and with 130 and its note mark as 130¹⁾."""
    parts: list[str] = []
    shown = (run for run in runs if run[0] and run[1] not in LEFT_OUT)
    for look, same in itertools.groupby(shown, lambda run: run[1]):
        text = "".join(text for text, _look in same)
        if look in _SMALL and len(text) <= _LONGEST_MARK and _MARK.fullmatch(text):
            text = text.translate(_SMALL[look])
        elif parts and parts[-1][-1].isdecimal() and text[0].isdecimal():
            text = f" {text}"
        parts.append(text)
    return "".join(parts)


def left_out_of(runs: Iterable[Run]) -> set[Look]:
    return {look for text, look in runs if look in LEFT_OUT and text.strip()}
