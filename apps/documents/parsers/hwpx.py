"""Walk an HWPX document's sections."""

import re
from collections.abc import Mapping

from apps.documents.blocks import Block, Category, Parsed, Unreadable
from apps.documents.parsers import charts, pictures
from apps.documents.parsers.flow import Flow, as_category, plain
from apps.documents.parsers.grids import Cell, grid_blocks
from apps.documents.parsers.markup import Element, name_of, number, parse_xml
from apps.documents.parsers.numbering import Level, Numbering, numeral

_SECTION = re.compile(r"Contents/section(\d+)\.xml")
_SPACES = {"tab": " ", "lineBreak": "\n", "nbSpace": " ", "fwSpace": " ", "hyphen": "-"}
_MARGINS = {"header": Category.HEADER, "footer": Category.FOOTER}
# Memos and hidden comments are not printed, and a field's parameters are no text.
_UNPRINTED = ("fieldBegin", "hiddenComment", "linesegarray", "shapeComment")


def parse_hwpx(parts: Mapping[str, bytes]) -> Parsed:
    sections = sorted(
        (int(found[1]), name) for name in parts if (found := _SECTION.fullmatch(name))
    )
    if not sections:
        raise Unreadable("corrupt")
    walk = _Walk(parts)
    blocks = [block for _, name in sections for block in walk.body(parse_xml(parts[name]))]
    for name in parts:
        if name.startswith("Contents/masterpage"):
            blocks += as_category(walk.inside(parse_xml(parts[name])), Category.HEADER)
    return Parsed(blocks)


class _Walk:
    def __init__(self, parts: Mapping[str, bytes]) -> None:
        self.parts = parts
        head = parse_xml(parts.get("Contents/header.xml", b"<head/>"))
        self.heads = {p.get("id"): p.find(".//{*}heading") for p in head.iter("{*}paraPr")}
        self.bullets = {b.get("id"): b.get("char", "") for b in head.iter("{*}bullet")}
        self.numberings = {n.get("id"): _numbering(n) for n in head.iter("{*}numbering")}
        manifest = parse_xml(parts.get("Contents/content.hpf", b"<package/>"))
        self.files = {item.get("id"): item.get("href") for item in manifest.iter("{*}item")}
        self.outline = "1"
        self.is_deleted = False

    def body(self, parent: Element) -> list[Block]:
        return [block for p in parent.iterfind("{*}p") for block in self._paragraph(p)]

    def inside(self, element: Element | None) -> list[Block]:
        lists = [] if element is None else element.iterfind("{*}subList")
        return [block for sub_list in lists for block in self.body(sub_list)]

    def _paragraph(self, paragraph: Element) -> list[Block]:
        if (section := paragraph.find("{*}run/{*}secPr")) is not None:
            self.outline = section.get("outlineShapeIDRef", self.outline)
        flow = self._numbered(self.heads.get(paragraph.get("paraPrIDRef")))
        for child in paragraph:
            self._visit(child, flow)
        return flow.blocks()

    def _numbered(self, head: Element | None) -> Flow:
        if head is None or (kind := head.get("type")) == "NONE":
            return Flow()
        if kind == "BULLET":
            return Flow(self.bullets.get(head.get("idRef")) or "•")
        depth = number(head, "level") + 1
        numbering = self.numberings.get(self.outline if kind == "OUTLINE" else head.get("idRef"))
        label = numbering.next_label(depth) if numbering else ""
        return Flow(label, depth if kind == "OUTLINE" and depth <= 3 else None)

    def _visit(self, element: Element, flow: Flow) -> None:
        match name := name_of(element):
            case "t":
                self._text(element, flow)
            case "tbl":
                flow.insert(self._table(element))
            case "footNote" | "endNote":
                flow.anchor(as_category(self.inside(element), Category.FOOTNOTE))
            case "header" | "footer":
                flow.anchor(as_category(self.inside(element), _MARGINS[name]))
            case "equation":
                flow.equation(element.findtext("{*}script") or "")
            case "pic":
                image = element.find("{*}img")
                href = None if image is None else self.files.get(image.get("binaryItemIDRef"))
                flow.anchor(pictures.figure(self.parts.get(href or ""), self._caption(element)))
            case "chart":
                values = self.parts.get(element.get("chartIDRef", ""))
                flow.anchor(charts.chart(values, self._caption(element)))
            case "caption":
                flow.anchor(as_category(self.inside(element), Category.CAPTION))
            case "subList":
                flow.anchor(self.body(element))
            case "autoNum":
                flow.write(_auto_number(element))
            case "compose":
                flow.write(element.get("composeText"))
            case "dutmal":
                flow.write(
                    f"{element.findtext('{*}mainText', '')}({element.findtext('{*}subText', '')})"
                )
            case "textart":
                flow.write(f" {element.get('text', '')} ")
            case "switch":
                for alternative in element[:1]:
                    self._visit(alternative, flow)
            case _ if name in _SPACES:
                flow.write(_SPACES[name])
            case _ if name not in _UNPRINTED:
                for child in element:
                    self._visit(child, flow)

    def _text(self, element: Element, flow: Flow) -> None:
        flow.write(None if self.is_deleted else element.text)
        for child in element:
            if (name := name_of(child)) in ("deleteBegin", "deleteEnd"):
                self.is_deleted = name == "deleteBegin"
            self._visit(child, flow)
            flow.write(None if self.is_deleted else child.tail)

    def _caption(self, element: Element) -> str:
        return plain(self.inside(element.find("{*}caption")))

    def _table(self, table: Element) -> list[Block]:
        cells = []
        for row, line in enumerate(table.iterfind("{*}tr")):
            for column, cell in enumerate(line.iterfind("{*}tc")):
                at, span = cell.find("{*}cellAddr"), cell.find("{*}cellSpan")
                place = number(at, "rowAddr", row), number(at, "colAddr", column)
                size = number(span, "rowSpan", 1), number(span, "colSpan", 1)
                cells.append(Cell(*place, *size, self.inside(cell)))
        return list(grid_blocks(cells, self._caption(table)))


def _numbering(element: Element) -> Numbering:
    return Numbering(
        {
            number(head, "level"): Level(
                head.text or "", head.get("numFormat", ""), number(head, "start", 1) or 1
            )
            for head in element.iter("{*}paraHead")
        }
    )


def _auto_number(element: Element) -> str:
    if "PAGE" in element.get("numType", ""):
        return ""
    shape = element.find("{*}autoNumFormat")
    shape = {} if shape is None else shape.attrib
    value = numeral(number(element, "num"), shape.get("type", ""))
    return f"{shape.get('prefixChar', '')}{value}{shape.get('suffixChar', '')}"
