"""PDF files with a text layer."""

import re
from pathlib import Path
from typing import Any

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError

from apps.documents.blocks import Block, Paragraph, Parsed, ReadingWarning, Unreadable
from apps.documents.chunking.headings import rule_heading
from apps.language import rules

MOST_PAGES = 5000
# A line that ends within this many of its own heights from the text's right edge was wrapped.
_WRAP_SLACK = 2.5
_FINISHED = re.compile(r"(?:[다요음함]\.|[>\]])\s*$")


def parse_pdf(path: Path) -> Parsed:
    blocks: list[Block] = []
    blank = []
    try:
        with pdfplumber.open(path) as pdf:
            if len(pdf.pages) > MOST_PAGES:
                raise Unreadable("too_large")
            for page in pdf.pages:
                lines = page.extract_text_lines(
                    use_text_flow=True, keep_blank_chars=True, strip=False
                )
                paragraphs = _unwrapped([line for line in lines if line["text"].strip()])
                blocks += [Paragraph(text, page.page_number) for text in paragraphs]
                if not paragraphs:
                    blank.append(page.page_number)
                page.close()
    except (Unreadable, MemoryError):
        raise
    except Exception as error:
        locked = any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args))
        raise Unreadable("password_protected" if locked else "corrupt") from error
    return Parsed(blocks, warnings=[ReadingWarning("pages_without_text", blank)] if blank else [])


def _unwrapped(lines: list[dict[str, Any]]) -> list[str]:
    """Join the lines that the page's width broke."""
    right = max((line["x1"] for line in lines), default=0)
    # Korean wraps inside words. Where a file keeps the space that ends a line, its absence says so.
    keeps_spaces = any(line["text"].endswith(" ") for line in lines)
    paragraphs: list[str] = []
    wrapped = False
    for line in lines:
        text = line["text"].lstrip()
        if wrapped and not _starts_afresh(text, paragraphs[-1]):
            paragraphs[-1] += text if keeps_spaces else f" {text}"
        else:
            paragraphs.append(text)
        wrapped = right - line["x1"] < _WRAP_SLACK * (line["bottom"] - line["top"])
    return paragraphs


def _starts_afresh(line: str, before: str) -> bool:
    if line.startswith("다.") and not _FINISHED.search(before) and not re.match(r"\s*나\.", before):
        return False
    return bool(
        rules.PARAGRAPH_MARK.match(line) or rules.item_level(line) is not None or rule_heading(line)
    )
