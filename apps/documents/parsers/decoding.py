"""Bytes to text, for the encodings that Korean offices save in."""

import codecs
import re

from apps.documents.blocks import Unreadable
from apps.language.text import normalize

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_EVERYDAY = re.compile("[\t\n\r -~가-힣\u1100-\u11ff\u2010-\u25ff\u3000-\u303f·]")
_ASCII = re.compile("[\x00-\x7f]+")
_SAMPLE = 4096
# A few stray control characters are dropped; more mean that this is not text.
_STRAYS = 3


def decode(content: bytes) -> str:
    return normalize(decode_exactly(content))


def decode_exactly(content: bytes) -> str:
    marked = [encoding for mark, encoding in _MARKS if content.startswith(mark)]
    encodings = marked[:1] or [*_unmarked_utf16(content), "utf-8", "cp949"]
    for errors in ("strict", "replace"):
        for encoding in encodings:
            try:
                text = content.decode(encoding, errors).rstrip("\0")
            except UnicodeDecodeError:
                continue
            if _is_text(text) and (errors == "strict" or _is_slightly_damaged(text)):
                return text
    if _is_western(text := content.decode("cp1252", "replace")):
        return text
    raise Unreadable("unsupported_format")


def _unmarked_utf16(content: bytes) -> list[str]:
    """Its spaces and digits hold NULs, and it reads as everyday characters in one byte order only."""
    sample = content[:_SAMPLE]
    if b"\0" not in sample:
        return []
    shares = {
        encoding: len(_EVERYDAY.findall(sample.decode(encoding, "replace"))) / (len(sample) / 2)
        for encoding in ("utf-16-le", "utf-16-be")
    }
    return [encoding for encoding, share in shares.items() if share > 0.9]


def _is_text(text: str) -> bool:
    return len(_BINARY.findall(text)) <= max(min(_STRAYS, len(text) // 4), len(text) // 100)


def _is_slightly_damaged(text: str) -> bool:
    """Cut off inside a character, say. In the wrong encoding, most of it would be damaged."""
    return text.count("\ufffd") * 10 <= len(_ASCII.sub("", text))


def _is_western(text: str) -> bool:
    return _is_text(text) and len(_ASCII.sub("", text)) * 10 < len(text)
