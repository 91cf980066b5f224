"""HTML, whole or a fragment. Nothing that it links to is fetched."""

import re
from dataclasses import replace

from lxml import etree

from apps.documents.blocks import Block, Category, Figure, Paragraph, Parsed, Unreadable
from apps.documents.parsers.flow import Flow, as_category, plain
from apps.documents.parsers.grids import Cell, grid_blocks
from apps.documents.parsers.markup import Element, number, outermost
from apps.documents.parsers.numbering import numeral
from apps.language import rules
from apps.language.text import one_line

_OPENING = re.compile(
    r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*"
    r"<(?:!doctype\s+html|html|head|body|meta|link|title|style|script|div|p|table|h[1-6]|ul|ol"
    r"|section|article|main|header|nav|span|center|form|br)[\s>/]",
    re.IGNORECASE | re.DOTALL,
)
_UNPRINTED = (
    "script",
    "style",
    "head",
    "template",
    "svg",
    "iframe",
    "object",
    "select",
    "noscript",
)
_BLOCK = re.compile(
    "p|div|section|article|main|aside|blockquote|pre|li|ul|ol|dl|dt|dd|h[1-6]|figure|form|fieldset"
    "|address|center|details|summary|hr|header|body|tr"
)
_ASIDES = {"nav": Category.HEADER, "footer": Category.FOOTER, "figcaption": Category.CAPTION}
_LIST_STYLES = {"a": "latinsmall", "A": "latincapital", "i": "romansmall", "I": "romancapital"}
_WIDEST_SPAN = 1000
_SHORTEST_DESCRIPTION = 10


def is_html(text: str) -> bool:
    return bool(_OPENING.match(text[:20_000]))


def parse_html(text: str) -> Parsed:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    if (root := etree.fromstring(text.encode(), parser)) is None:
        return Parsed([])
    if any(problem.type_name == "ERR_RESOURCE_LIMIT" for problem in parser.error_log):
        raise Unreadable("too_large", "nesting")
    return Parsed(_blocks(root), one_line(root.findtext("head/title") or ""))


def _blocks(element: Element, label: str = "") -> list[Block]:
    is_heading = re.fullmatch("h[1-6]", element.tag)
    flow = Flow(label, int(element.tag[1]) if is_heading else None)
    _fill(element, flow, element.tag == "pre")
    return flow.blocks()


def _fill(element: Element, flow: Flow, keeps_lines: bool) -> None:
    def write(text: str | None) -> None:
        flow.write(text if keeps_lines else re.sub(r"\s+", " ", text or ""))

    write(element.text)
    count = number(element, "start", 1) - 1
    for child in element:
        if child.tag == "li":
            count = number(child, "value", count + 1)
            flow.insert(_item(child, element, count))
        elif child.tag == "br":
            flow.write("\n")
        elif child.tag == "table":
            flow.insert(_table(child))
        elif child.tag == "img":
            if len(text := child.get("alt", "")) >= _SHORTEST_DESCRIPTION:
                flow.anchor([Figure(text=text)])
        elif child.tag in _ASIDES:
            flow.insert(as_category(_blocks(child), _ASIDES[child.tag]))
        elif _BLOCK.fullmatch(child.tag):
            flow.insert(_blocks(child))
        elif child.tag not in _UNPRINTED:
            _fill(child, flow, keeps_lines)
        write(child.tail)


def _item(item: Element, parent: Element, count: int) -> list[Block]:
    blocks = _blocks(item)
    if not blocks or not isinstance(first := blocks[0], Paragraph):
        return blocks
    # A page that types its own numbers hides the browser's.
    if rules.is_numbered(first.text):
        return blocks
    style = _LIST_STYLES.get(parent.get("type", ""), "")
    label = f"{numeral(count, style)}." if parent.tag == "ol" else "-"
    return [replace(first, text=f"{label} {first.text}"), *blocks[1:]]


def _table(table: Element) -> list[Block]:
    cells: list[Cell] = []
    taken_until: dict[int, int] = {}
    header_rows = 0
    for row, line in enumerate(outermost(table, "tr")):
        column, own = 0, list(outermost(line, "td", "th"))
        if header_rows == row and (
            line.getparent().tag == "thead" or all(c.tag == "th" for c in own)
        ):
            header_rows += 1
        for cell in own:
            while taken_until.get(column, 0) > row:
                column += 1
            height, width = (
                min(max(number(cell, name, 1), 1), _WIDEST_SPAN) for name in ("rowspan", "colspan")
            )
            cells.append(Cell(row, column, height, width, _blocks(cell)))
            taken_until |= dict.fromkeys(range(column, column + width), row + height)
            column += width
    caption = plain(block for part in table.iterfind("caption") for block in _blocks(part))
    loose = _loose_text(table)
    # Headings down the side, and none across the top.
    has_side_headings = table.find(".//th") is not None
    marked = header_rows or (0 if has_side_headings else None)
    return [*loose, *grid_blocks(cells, caption, marked)]


def _loose_text(table: Element) -> list[Block]:
    """Text that careless markup left outside any cell, which a browser shows above the table."""
    etree.strip_elements(table, "td", "th", "caption", with_tail=False)
    return _blocks(table)
