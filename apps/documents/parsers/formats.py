"""Choose a parser by the file's content."""

from pathlib import Path

from apps.documents.blocks import Parsed, Unreadable
from apps.documents.parsers.decoding import decode
from apps.documents.parsers.markdown import parse_text


def parse(path: Path, filename: str) -> Parsed:
    content = path.read_bytes()
    if b"%PDF-" in content[:1024]:
        # Imported here, as every file starts a new process and most are not PDFs.
        from apps.documents.parsers.pdf import parse_pdf

        return parse_pdf(path)
    try:
        return parse_text(decode(content))
    except Unreadable:
        if filename.lower().endswith((".pdf", ".md", ".txt")):
            raise Unreadable("corrupt") from None
        raise
