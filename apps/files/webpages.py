"""A web page as a browser shows it. Nothing that it links to is fetched."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lxml import etree

from apps.files.looks import LEFT_OUT, Look, Run
from apps.files.markup import Element, number, outermost
from apps.files.unreadable import Unreadable

Style = dict[str, str]
_WIDEST_SPAN = 1000
# What a browser's own style sheet says.
_BY_TAG: dict[str, Style] = {
    **{tag: {"text-decoration": "line-through"} for tag in ("s", "strike", "del")},
    "sup": {"vertical-align": "super"},
    "sub": {"vertical-align": "sub"},
}
# Following a property through a page's styles is slow. It is done only where some value of it matters.
_ZERO = r":\s*(?:0|0?\.0{1,9})(?![.\d])"
_MATTERS = {
    r"display\s*:\s*none": ("display",),
    r"visibility\s*:": ("visibility",),
    r"mso-hide": ("mso-hide",),
    r"line-through": ("text-decoration", "text-decoration-line"),
    r"vertical-align\s*:\s*su": ("vertical-align",),
    r"text-indent\s*:\s*-": ("text-indent",),
    r"clip\s*:|(?:left|top)\s*:\s*-\d{3}": ("position", "left", "top", "clip"),
    rf"opacity\s*{_ZERO}": ("opacity",),
    rf"font-size\s*{_ZERO}": ("font-size",),
    rf"height\s*{_ZERO}": ("height", "max-height", "overflow"),
    r"(?<!-)color\s*:\s*(?:transparent|white|#fff)": ("color", "background", "background-color"),
}
_NOTHING = re.compile(r"(?:0|0?\.0{1,9})(?:[a-z]+|%)?")  # 0, 0px, 0.0em
_FAR_OFF = re.compile(r"-\d{3}[\d.]*[a-z]*")  # -9999px
_CLIPPED_AWAY = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)")  # rect(0 0 0 0)
_SCREENS = ("", "all", "screen")


def parse_page(text: str) -> Element | None:
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True
    )
    root = etree.fromstring(text.encode(), parser)
    if any(problem.type_name == "ERR_RESOURCE_LIMIT" for problem in parser.error_log):
        raise Unreadable("too_large", "nesting")
    return root


class Looks:
    """How each element's own text is drawn, by its tag, its attributes and the page's styles."""

    def __init__(self, root: Element) -> None:
        self._styles = _styles(root)
        self._looks: dict[Element, Look] = {}
        self._gone: set[Element] = set()
        if self._styles:
            self._descend(root, Look.PLAIN, {})

    def of(self, element: Element) -> Look:
        return self._looks.get(element, Look.PLAIN)

    def is_gone(self, element: Element) -> bool:
        """It takes no room, and nothing inside it can be seen."""
        return element in self._gone

    def runs(self, element: Element, keeps_lines: bool = False) -> Iterator[Run]:
        def own(text: str | None) -> Run:
            shown = (text or "") if keeps_lines else re.sub(r"\s+", " ", text or "")
            return shown, self.of(element)

        yield own(element.text)
        for child in element:
            if child.tag in ("br", "p", "div"):
                yield "\n", Look.PLAIN
            if child.tag not in ("script", "style"):
                yield from self.runs(child, keeps_lines)
            yield own(child.tail)

    def _descend(self, element: Element, look: Look, inherited: Style) -> None:
        if style := self._styles.get(element):
            # A page that is hidden whole is shown by its script once it has loaded.
            if _is_gone(style) and element.tag not in ("html", "body"):
                self._gone.update(inside := list(element.iter()))
                self._looks |= dict.fromkeys(inside, Look.HIDDEN)
                return
            inherited = inherited | {
                name: style[name] for name in ("visibility", "font-size", "color") if name in style
            }
            look = look if look in LEFT_OUT else _drawn(style) or look
        shown = Look.HIDDEN if inherited and _is_invisible(inherited, style or {}) else look
        if shown != Look.PLAIN:
            self._looks[element] = shown
        for child in element:
            self._descend(child, look, inherited)


def _drawn(style: Style) -> Look | None:
    if "line-through" in style.get("text-decoration-line", style.get("text-decoration", "")):
        return Look.STRUCK
    return {"super": Look.RAISED, "sub": Look.LOWERED}.get(style.get("vertical-align", ""))


def _is_gone(style: Style) -> bool:
    def has(pattern: re.Pattern[str], *names: str) -> bool:
        return any(pattern.fullmatch(style.get(name, "")) for name in names)

    is_moved = style.get("position") in ("absolute", "fixed")
    return (
        style.get("display") == "none"
        or style.get("mso-hide") == "all"
        or has(_NOTHING, "opacity")
        or has(_FAR_OFF, "text-indent")
        or (is_moved and (has(_FAR_OFF, "left", "top") or has(_CLIPPED_AWAY, "clip")))
        or (style.get("overflow") == "hidden" and has(_NOTHING, "height", "max-height"))
    )


def _is_invisible(inherited: Style, own: Style) -> bool:
    ink = inherited.get("color", "black")
    return (
        inherited.get("visibility") in ("hidden", "collapse")
        or bool(_NOTHING.fullmatch(inherited.get("font-size", "")))
        or ink in ("transparent", own.get("background-color", own.get("background")))
    )


def _styles(root: Element) -> dict[Element, Style]:
    found: dict[Element, Style] = defaultdict(dict)
    for element in root.iter(*_BY_TAG):
        found[element] |= _BY_TAG[element.tag]
    for element in root.xpath("//*[@hidden or (self::dialog and not(@open))]"):
        found[element]["display"] = "none"
    sheets = [
        sheet.text or "" for sheet in root.iter("style") if sheet.get("media", "") in _SCREENS
    ]
    source = "\n".join({*sheets, *root.xpath("//@style", smart_strings=False)}).lower()
    properties = {name for sign, own in _MATTERS.items() if re.search(sign, source) for name in own}
    # A style may also bring back what a tag or an attribute took away.
    properties.update(name for style in found.values() for name in style if name in source)
    if not properties:
        return found
    # Imported here: the servers seldom need it.
    from apps.files import stylesheets

    for element, style in stylesheets.cascade(root, sheets, properties):
        found[element] |= style
    return found


def placed_cells(table: Element, looks: Looks) -> Iterator[tuple[Element, int, int, int, int]]:
    """Each cell with its row, column, height and width, hidden ones included."""
    taken_until: dict[int, int] = {}
    for row, line in enumerate(outermost(table, "tr")):
        column = 0
        for cell in outermost(line, "td", "th"):
            while taken_until.get(column, 0) > row:
                column += 1
            height, width = _span(cell, "rowspan"), _span(cell, "colspan")
            yield cell, row, column, height, width
            if height > 1:
                taken_until |= dict.fromkeys(range(column, column + width), row + height)
            if not looks.is_gone(cell) or looks.is_gone(line):
                column += width


def hidden_columns(table: Element, looks: Looks) -> set[int]:
    """Excel saves a hidden column as a hidden <col>, and its cells like any others."""
    hidden, at = set[int](), 0
    for column in table.xpath("col | colgroup/col"):
        if looks.of(column) == Look.HIDDEN:
            hidden.update(range(at, at + _span(column, "span")))
        at += _span(column, "span")
    return hidden


def _span(element: Element, name: str) -> int:
    return min(max(number(element, name, 1), 1), _WIDEST_SPAN) if element.get(name) else 1
