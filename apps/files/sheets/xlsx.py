"""XLSX. Its XML is walked directly, as the libraries that give values give no looks, or are slow."""

import datetime
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from lxml import etree

from apps.files import drawingml, limits
from apps.files.looks import Look
from apps.files.markup import Element, attribute, is_on, is_set, name_of, number, parse_xml
from apps.files.packages import Package
from apps.files.sheets.number_formats import BUILT_IN, number_format
from apps.files.sheets.sheet import Gap, Place, StoredSheet
from apps.files.sheets.styles import CellStyle
from apps.files.unreadable import Unreadable

Text = str | list[tuple[str, Look | None]]
_WORKBOOK = "xl/workbook.xml"
_MOST_COLUMNS = 16_384
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")  # _x000D_
_OFFSETS = {"superscript": Look.RAISED, "subscript": Look.LOWERED}
# A table's style, a conditional format or a picture may put a colour behind a cell that has none.
_MAY_BE_COLOURED = re.compile(rb"<(?:\w+:)?(?:tablePart|conditionalFormatting|picture)\b")
_EPOCH = datetime.datetime(1899, 12, 30)


def xlsx_sheets(package: Package) -> Iterator[StoredSheet]:
    if _WORKBOOK not in package:
        raise Unreadable("unsupported_format")
    root, links = parse_xml(package[_WORKBOOK]), package.relations(_WORKBOOK)
    book = _Book(package, root, list(links.values()))
    for listed in root.iterfind("{*}sheets/{*}sheet"):
        sheet = StoredSheet(listed.get("name", ""), listed.get("state", "visible") != "visible")
        if (part := links.get(attribute(listed, "id"), "")) in package:
            book.fill(sheet, package[part])
            for linked in package.relations(part).values():
                _read_attachment(sheet, package, linked)
        yield sheet


class _Book:
    def __init__(self, package: Package, root: Element, parts: list[str]) -> None:
        def part(ending: str) -> bytes:
            names = (name for name in [*parts, *package] if name.lower().endswith(ending))
            return next((package[name] for name in names if name in package), b"<none/>")

        self._strings = [_text(item) for item in _elements(part("sharedstrings.xml"), "si")]
        self._from_1904 = is_on(attribute(root.find("{*}workbookPr"), "date1904"))
        # Such a file was written by a program that computes nothing, and saves 0 for each formula.
        self._is_uncomputed = is_on(attribute(root.find("{*}calcPr"), "fullCalcOnLoad"))
        self._plain = CellStyle(number_format("General", self._from_1904))
        self._styles: dict[str, CellStyle] = {}
        self._white_on_nothing: set[str] = set()
        self._read_styles(parse_xml(part("styles.xml")))

    def _read_styles(self, root: Element) -> None:
        codes = BUILT_IN | {
            number(shape, "numFmtId"): shape.get("formatCode", "")
            for shape in root.iterfind("{*}numFmts/{*}numFmt")
        }
        fonts = dict(enumerate(_choices(root.find("{*}fonts"))))
        fills = dict(enumerate(_choices(root.find("{*}fills"))))
        for at, style in enumerate(_choices(root.find("{*}cellXfs"))):
            font, fill = fonts.get(number(style, "fontId")), fills.get(number(style, "fillId"))
            ink, look = _colour(font, "{*}color"), _look(font)
            if not number(style, "fillId") and ink == "white":
                self._white_on_nothing.add(str(at))
            elif ink and ink == _colour(fill, "*[@patternType='solid']/{*}fgColor"):
                look = Look.HIDDEN
            code = codes.get(number(style, "numFmtId"), "General")
            self._styles[str(at)] = CellStyle(number_format(code, self._from_1904), look)

    def fill(self, sheet: StoredSheet, content: bytes) -> None:
        styles = self._styles
        if self._white_on_nothing and not _MAY_BE_COLOURED.search(content):
            unseen = self._white_on_nothing
            styles = styles | {key: replace(styles[key], look=Look.HIDDEN) for key in unseen}
        row, filled = -1, 0
        for element in _elements(content, "row", "col", "mergeCell"):
            if (name := name_of(element)) == "row":
                row = number(element, "r", row + 2) - 1
                if _is_hidden(element, "ht"):
                    sheet.hidden_rows.add(row)
                self._read_row(sheet, row, element, styles)
                if (filled := filled + len(sheet.cells.get(row, ()))) > limits.MOST_CELLS:
                    raise Unreadable("too_large", "cells")
            elif name == "mergeCell":
                first, _, last = element.get("ref", "").partition(":")
                (top, left), (bottom, right) = _place(first), _place(last or first)
                sheet.merges.append((top, left, bottom - top + 1, right - left + 1))
            elif _is_hidden(element, "width"):
                last = min(number(element, "max"), _MOST_COLUMNS)
                sheet.hidden_columns.update(range(max(number(element, "min") - 1, 0), last))

    def _read_row(
        self, sheet: StoredSheet, row: int, line: Element, styles: dict[str, CellStyle]
    ) -> None:
        column = -1
        for cell in line:
            address = cell.get("r")
            column = _column(address.rstrip("0123456789")) if address else column + 1
            if not len(cell):
                continue
            kind, style = cell.get("t", "n"), styles.get(cell.get("s", "0"), self._plain)
            value: Text = ""
            is_formula = False
            for part in cell:
                # The last letter tells <v>, <f> and <is> apart, in any namespace.
                if (ending := part.tag[-1]) == "v":
                    value = part.text or value
                elif ending == "f":
                    is_formula = True
                elif ending == "s":
                    value = _text(part)
            if is_formula and (
                (not value and kind != "str") or (self._is_uncomputed and value == "0")
            ):
                sheet.gaps[Gap.UNSAVED_FORMULA].append((row, column))
            elif value:
                self._put(sheet, row, column, kind, value, style)

    def _put(
        self, sheet: StoredSheet, row: int, column: int, kind: str, value: Text, style: CellStyle
    ) -> None:
        if kind == "s" and isinstance(value, str):
            value = self._strings[int(value)]
        if not isinstance(value, str):
            style.put_runs(sheet, row, column, value)
        elif kind == "n":
            try:
                amount = float(value)
            except ValueError:
                style.put_text(sheet, row, column, value)
            else:
                style.put_number(sheet, row, column, amount)
        elif kind == "e":
            sheet.gaps[Gap.CELL_ERROR].append((row, column))
        elif kind == "b":
            style.put_text(sheet, row, column, "TRUE" if is_on(value) else "FALSE")
        elif kind == "d":
            dated = value if "-" in value[:5] else f"{_EPOCH:%Y-%m-%d}T{value.lstrip('T')}"
            since = datetime.datetime.fromisoformat(dated).replace(tzinfo=None) - _EPOCH
            style.put_number(sheet, row, column, since / datetime.timedelta(1))
        else:
            style.put_text(sheet, row, column, value)


def _elements(content: bytes, *names: str) -> Iterator[Element]:
    """One after another, each let go of once it has been read."""
    if b"<!DOCTYPE" in content[:1000]:
        raise Unreadable("corrupt")
    found = etree.iterparse(
        io.BytesIO(content),
        tag=[f"{{*}}{name}" for name in names],
        resolve_entities=False,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    for _event, element in found:
        yield element
        element.clear()


def _choices(listing: Element | None) -> list[Element]:
    """한셀 writes an entry twice, once for itself and once for other programs."""
    entries = [] if listing is None else list(listing)
    return [entry[-1][0] if name_of(entry) == "AlternateContent" else entry for entry in entries]


def _text(item: Element) -> Text:
    if len(item) == 1 and item[0].tag[-1] == "t":
        return _unescaped(item[0].text)
    return [
        (_unescaped(part.text), None)
        if name_of(part) == "t"
        else (_unescaped(part.findtext("{*}t")), _own_look(part.find("{*}rPr")))
        for part in item
        if name_of(part) in ("t", "r")
    ]


def _unescaped(text: str | None) -> str:
    if not text or "_x" not in text:
        return text or ""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)


def _own_look(font: Element | None) -> Look | None:
    return None if font is None else _look(font)


def _look(font: Element | None) -> Look:
    if font is None:
        return Look.PLAIN
    if is_set(font.find("{*}strike")):
        return Look.STRUCK
    return _OFFSETS.get(attribute(font.find("{*}vertAlign")), Look.PLAIN)


def _colour(parent: Element | None, path: str) -> str:
    """Equal for colours that are written alike, and empty for the automatic one."""
    if parent is None or (colour := parent.find(path)) is None:
        return ""
    tint = colour.get("tint", "0")
    if colour.get("rgb"):
        written = f"#{colour.get('rgb')[-6:].upper()}"
    else:
        written = "".join(
            f"{key} {colour.get(key)}" for key in ("theme", "indexed") if key in colour.attrib
        )
    if float(tint):
        return f"{written} {tint}"
    whites = ("#FFFFFF", "theme 0", "indexed 1", "indexed 9")
    return "white" if written in whites else "" if written == "indexed 64" else written


def _is_hidden(line: Element, size: str) -> bool:
    return is_on(line.get("hidden")) or not float(line.get(size) or 1)


@cache
def _column(letters: str) -> int:
    column = 0
    for letter in letters.replace("$", "").upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return column - 1


def _place(address: str) -> Place:
    letters = address.rstrip("0123456789")
    return int(address[len(letters) :] or 1) - 1, max(_column(letters), 0)


def _read_attachment(sheet: StoredSheet, package: Package, part: str) -> None:
    if part not in package or not part.endswith(".xml"):
        return
    if "comment" in part.lower():
        notes = parse_xml(package[part]).iter("{*}comment")
        sheet.gaps[Gap.COMMENT] += (_place(note.get("ref", "")) for note in notes)
    elif "drawing" in part:
        anchors = [
            (_corner(anchor, "from"), anchor) for anchor in _choices(parse_xml(package[part]))
        ]
        for corner, anchor in sorted(anchors, key=lambda pair: pair[0]):
            _read_shapes(sheet, anchor, corner)


def _corner(anchor: Element, name: str) -> Place:
    row, column = (anchor.findtext(f"{{*}}{name}/{{*}}{axis}") or 0 for axis in ("row", "col"))
    return int(row), int(column)


def _read_shapes(sheet: StoredSheet, anchor: Element, corner: Place) -> None:
    # A shape that is sized with its cells shrinks to nothing when they are hidden.
    is_folded = anchor.get("editAs", "twoCell") == "twoCell" and any(
        start < end and hidden.issuperset(range(start, end))
        for start, end, hidden in zip(
            corner, _corner(anchor, "to"), (sheet.hidden_rows, sheet.hidden_columns), strict=True
        )
    )
    for shape in anchor.iter("{*}sp"):
        groups = shape.iterancestors("{*}grpSp")
        is_hidden = is_folded or any(map(drawingml.is_hidden_shape, [shape, *groups]))
        for paragraph in shape.iterfind("{*}txBody/{*}p"):
            runs = drawingml.runs_of(paragraph)
            seen = [(text, Look.HIDDEN if is_hidden else look) for text, look in runs]
            sheet.text_boxes.append(sheet.read(corner, seen))
