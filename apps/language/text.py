"""The one normal form in which text is stored, indexed and compared."""

import re
import unicodedata

_EMOJI = "\u2190-\u2bff\U0001f000-\U0001faff"
# A terminal's colour codes, control characters, lone surrogates, soft hyphens and zero-width marks.
# A joiner between two emoji stays, as it makes them one.
_INVISIBLE = re.compile(
    "\x1b\\[[0-?]*[ -/]*[@-~]"
    "|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060\ufeff\ufffe\uffff\ud800-\udfff]"
    f"|\u200d(?:(?![{_EMOJI}])|(?<![{_EMOJI}\ufe0f]\u200d))"
)
_LINE_BREAK = re.compile("\r\n?|[\x0b\x0c\u2028\u2029]")
_SPACES = re.compile(r"[^\S\n]+")
_HANGUL = re.compile("[가-힣]")


def normalize(text: str) -> str:
    """NFC, with one kind of line break and nothing invisible."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _LINE_BREAK.sub("\n", text)))


def tidy(text: str) -> str:
    """`normalize`, with single spaces and no blank lines."""
    lines = (_SPACES.sub(" ", line).strip() for line in normalize(text).split("\n"))
    return "\n".join(line for line in lines if line)


def one_line(text: str) -> str:
    return " ".join(normalize(text).split())


def has_hangul(text: str) -> bool:
    return bool(_HANGUL.search(text))


def is_english(text: str) -> bool:
    return not has_hangul(text) and bool(re.search("[A-Za-z]{2} [A-Za-z]", text))
