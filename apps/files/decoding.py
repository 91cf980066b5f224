"""Bytes to text, for the encodings that Korean offices save in."""

import codecs

from apps.files.unreadable import Unreadable
from apps.language.text import normalize

# No Western code page: a list of addresses with one Korean name would pass for it.
_ENCODINGS = ("utf-8", "utf-8-sig", "cp949", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What some exports end with, and what would make a short one look binary.
_PADDING = b"\0\x1a"


def decode(content: bytes) -> str:
    return normalize(decode_exactly(content))


def decode_exactly(content: bytes) -> str:
    # Imported here: the servers seldom need it.
    import chardet

    found = chardet.detect(
        content.rstrip(_PADDING),
        include_encodings=_ENCODINGS,
        no_match_encoding="cp949",
        max_bytes=len(content) + 1,
    )
    try:
        # An incremental decoder forgives a file that was cut off inside its last letter.
        return codecs.getincrementaldecoder(found["encoding"] or "")().decode(content).rstrip("\0")
    except (LookupError, UnicodeError):
        raise Unreadable("unsupported_format", "encoding") from None
