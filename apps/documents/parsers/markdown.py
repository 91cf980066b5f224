"""Markdown, and plain text, which is read line by line."""

import re
from collections.abc import Iterator

import yaml
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from apps.documents.blocks import Block, Heading, Paragraph, Parsed, Table
from apps.documents.parsers.webpage import parse_html
from apps.language.text import one_line

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_MARKUP = re.compile(r"^#{1,6}[^\S\n]+\S|^\|?\s*:?-{3,}:?\s*\||\*\*\S", re.MULTILINE)
_WIDE_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")
_HTML_TABLE = re.compile(r"^(<table\b.*?</table>)[ \t]*$", re.DOTALL | re.MULTILINE | re.IGNORECASE)
_TAG = re.compile(
    r"</?(?:img|a|p|div|span|b|i|u|em|strong|sub|sup|font|center)\b[^<>]*>|<!--.*?-->", re.DOTALL
)
# Indentation is layout in a school's files, not code; a lone "-" under a line is no heading.
_PARSER = (
    MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "list", "reference"])
)


def is_markdown(text: str) -> bool:
    return bool(_FRONT_MATTER.match(text) or _MARKUP.search(text))


def parse_text(text: str) -> Parsed:
    if is_markdown(text):
        return parse_markdown(text)
    return Parsed([Paragraph(line) for line in text.split("\n") if line.strip()])


def parse_markdown(text: str) -> Parsed:
    metadata, body = _split_front_matter(_WIDE_SPACE.sub(" ", text))
    blocks: list[Block] = []
    for index, part in enumerate(_HTML_TABLE.split(body)):
        blocks += (
            parse_html(part).blocks if index % 2 else _blocks(SyntaxTreeNode(_PARSER.parse(part)))
        )
    return Parsed(blocks, metadata.get("title") or metadata.get("제목", ""), metadata)


def _split_front_matter(text: str) -> tuple[dict[str, str], str]:
    if found := _FRONT_MATTER.match(text):
        try:
            fields = yaml.load(found[1], yaml.BaseLoader)
        except yaml.YAMLError:
            fields = None
        if isinstance(fields, dict):
            simple = {
                one_line(k): one_line(v) for k, v in fields.items() if v and isinstance(v, str)
            }
            return simple, text[found.end() :]
    return {}, text


def _blocks(parent: SyntaxTreeNode) -> Iterator[Block]:
    for node in parent.children:
        match node.type:
            case "heading":
                *above, last = _inline(node).split("\n")
                yield from map(Paragraph, above)
                yield Heading(last, int(node.tag[1]))
            case "paragraph":
                yield from map(Paragraph, _inline(node).split("\n"))
            case "table":
                rows = [row for part in node.children for row in part.children]
                yield Table(
                    [[_inline(cell) for cell in row.children] for row in rows], header_rows=1
                )
            case "fence":
                yield from map(Paragraph, node.content.split("\n"))
            case _:
                yield from _blocks(node)


def _inline(node: SyntaxTreeNode) -> str:
    # CommonMark leaves the stars of **"휴학"**은 in place, as a particle follows the punctuation.
    text = re.sub(r"\*\*(\S.*?)\*\*", r"\1", _flattened(node))
    return _TAG.sub("", re.sub(r"<br\s*/?>", "\n", text))


def _flattened(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    text = "".join(map(_flattened, node.children)) if node.children else node.content
    address = str(node.attrs["href"]) if node.type == "link" else ""
    return f"{text} ({address})" if address.startswith("http") and "://" not in text else text
