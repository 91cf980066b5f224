"""Read a small spreadsheet as offices save it: XLSX, XLS, ODS, CSV, or a web page named .xls."""

import codecs
import csv
import io
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lxml.etree
import lxml.html
from django.core.files import File
from django.utils.translation import gettext as _

from apps.language.text import normalize
from apps.tenants.refusals import Refusal, TooLarge

LARGEST_BYTES = 5 * 1024**2
_READING_SECONDS = 30
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DELIMITERS = ",\t;|"
_WIDEST_SPAN = 100


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[list[str]]
    """The first is row 1 as the spreadsheet program numbers it. A date is YYYY-MM-DD."""


class UnreadableSheet(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "unreadable", _("표를 읽지 못했습니다. 암호를 풀고 XLSX나 CSV로 다시 저장해 주세요.")
        )


def read_sheets(file: File[Any]) -> list[Sheet]:
    """By its content, whatever its name says. Hidden sheets are left out."""
    content = file.read(LARGEST_BYTES + 1)
    if len(content) > LARGEST_BYTES:
        raise TooLarge(LARGEST_BYTES)
    if content.startswith((_ZIP, _OLE)):
        return _workbook(content)
    text = _decoded(content)
    if text.lstrip().startswith("<") and re.search("<table", text, re.IGNORECASE):
        return _web_page(text)
    return [Sheet("", _delimited(text))]


def _workbook(content: bytes) -> list[Sheet]:
    # One stray cell far away makes the reader allocate the whole grid, so it gets its own process.
    child = [sys.executable, "-P", str(Path(__file__).with_name("workbook.py"))]
    try:
        done = subprocess.run(
            child, input=content, capture_output=True, timeout=_READING_SECONDS, check=True
        )
    except subprocess.SubprocessError:
        raise UnreadableSheet from None
    return [Sheet(name, rows) for name, rows in json.loads(done.stdout)]


def _decoded(content: bytes) -> str:
    encodings = ["utf-8-sig", "cp949"]
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif content.count(0) > len(content) // 8:
        # UTF-16 with no mark: each Latin letter and digit brings a zero byte. A stray one is dropped.
        encodings = ["utf-16-le" if content[1::2].count(0) > content[::2].count(0) else "utf-16-be"]
    for encoding in encodings:
        try:
            return normalize(content.decode(encoding))
        except UnicodeDecodeError:
            continue
    raise UnreadableSheet


def _delimited(text: str) -> list[list[str]]:
    if hint := re.match(r"sep=(.)\n", text):
        text, delimiters = text[hint.end() :], hint[1]
    else:
        delimiters = _DELIMITERS

    def rows(source: str, delimiter: str) -> list[list[str]]:
        return list(csv.reader(io.StringIO(source), delimiter=delimiter, skipinitialspace=True))

    def evenness(delimiter: str) -> tuple[int, int]:
        """The true delimiter cuts the most rows into the same number of cells."""
        widths = [len(row) for row in rows(text[:20_000], delimiter) if len(row) > 1]
        return max(((widths.count(width), width) for width in set(widths)), default=(0, 0))

    try:
        return rows(text, max(delimiters, key=evenness))
    except (csv.Error, ValueError):
        raise UnreadableSheet from None


def _web_page(text: str) -> list[Sheet]:
    try:
        page = lxml.html.document_fromstring(text.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    except lxml.etree.LxmlError:
        raise UnreadableSheet from None
    rows: list[list[str]] = []
    # By column: the last row that a merged cell from above still covers.
    covered: dict[int, int] = {}
    for number, line in enumerate(page.iter("tr")):
        row: list[str] = []
        rows.append(row)
        for cell in line.iterchildren("td", "th"):
            while covered.get(len(row), -1) >= number:
                row.append("")
            for part in range(_span(cell.get("colspan"))):
                covered[len(row)] = number + _span(cell.get("rowspan")) - 1
                row.append("" if part else cell.text_content())
    return [Sheet("", rows)]


def _span(given: str | None) -> int:
    return max(1, min(int(given[:4]), _WIDEST_SPAN)) if given and given.isdecimal() else 1
