"""What was added to a finished page: form values, typed notes, lines through text and blots."""

import ctypes
import sys
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pypdfium2.raw as raw

from apps.documents.parsers.pdf.drawing import Patch
from apps.documents.parsers.pdf.glyphs import Box, Upright, Word

_UNSHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_WORDLESS = (raw.FPDF_FORMFIELD_PUSHBUTTON, raw.FPDF_FORMFIELD_SIGNATURE)
_MAY_COVER = (
    *(raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE, raw.FPDF_ANNOT_POLYGON, raw.FPDF_ANNOT_INK),
    *(
        raw.FPDF_ANNOT_STAMP,
        raw.FPDF_ANNOT_HIGHLIGHT,
        raw.FPDF_ANNOT_FREETEXT,
        raw.FPDF_ANNOT_WIDGET,
    ),
)
# A typed value's own size is not known, so it is given that of ordinary text, in points.
_LINE_HEIGHT = 14
_LETTER_WIDTH = 0.6


@dataclass
class Annotations:
    typed: list[Word] = field(default_factory=list)
    covers: list[Patch] = field(default_factory=list)
    struck: list[Box] = field(default_factory=list)
    redacted: list[Box] = field(default_factory=list)
    """Marked to be blacked out, which was then never done."""
    left_out: set[str] = field(default_factory=set)


def annotations_of(page: Any) -> Annotations:
    found, upright = Annotations(), Upright(page)
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, at):
            _read(annotation, page.formenv, upright, found)
            raw.FPDFPage_CloseAnnot(annotation)
    return found


def _read(annotation: Any, form: Any, upright: Upright, found: Annotations) -> None:
    if (kind := raw.FPDFAnnot_GetSubtype(annotation)) in (
        raw.FPDF_ANNOT_LINK,
        raw.FPDF_ANNOT_POPUP,
    ):
        return
    raw.FPDFAnnot_GetRect(annotation, edges := raw.FS_RECTF())
    box = _box(upright, [edges.left, edges.right], [edges.bottom, edges.top])
    is_field = kind == raw.FPDF_ANNOT_WIDGET
    text = _value(annotation, form) if is_field else _entry(annotation, b"Contents")
    is_secret = is_field and form and raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD
    if raw.FPDFAnnot_GetFlags(annotation) & _UNSHOWN or is_secret or box[0] == box[2]:
        found.left_out.update(["hidden"] if text.strip(" ☐") else [])
        return
    if is_field or kind == raw.FPDF_ANNOT_FREETEXT:
        found.typed += _placed(text, box)
    elif text.strip():
        found.left_out.add("comment")
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        found.struck += _marked(annotation, upright) or [box]
    elif kind == raw.FPDF_ANNOT_REDACT:
        found.redacted += _marked(annotation, upright) or [box]
    elif kind in _MAY_COVER:
        found.covers.append(Patch(sys.maxsize - len(found.covers), box))


def _box(upright: Upright, xs: list[float], ys: list[float]) -> Box:
    return upright.box(min(xs), min(ys), max(xs), max(ys))


def _marked(annotation: Any, upright: Upright) -> list[Box]:
    boxes, quad = [], raw.FS_QUADPOINTSF()
    for at in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, at, quad)
        xs, ys = [quad.x1, quad.x2, quad.x3, quad.x4], [quad.y1, quad.y2, quad.y3, quad.y4]
        boxes.append(_box(upright, xs, ys))
    return boxes


def _string(ask: Any) -> str:
    """PDFium is asked once for the length, and again for the text."""
    buffer = ctypes.create_string_buffer(size := ask(None, 0))
    ask(ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def _entry(annotation: Any, key: bytes) -> str:
    return _string(partial(raw.FPDFAnnot_GetStringValue, annotation, key))


def _value(widget: Any, form: Any) -> str:
    if not form or (kind := raw.FPDFAnnot_GetFormFieldType(form, widget)) < 0:
        return _entry(widget, b"V")
    if kind in _TICKED:
        return "☑" if raw.FPDFAnnot_IsChecked(form, widget) else "☐"
    options = range(raw.FPDFAnnot_GetOptionCount(form, widget) if kind in _CHOSEN else 0)
    labels = [
        _string(partial(raw.FPDFAnnot_GetOptionLabel, form, widget, at))
        for at in options
        if raw.FPDFAnnot_IsOptionSelected(form, widget, at)
    ]
    if labels or kind in _WORDLESS:
        return ", ".join(labels)
    return _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, widget))


def _placed(text: str, box: Box) -> list[Word]:
    """Each line as one word. A single line stands in the middle of a field that is made for one."""
    left, top, right, bottom = box
    if not (lines := [line.strip() for line in text.splitlines() if line.strip()]):
        return []
    height = min(_LINE_HEIGHT, (bottom - top) / len(lines))
    if len(lines) == 1 and bottom - top < 2.5 * height:
        top = (top + bottom - height) / 2
    return [
        Word(
            f"{line} ",
            left,
            top + at * height,
            min(right, left + _LETTER_WIDTH * height * len(line)),
            top + (at + 1) * height,
        )
        for at, line in enumerate(lines)
    ]
