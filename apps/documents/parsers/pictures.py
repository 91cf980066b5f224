"""Pictures inside a document, saved again in a form that is safe to serve and small to keep."""

import io
import re

from PIL import Image

from apps.documents.content.blocks import Block, Category, Figure, Paragraph
from apps.documents.parsers import limits

Image.MAX_IMAGE_PIXELS = limits.MOST_PIXELS
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
# What a phone saves: HEIC, under any of its brands
HEIC = re.compile(rb"....ftyp(?:hei[cxms]|hev[cxms]|m[is]f1)", re.DOTALL)
# About an A4 page at 250 dots an inch. OCR gains nothing from more.
LONGEST_READ_SIDE = 2900
# Smaller ones are bullets, seals and logos.
SMALLEST_SIDE = 100
# Large enough for a scanned page to be read by OCR.
_LONGEST_SIDE = 2000


def opened(content: bytes) -> Image.Image:
    if not HEIC.match(content):
        return Image.open(io.BytesIO(content), formats=_FORMATS)
    # Imported here: few files are HEIC.
    from pillow_heif import register_heif_opener

    register_heif_opener(thumbnails=False)
    return Image.open(io.BytesIO(content), formats=["HEIF"])


def figure(content: bytes | None, caption: str = "", text: str = "") -> list[Block]:
    try:
        with opened(content or b"") as picture:
            image = encoded(picture) if min(picture.size) >= SMALLEST_SIDE else b""
    except (OSError, ValueError, EOFError, SyntaxError, Image.DecompressionBombError):
        image = b""
    if image or text:
        return [Figure(image, caption, text=text)]
    return [Paragraph(caption, category=Category.CAPTION)] if caption else []


def encoded(picture: Image.Image) -> bytes:
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    saved = io.BytesIO()
    on_white(picture).save(saved, "JPEG", quality=85)
    return saved.getvalue()


def on_white(picture: Image.Image) -> Image.Image:
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    paper = Image.new("RGBA", picture.size, "white")
    return Image.alpha_composite(paper, picture.convert("RGBA")).convert("RGB")
