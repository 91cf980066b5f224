"""XML from strangers: no entity is expanded and nothing is fetched."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from apps.files.decoding import decode_exactly
from apps.files.unreadable import Unreadable

Element = Any
_DOCTYPE = re.compile(rb"<!DOCTYPE[^\[<>]*+(?:\[(?:(?!<!DOCTYPE).)*?\]\s*+)?>", re.DOTALL)
_OWN_ENTITY = re.compile(rb"&(?!#|(?:amp|lt|gt|quot|apos);)")
# A UTF-16 mark, or a declaration such as <?xml version="1.0" encoding="euc-kr"?>.
_NOT_UTF8 = re.compile(rb"""\xff\xfe|\xfe\xff|<\?xml[^>]*encoding=["'](?!utf-?8)""", re.IGNORECASE)


def parse_xml(content: bytes) -> Element:
    if _NOT_UTF8.match(content):
        content = decode_exactly(content).encode()
    if b"<!DOCTYPE" in content:
        # HWPML from the government's law service declares &nbsp;. Any other stays as it is written.
        content = _DOCTYPE.sub(b"", content, count=1).replace(b"&nbsp;", b" ")
        content = _OWN_ENTITY.sub(b"&amp;", content)
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError:
        raise Unreadable("corrupt") from None
    if root.getroottree().docinfo.doctype:
        raise Unreadable("corrupt")
    return root


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def number(element: Element | None, attribute: str, default: int = 0) -> int:
    try:
        return default if element is None else int(element.get(attribute, default))
    except ValueError:
        return default


def outermost(element: Element, *names: str) -> Iterator[Element]:
    """The descendants of these names that lie inside no other of them."""
    for child in element:
        if name_of(child) in names:
            yield child
        else:
            yield from outermost(child, *names)


def attribute(element: Element | None, name: str = "val") -> str:
    """By its local name, as strict and transitional files differ in their namespaces."""
    items = [] if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), "")


def is_on(value: str | None) -> bool:
    return value in ("1", "true", "on")


def is_set(switch: Element | None) -> bool:
    """Office writes <strike/> for yes, and <strike val="0"/> for no."""
    return switch is not None and is_on(attribute(switch) or "1")
