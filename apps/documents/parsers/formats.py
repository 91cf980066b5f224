"""Choose a parser by the file's content. Each is imported when needed, as every file starts a process."""

import re
from dataclasses import replace

from apps.documents.blocks import Figure, Parsed, Reading, Unreadable, text_of
from apps.documents.chunking.chunker import chunk
from apps.documents.parsers import markdown, records, sheets, webpage
from apps.documents.parsers.decoding import decode, decode_exactly
from apps.documents.parsers.packages import Package

_COMPOUND = b"\xd0\xcf\x11\xe0"
_PHOTO = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0", re.DOTALL
)
_KNOWN_NAME = re.compile(
    r"\.(?:hwpx?|pdf|docx|pptx|xlsx?|zip|md|txt|csv|tsv|html?|png|jpe?g)$", re.IGNORECASE
)
# A document with fewer characters than this beside its pictures is a pasted scan.
_SCANT_TEXT = 50


def is_archive(content: bytes) -> bool:
    return content.startswith((b"PK\3\4", b"PK\5\6")) and not (
        {"mimetype", "[Content_Types].xml", "Contents/section0.xml"} & set(Package(content))
    )


def read_file(content: bytes, filename: str) -> Reading:
    if not content:
        raise Unreadable("empty")
    if parsed := _parse_binary(content):
        return chunk(_with_scans_read(parsed), filename)
    try:
        text = decode(content)
    except Unreadable:
        raise Unreadable(
            "corrupt" if _KNOWN_NAME.search(filename) else "unsupported_format"
        ) from None
    if records.is_records(text) or filename.lower().endswith((".json", ".jsonl")):
        return records.read_records(text, filename)
    return chunk(_parse_text(text, content, filename), filename)


def _parse_binary(content: bytes) -> Parsed | None:
    if content.startswith(b"PK\3\4"):
        return _parse_package(content)
    if content.startswith((_COMPOUND, b"HWP Document File V")):
        return _parse_compound(content)
    if (is_photo := _PHOTO.match(content)) or re.search(
        rb"(?:^|[\0-\x1f\xbf])%PDF-\d", content[:1024]
    ):
        from apps.documents.parsers.pdf import layout, pages

        return layout.laid_out((pages.photo_pages if is_photo else pages.pdf_pages)(content))
    return None


def _parse_hangul(content: bytes) -> Parsed:
    from apps.documents.parsers import hwp, hwpx

    return hwpx.parse_hwpx(hwp.open_hangul(content))


def _parse_compound(content: bytes) -> Parsed:
    import olefile

    if not content.startswith(_COMPOUND):
        return _parse_hangul(content)
    with olefile.OleFileIO(content) as compound:
        if compound.exists("FileHeader"):
            return _parse_hangul(content)
        if compound.exists("EncryptedPackage"):
            raise Unreadable("password_protected")
        if compound.exists("Workbook") or compound.exists("Book"):
            return sheets.parse_workbook(content)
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
    if any(name.startswith("xl/") for name in package):
        return sheets.parse_workbook(content)
    raise Unreadable("unsupported_format")


def _parse_text(text: str, content: bytes, filename: str) -> Parsed:
    name = filename.lower()
    if re.match(r"\s*<.{0,4000}?HWPML[\s>]", text, re.DOTALL):
        from apps.documents.parsers.hwpml import parse_hwpml

        undeclared = re.sub(r"^\s*<\?xml.*?\?>", "", decode_exactly(content))
        return _with_scans_read(parse_hwpml(undeclared.encode()))
    if text.startswith("{\\rtf"):
        raise Unreadable("unsupported_format", "old_office")
    is_markdown = markdown.is_markdown(text) and not name.endswith((".csv", ".tsv"))
    if (webpage.is_html(text) and not (is_markdown and name.endswith(".md"))) or (
        name.endswith((".html", ".htm")) and "</" in text
    ):
        return webpage.parse_html(text)
    if not is_markdown and (
        separator := sheets.separator_of(text, name.endswith((".csv", ".tsv")))
    ):
        return sheets.parse_separated(text, separator)
    return markdown.parse_text(text)


def _with_scans_read(parsed: Parsed) -> Parsed:
    scans = [block.image for block in parsed.blocks if isinstance(block, Figure) and block.image]
    if (
        not scans
        or parsed.warnings
        or sum(len(text_of(block)) for block in parsed.blocks) >= _SCANT_TEXT
    ):
        return parsed
    from apps.documents.parsers.pdf import layout, pages

    read = layout.laid_out([page for scan in scans for page in pages.photo_pages(scan)])
    if not read.blocks:
        return parsed
    return replace(parsed, blocks=parsed.blocks + read.blocks, warnings=read.warnings)
