"""Scanned pages that were pasted into a document as pictures, read by OCR."""

import io
import itertools
from dataclasses import replace

from PIL import Image, ImageOps

from apps.documents.content.blocks import Block, Figure, Parsed, ReadingWarning, Table, text_of
from apps.documents.parsers.flow import on_page

# A document with fewer characters than this beside its pictures is nothing but a pasted scan.
_SCANT_TEXT = 50
# A smaller picture has no room for legible lines of text.
_SMALLEST_PAGE = 500
# Paper is mostly of one light tone. This spares photographs, on which OCR is slow and finds nothing.
_LIGHT, _LEAST_PAPER = 160, 0.7
# Fewer letters than this are a logo's, or the labels of a drawing.
_FEWEST_LETTERS = 10
# A header and two rows have this many lines, each this much darker than the paper beside it.
_FEWEST_RULES, _RULE_CONTRAST = 4, 20


def with_scans_read(parsed: Parsed, among_text: bool) -> Parsed:
    """Without `among_text`, only a document that has next to no text of its own is read by OCR."""
    scans = [block.image for block in parsed.blocks if isinstance(block, Figure) and block.image]
    if not scans or any(w.code in ("ocr", "pages_without_text") for w in parsed.warnings):
        return parsed
    if sum(len(text_of(block)) for block in parsed.blocks) >= _SCANT_TEXT:
        return _each_read_in_place(parsed) if among_text else parsed
    read = _recognised(scans)
    if not read.blocks:
        return parsed
    return replace(
        parsed, blocks=parsed.blocks + read.blocks, warnings=parsed.warnings + read.warnings
    )


def with_pictured_tables_read(parsed: Parsed) -> Parsed:
    """A PDF's other pictures are left alone: they are many, and its text may lie over them."""
    blocks: list[Block] = []
    pages = set()
    for block in parsed.blocks:
        blocks.append(block)
        if isinstance(block, Figure) and block.image and _looks_ruled(block.image):
            read = _recognised([block.image]).blocks
            if any(isinstance(found, Table) for found in read):
                blocks += on_page(read, block.page)
                pages.add(block.page or 0)
    if not pages:
        return parsed
    others = [warning for warning in parsed.warnings if warning.code != "ocr"]
    pages.update(page for w in parsed.warnings if w.code == "ocr" for page in w.pages)
    return replace(parsed, blocks=blocks, warnings=[*others, ReadingWarning("ocr", sorted(pages))])


def _looks_ruled(image: bytes) -> bool:
    """A line across the whole picture makes its row of pixels far darker than those near it."""
    with Image.open(io.BytesIO(image)) as picture:
        if max(picture.size) < _SMALLEST_PAGE:
            return False
        grey = picture.convert("L")
    tones = list(grey.resize((1, grey.height), Image.Resampling.BOX).tobytes())
    dips = [
        min(a, c) - b > _RULE_CONTRAST for a, b, c in zip(tones, tones[3:], tones[6:], strict=False)
    ]
    rules = sum(is_dip for is_dip, _ in itertools.groupby(dips))
    return rules >= _FEWEST_RULES and _looks_like_paper(grey)


def _each_read_in_place(parsed: Parsed) -> Parsed:
    blocks: list[Block] = []
    pages: dict[str, set[int | None]] = {}
    seen = {b""}
    for block in parsed.blocks:
        blocks.append(block)
        if not isinstance(block, Figure) or block.image in seen:
            continue
        seen.add(block.image)
        with Image.open(io.BytesIO(block.image)) as picture:
            if max(picture.size) < _SMALLEST_PAGE or not _looks_like_paper(picture):
                continue
        read = _recognised([block.image]).blocks
        if sum(map(str.isalpha, "".join(map(text_of, read)))) >= _FEWEST_LETTERS:
            blocks += on_page(read, block.page)
            pages.setdefault("ocr", set()).add(block.page)
        elif min(picture.size) >= _SMALLEST_PAGE:  # A narrower strip is a letterhead.
            pages.setdefault("unread_picture", set()).add(block.page)
    warnings = [ReadingWarning(code, sorted(filter(None, pages[code]))) for code in sorted(pages)]
    return replace(parsed, blocks=blocks, warnings=parsed.warnings + warnings)


def _looks_like_paper(picture: Image.Image) -> bool:
    tones = ImageOps.autocontrast(picture.convert("L")).histogram()
    return sum(tones[_LIGHT:]) >= _LEAST_PAPER * sum(tones) and any(tones[:_LIGHT])


def _recognised(images: list[bytes]) -> Parsed:
    # Imported here: the servers seldom need it.
    from apps.documents.parsers.pdf import layout, pages

    return layout.laid_out([page for image in images for page in pages.photo_pages(image)])
