"""Private-use characters that 한글 and Word draw as bullets, brackets and boxed numbers."""

import re

_KNOWN = {
    0xF0854: "『",
    0xF0855: "』",
    0xF0E0: "→",
    0xF0E8: "→",
    0xF0F0: "⇒",
    0xF0FC: "✓",
    0xF09E: "·",
    0xF09F: "•",
    **{0xF02B1 + index: chr(ord("①") + index) for index in range(20)},
}
# Symbol fonts and 한글's own plane. The rest of the private-use area is old Hangul, and is kept.
_SYMBOL = "[\uf020-\uf0ff\U000f0000-\U000fffff]"
_BULLET = re.compile(rf"^([^\S\n]*){_SYMBOL}(?=\s*\w)", re.MULTILINE)
_ORNAMENT = re.compile(f"{_SYMBOL}+")


def readable(text: str) -> str:
    if not _ORNAMENT.search(text):
        return text
    return _ORNAMENT.sub(" ", _BULLET.sub(r"\1•", text.translate(_KNOWN)))
