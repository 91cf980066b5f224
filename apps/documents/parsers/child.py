"""Read one document, in a process of its own."""

from functools import partial
from pathlib import Path

from apps.documents.content.blocks import Reading
from apps.documents.parsers.archives import read_archive
from apps.documents.parsers.formats import is_archive, read_file
from apps.documents.parsers.limits import MEMORY_BYTES, SECONDS
from apps.files.child import in_child, preload

preload("apps.documents.parsers.preloaded")


def read_in_child(
    path: Path, filename: str, seconds: float = SECONDS, scans_among_text: bool = False
) -> Reading:
    """`scans_among_text` also reads pasted pages by OCR: wanted in a library, but not in a draft."""
    return in_child(partial(_read_path, path, filename, scans_among_text), seconds, MEMORY_BYTES)


def read(content: bytes, filename: str, scans_among_text: bool = False) -> Reading:
    return (read_archive if is_archive(content) else read_file)(content, filename, scans_among_text)


def _read_path(path: Path, filename: str, scans_among_text: bool) -> Reading:
    return read(path.read_bytes(), filename, scans_among_text)
