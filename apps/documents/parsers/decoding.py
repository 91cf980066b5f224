"""Bytes to text, for the encodings that Korean offices save in."""

import codecs
import re

from apps.documents.blocks import Unreadable
from apps.language.text import normalize

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_BINARY = re.compile("[\x00-\x08\x0e-\x19]")


def decode(content: bytes) -> str:
    marked = [encoding for mark, encoding in _MARKS if content.startswith(mark)]
    for encoding in marked or ("utf-8", "cp949"):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        # A stray control character is dropped; many of them mean that this is not text.
        if len(_BINARY.findall(text)) <= len(text) // 100:
            return normalize(text)
    raise Unreadable("unsupported_format")
