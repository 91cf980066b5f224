"""A DOCX file's styles, and how a run looks under them."""

from apps.files.looks import Look
from apps.files.markup import Element, attribute, is_on, is_set, name_of

_DEEPEST_STYLE = 20
_OFFSETS = {"superscript": Look.RAISED, "subscript": Look.LOWERED}
_LOOKS = ("rStyle", "vanish", "strike", "dstrike", "vertAlign", "color", "shd", "highlight")
_UNFILLED = ("", "AUTO", "FFFFFF")
Properties = dict[str, Element]


class Styles:
    def __init__(self, by_id: dict[str, Element], document: Element) -> None:
        self._by_id = by_id
        self._inherited: dict[str, Properties] = {}
        behind = (is_on(anchor.get("behindDoc")) for anchor in document.iter("{*}anchor"))
        shapes = document.iter("{*}background", "{*}pict", "{*}wsp")
        self._is_paper_white = not any(behind) and next(shapes, None) is None

    def chain(self, key: str) -> list[Element]:
        """A style, and the styles that it is based on."""
        chain: list[Element] = []
        while key in self._by_id and len(chain) < _DEEPEST_STYLE:
            chain.append(self._by_id[key])
            key = attribute(chain[-1].find("{*}basedOn"))
        return chain

    def look(self, own: Element | None, styled: list[Element]) -> Look:
        """`own` holds a run's properties, and `styled` its paragraph and that one's styles."""
        found = self._of_run(own, styled)
        if not found:
            return Look.PLAIN
        if is_set(found.get("vanish")) or self._is_white_on_white(found, styled):
            return Look.HIDDEN
        if is_set(found.get("strike")) or is_set(found.get("dstrike")):
            return Look.STRUCK
        return _OFFSETS.get(attribute(found.get("vertAlign")), Look.PLAIN)

    def is_vanished(self, own: Element | None, styled: list[Element]) -> bool:
        return is_set(self._of_run(own, styled).get("vanish"))

    def _of_run(self, own: Element | None, styled: list[Element]) -> Properties:
        found = self._of_style(attribute(styled[1], "styleId")) if styled[1:] else {}
        if own is None:
            return found
        if not (direct := _properties(own)):
            return found
        return found | self._of_style(attribute(direct.get("rStyle"))) | direct

    def _of_style(self, key: str) -> Properties:
        if key not in self._inherited:
            self._inherited[key] = {}
            for style in reversed(self.chain(key)):
                for own in style.iterchildren("{*}rPr"):
                    self._inherited[key] |= _properties(own)
        return self._inherited[key]

    def _is_white_on_white(self, found: Properties, styled: list[Element]) -> bool:
        """Only in the body: a cell or a shape may have a colour from many places."""
        if attribute(found.get("color")).upper() != "FFFFFF" or not self._is_paper_white:
            return False
        shades = [found.get("shd"), *(element.find("{*}pPr/{*}shd") for element in styled)]
        return (
            name_of(styled[0].getparent()) == "body"
            and attribute(found.get("highlight")) in ("", "none")
            and all(attribute(shade, "fill").upper() in _UNFILLED for shade in shades)
            and all(attribute(shade) in ("", "clear", "nil") for shade in shades)
        )


def _properties(own: Element) -> Properties:
    return {name: element for element in own if (name := name_of(element)) in _LOOKS}
