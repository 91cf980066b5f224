"""DOCX. Its XML is walked directly, as python-docx leaves out numbers, text boxes and notes."""

import re
from dataclasses import replace

from apps.documents.blocks import Block, Category, Parsed
from apps.documents.parsers import charts, pictures
from apps.documents.parsers.flow import Flow, as_category
from apps.documents.parsers.grids import Cell, grid_blocks
from apps.documents.parsers.markup import Element, name_of, number, outermost, parse_xml
from apps.documents.parsers.numbering import Level, Numbering
from apps.documents.parsers.packages import Package

_SPACES = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNPRINTED = ("del", "moveFrom", "pPr", "rPr", "Fallback", "instrText")
_HEADING_STYLE = re.compile(r"(?:heading|제목) ?(\d)|title$", re.IGNORECASE)
_MARGIN = re.compile(r"word/(header|footer)\d*\.xml")
_MATH_SIGNS = {"den": "/", "sup": "^", "sub": "_"}
_DEEPEST_STYLE = 20


def _attribute(element: Element | None, name: str = "val") -> str:
    """By its local name, as strict and transitional files differ in their namespaces."""
    items = [] if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), "")


def _whole(element: Element | None, default: int, name: str = "val") -> int:
    return number({name: _attribute(element, name)}, name, default)


def parse_docx(package: Package, main: str) -> Parsed:
    walk = _Walk(package, main)
    blocks = walk.body(parse_xml(package[main]))
    for name in package:
        if found := _MARGIN.fullmatch(name):
            blocks += as_category(walk.body(parse_xml(package[name])), Category(found[1]))
    return Parsed(blocks)


class _Walk:
    def __init__(self, package: Package, main: str) -> None:
        self.package, self.links = package, package.relations(main)
        self.styles = self._by_id("styles", "style", "styleId")
        self.notes = {kind: self._by_id(f"{kind}s", kind, "id") for kind in ("footnote", "endnote")}
        self.lists = self._by_id("numbering", "num", "numId")
        self.numberings = {
            key: Numbering(
                {_whole(lvl, 0, "ilvl") + 1: _level(lvl) for lvl in shape.iter("{*}lvl")}
            )
            for key, shape in self._by_id("numbering", "abstractNum", "abstractNumId").items()
        }
        self.begun: set[str] = set()

    def _by_id(self, part: str, name: str, key: str) -> dict[str, Element]:
        root = parse_xml(self.package.get(f"word/{part}.xml", b"<none/>"))
        return {_attribute(element, key): element for element in root.iterfind(f"{{*}}{name}")}

    def body(self, parent: Element) -> list[Block]:
        return [
            block
            for child in outermost(parent, "p", "tbl")
            for block in (self._paragraph(child) if name_of(child) == "p" else self._table(child))
        ]

    def _paragraph(self, paragraph: Element) -> list[Block]:
        styled = self._with_styles(paragraph)
        style = _attribute(styled[1].find("{*}name")) if styled[1:] else ""
        heading = _HEADING_STYLE.match(style)
        flow = Flow(self._label(styled), int(heading[1] or 1) if heading else None)
        for child in paragraph:
            self._visit(child, flow)
        return flow.blocks()

    def _with_styles(self, paragraph: Element) -> list[Element]:
        """The paragraph, its style, and the styles that this is based on."""
        chain, key = [paragraph], _attribute(paragraph.find("{*}pPr/{*}pStyle"))
        while key in self.styles and len(chain) < _DEEPEST_STYLE:
            chain.append(self.styles[key])
            key = _attribute(chain[-1].find("{*}basedOn"))
        return chain

    def _label(self, styled: list[Element]) -> str:
        def inherited(name: str) -> Element | None:
            found = (element.find(f"{{*}}pPr/{{*}}numPr/{{*}}{name}") for element in styled)
            return next((element for element in found if element is not None), None)

        if (chosen := self.lists.get(key := _attribute(inherited("numId")))) is None:
            return ""
        if not (shared := self.numberings.get(_attribute(chosen.find("{*}abstractNumId")))):
            return ""
        # Lists of one shape count on together, unless one says where it starts again.
        levels = dict(shared.levels)
        for override in chosen.iterfind("{*}lvlOverride"):
            depth = _whole(override, 0, "ilvl") + 1
            if (level := override.find("{*}lvl")) is not None:
                levels[depth] = _level(level)
            if key not in self.begun and (start := override.find("{*}startOverride")) is not None:
                shared.counts.pop(depth, None)
                levels[depth] = replace(levels.get(depth, Level()), start=_whole(start, 1))
        self.begun.add(key)
        own = Numbering(levels, shared.counts)
        label = own.next_label(_whole(inherited("ilvl"), 0) + 1)
        shared.counts = own.counts
        return label

    def _visit(self, element: Element, flow: Flow) -> None:
        match name := name_of(element):
            case "t":
                flow.write(element.text)
            case "oMath":
                flow.equation(_math(element))
            case "txbxContent":
                flow.anchor(self.body(element))
            case "footnoteReference" | "endnoteReference":
                note = self.notes[name.removesuffix("Reference")].pop(_attribute(element, "id"), [])
                flow.anchor(as_category(self.body(note), Category.FOOTNOTE))
            case "blip" | "imagedata":
                described = (
                    a.find("{*}docPr") for a in element.iterancestors("{*}inline", "{*}anchor")
                )
                text = _attribute(next(described, None), "descr")
                flow.anchor(pictures.figure(self._linked(element, "embed", "id"), text=text))
            case "chart":
                flow.anchor(charts.chart(self._linked(element, "id")))
            case "relIds":
                flow.anchor(charts.diagram(self._linked(element, "dm")))
            case _ if name in _SPACES:
                flow.write(_SPACES[name])
            case _ if name not in _UNPRINTED:
                for child in element:
                    self._visit(child, flow)

    def _linked(self, element: Element, *names: str) -> bytes | None:
        key = next(filter(None, (_attribute(element, name) for name in names)), "")
        return self.package.get(self.links.get(key, ""))

    def _table(self, table: Element) -> list[Block]:
        cells: list[Cell] = []
        above: dict[int, int] = {}
        for row, line in enumerate(outermost(table, "tr")):
            column = _whole(line.find("{*}trPr/{*}gridBefore"), 0)
            for cell in outermost(line, "tc"):
                width = _whole(cell.find("{*}tcPr/{*}gridSpan"), 1)
                merge, blocks = cell.find("{*}tcPr/{*}vMerge"), self.body(cell)
                if merge is not None and _attribute(merge) != "restart" and column in above:
                    top = cells[above[column]]
                    cells[above[column]] = replace(
                        top, rows=top.rows + 1, blocks=[*top.blocks, *blocks]
                    )
                else:
                    above[column] = len(cells)
                    cells.append(Cell(row, column, 1, width, blocks))
                column += width
        marked = len(table.findall("{*}tr/{*}trPr/{*}tblHeader"))
        return list(grid_blocks(cells, header_rows=marked or None))


def _level(level: Element) -> Level:
    style = _attribute(level.find("{*}numFmt"))
    pattern = "•" if style == "bullet" else _attribute(level.find("{*}lvlText"))
    return Level(pattern, style, _whole(level.find("{*}start"), 1))


def _math(element: Element) -> str:
    """Office Math on one line, such as (a+b)/2."""
    if (name := name_of(element)) == "t":
        return element.text or ""
    text = "".join(map(_math, element))
    if name in ("num", *_MATH_SIGNS) and text:
        return _MATH_SIGNS.get(name, "") + (text if text.isalnum() else f"({text})")
    return {"rad": f"√({text})", "d": f"({text})"}.get(name, text)
