"""Choose a parser by the file's content. Each is imported when needed, which keeps the servers small."""

import re

from apps.documents.chunking.chunker import chunk
from apps.documents.content.blocks import Parsed, Reading
from apps.documents.parsers import markdown, records, webpage
from apps.documents.parsers.pictures import HEIC
from apps.documents.parsers.scans import with_pictured_tables_read, with_scans_read
from apps.documents.parsers.sheets import parse_sheets
from apps.files.decoding import decode, decode_exactly
from apps.files.packages import Package
from apps.files.sheets import COMPOUND, sheets_of
from apps.files.sheets.separated import separated_sheet, separator_of
from apps.files.unreadable import Unreadable

_PHOTO = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0", re.DOTALL
)
_PDF = re.compile(rb"(?:^|[\0-\x1f\xbf])%PDF-\d")
_TEXT_NAME = re.compile(r"\.(?:md|txt|csv|tsv|html?|jsonl?)$", re.IGNORECASE)
_KNOWN_NAME = re.compile(
    r"\.(?:hwpx?|pdf|docx|pptx|xlsx?|zip|md|txt|csv|tsv|html?|png|jpe?g|hei[cf])$", re.IGNORECASE
)


def is_archive(content: bytes) -> bool:
    return content.startswith((b"PK\3\4", b"PK\5\6")) and not (
        {"mimetype", "[Content_Types].xml", "Contents/section0.xml"} & set(Package(content))
    )


def read_file(content: bytes, filename: str, scans_among_text: bool = False) -> Reading:
    if not content:
        raise Unreadable("empty")
    if parsed := _parse_binary(content):
        # A PDF decides page by page whether it needs OCR, as its pictures may lie under their text.
        if scans_among_text and _is_pdf(content):
            parsed = with_pictured_tables_read(parsed)
        return chunk(with_scans_read(parsed, scans_among_text and not _is_pdf(content)), filename)
    try:
        text = decode(content)
    except Unreadable:
        code = "corrupt" if _KNOWN_NAME.search(filename) else "unsupported_format"
        raise Unreadable(code, "encoding" if _TEXT_NAME.search(filename) else "") from None
    if records.is_records(text) or filename.lower().endswith((".json", ".jsonl")):
        return records.read_records(text, filename)
    return chunk(_parse_text(text, content, filename, scans_among_text), filename)


def _is_pdf(content: bytes) -> bool:
    return not content.startswith((b"PK\3\4", COMPOUND)) and bool(_PDF.search(content[:1024]))


def _parse_binary(content: bytes) -> Parsed | None:
    if content.startswith(b"PK\3\4"):
        return _parse_package(content)
    if content.startswith((COMPOUND, b"HWP Document File V")):
        return _parse_compound(content)
    if (is_photo := _PHOTO.match(content) or HEIC.match(content)) or _is_pdf(content):
        from apps.documents.parsers.pdf import layout, pages

        return layout.laid_out((pages.photo_pages if is_photo else pages.pdf_pages)(content))
    return None


def _parse_hangul(content: bytes) -> Parsed:
    from apps.documents.parsers import hwp, hwpx

    return hwpx.parse_hwpx(hwp.open_hangul(content))


def _parse_compound(content: bytes) -> Parsed:
    import olefile

    if not content.startswith(COMPOUND):
        return _parse_hangul(content)
    with olefile.OleFileIO(content) as compound:
        if compound.exists("FileHeader"):
            return _parse_hangul(content)
        if compound.exists("EncryptedPackage"):
            raise Unreadable("password_protected")
        if compound.exists("Workbook") or compound.exists("Book"):
            return parse_sheets(sheets_of(content))
    raise Unreadable("unsupported_format", "old_office")


def _parse_package(content: bytes) -> Parsed:
    package = Package(content)
    if any(name.startswith("Contents/") for name in package):
        return _parse_hangul(content)
    if main := next(
        (name for name in package if re.fullmatch(r"word/document\d*\.xml", name)), None
    ):
        from apps.documents.parsers.word import parse_docx

        return parse_docx(package, main)
    if "ppt/presentation.xml" in package:
        from apps.documents.parsers.slides import parse_pptx

        return parse_pptx(content)
    if "content.xml" in package or any(name.startswith("xl/") for name in package):
        return parse_sheets(sheets_of(content))
    raise Unreadable("unsupported_format")


def _parse_text(text: str, content: bytes, filename: str, scans_among_text: bool) -> Parsed:
    name = filename.lower()
    if re.match(r"\s*<.{0,4000}?HWPML[\s>]", text, re.DOTALL):
        from apps.documents.parsers.hwpml import parse_hwpml

        undeclared = re.sub(r"^\s*<\?xml.*?\?>", "", decode_exactly(content))
        return with_scans_read(parse_hwpml(undeclared.encode()), scans_among_text)
    if text.startswith("{\\rtf"):
        raise Unreadable("unsupported_format", "old_office")
    is_markdown = markdown.is_markdown(text) and not name.endswith((".csv", ".tsv"))
    if (webpage.is_html(text) and not (is_markdown and name.endswith(".md"))) or (
        name.endswith((".html", ".htm")) and "</" in text
    ):
        return webpage.parse_html(text)
    if not is_markdown and (separator := separator_of(text, name.endswith((".csv", ".tsv")))):
        return parse_sheets([separated_sheet(text, separator)])
    return markdown.parse_text(text, name.endswith((".md", ".markdown")))
