"""Pictures inside a document, saved again in a form that is safe to serve and small to keep."""

import io

from PIL import Image

from apps.documents.blocks import Block, Category, Figure, Paragraph
from apps.documents.parsers import limits

Image.MAX_IMAGE_PIXELS = limits.MOST_PIXELS
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
# Smaller ones are bullets, seals and logos.
SMALLEST_SIDE = 100
# Large enough for a scanned page to be read by OCR.
_LONGEST_SIDE = 2000


def figure(content: bytes | None, caption: str = "", text: str = "") -> list[Block]:
    try:
        with Image.open(io.BytesIO(content or b""), formats=FORMATS) as picture:
            image = encoded(picture) if min(picture.size) >= SMALLEST_SIDE else b""
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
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
