"""XML from strangers: no entity is expanded and nothing is fetched."""

import codecs
import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from apps.documents.blocks import Unreadable

Element = Any
_DOCTYPE = re.compile(rb"<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>", re.DOTALL)
_OWN_ENTITY = re.compile(rb"&(?!#|(?:amp|lt|gt|quot|apos);)")
_DECLARED = re.compile(rb"""<\?xml[^>]*encoding=["']([\w-]+)""")
_KOREAN = (b"euc-kr", b"ks_c_5601-1987", b"cp949")


def parse_xml(content: bytes) -> Element:
    declared = _DECLARED.match(content)
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16").encode()
    elif declared and declared[1].lower() in _KOREAN:
        content = content.decode("cp949").encode()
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
