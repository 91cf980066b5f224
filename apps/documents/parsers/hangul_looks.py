"""How 한글's character shapes look, in HWPX and HWPML."""

import re

from apps.files.looks import Look
from apps.files.markup import Element, name_of

_WHITE = ("#FFFFFF", "16777215")
_NO_SHADE = ("none", "#FFFFFFFF", "4294967295", *_WHITE)
# What may lie behind a page's text: a picture sent back, a master page, a page's own fill.
_BACKDROP = re.compile(rb"BEHIND_TEXT|BehindText|<(?:\w+:)?masterPage\b|<MASTERPAGE\b")


class HangulLooks:
    def __init__(self, head: Element) -> None:
        self._looks: dict[str, Look] = {}
        self._white: set[str] = set()
        self._filled = {
            _field(fill, "id") for fill in head.iter("{*}borderFill", "BORDERFILL") if _paints(fill)
        }
        self._filled_paragraphs = {
            _field(shape, "id")
            for shape in head.iter("{*}paraPr", "PARASHAPE")
            if any(map(self._is_filled, shape.iter("{*}border", "PARABORDER")))
        }
        for shape in head.iter("{*}charPr", "CHARSHAPE"):
            self._looks[key := _field(shape, "id")] = _look(shape)
            is_bare = _field(shape, "shadeColor") in ("", *_NO_SHADE) and not self._is_filled(shape)
            if _field(shape, "textColor").upper() in _WHITE and is_bare and not _is_edged(shape):
                self._white.add(key)
        self._is_paper_white = False

    def open_section(self, section: Element, source: bytes) -> None:
        fills = section.iter("{*}pageBorderFill", "PAGEBORDERFILL")
        self._is_paper_white = bool(self._white) and not (
            _BACKDROP.search(source) or any(map(self._is_filled, fills))
        )

    def of(self, run: Element) -> Look:
        key = run.get("charPrIDRef") or run.get("CharShape")
        if key in self._white and self._is_paper_white:
            # 한글 has no hidden text, so people make it white. A cell or a shape may have a colour.
            paragraph = run.getparent()
            shape = paragraph.get("paraPrIDRef") or paragraph.get("ParaShape")
            is_body = name_of(paragraph.getparent()) in ("sec", "SECTION")
            if is_body and shape not in self._filled_paragraphs:
                return Look.HIDDEN
        return self._looks.get(key, Look.PLAIN)

    def _is_filled(self, element: Element) -> bool:
        names = ("borderFillIDRef", "BorderFillId", "BorderFill", "BorferFill")
        return any(element.get(name) in self._filled for name in names)


def _field(element: Element, name: str) -> str:
    """HWPML spells HWPX's names with a capital."""
    return str(element.get(name) or element.get(name[0].upper() + name[1:], ""))


def _paints(fill: Element) -> bool:
    plain = fill.iter("{*}winBrush", "WINDOWBRUSH")
    others = fill.iter("{*}gradation", "{*}imgBrush", "GRADATION", "IMAGEBRUSH")
    return bool(list(others)) or any(_field(brush, "faceColor") not in _NO_SHADE for brush in plain)


def _kinds(shape: Element) -> dict[str, str]:
    return {
        name_of(part).lower(): (_field(part, "type") or _field(part, "shape")).upper()
        for part in shape
    }


def _is_edged(shape: Element) -> bool:
    kinds = _kinds(shape)
    has_relief = "emboss" in kinds or "engrave" in kinds
    return has_relief or any(kinds.get(name, "NONE") != "NONE" for name in ("outline", "shadow"))


def _look(shape: Element) -> Look:
    kinds = _kinds(shape)
    # 한글 writes 3D, which it never draws, on much text that has no line through it.
    if kinds.get("strikeout", "NONE") not in ("NONE", "3D") or kinds.get("underline") == "CENTER":
        return Look.STRUCK
    if "supscript" in kinds or "superscript" in kinds:
        return Look.RAISED
    return Look.LOWERED if "subscript" in kinds else Look.PLAIN
