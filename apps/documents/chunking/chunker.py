"""Blocks to chunks: find the sections, then cut each."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from apps.documents.blocks import (
    Block,
    Category,
    Heading,
    Paragraph,
    Parsed,
    Piece,
    Reading,
    Standing,
    Table,
    Unreadable,
)
from apps.documents.chunking import prose, tables
from apps.documents.chunking.headings import Rank, Title, descend, rule_heading
from apps.language import rules
from apps.language.text import one_line, tidy

_LONGEST_TITLE = 200
_HEADINGS = (Category.HEADING1, Category.HEADING2, Category.HEADING3)
_NEXT_PARAGRAPH = re.compile(r"(?<=다\.)\s*(?=[②-⑳])")
_RULES_NAME = re.compile(r"[^.:]{0,38}(?:학칙|규정|규칙|세칙|내규|지침|정관|안내|공고)")
_STILL_GOVERNS = re.compile(
    r"경과\s?(?:조치|규정)|적용례|특례|종전의?\s?(?:규정|학칙)|입학(?:자|생|한)"
)


@dataclass
class _Section:
    path: list[Title]
    page: int | None = None
    blocks: list[Paragraph | Table] = field(default_factory=list)


def chunk(parsed: Parsed, filename: str) -> Reading:
    blocks = list(_cleaned(parsed.blocks))
    title = one_line(parsed.title or _own_title(blocks) or PurePath(filename).stem)[:_LONGEST_TITLE]
    sections = _sections(blocks)
    pieces = [
        piece
        for section, following in itertools.zip_longest(sections, sections[1:])
        for piece in _pieces(section, following, title)
    ]
    if not pieces:
        raise Unreadable("empty")
    return Reading(title, pieces, parsed.metadata, parsed.warnings)


def _cleaned(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Table):
            yield block
            continue
        text = tidy(rules.without_amendment_marks(tidy(block.text)))
        lines = _NEXT_PARAGRAPH.sub("\n", text).split("\n")
        yield from (replace(block, text=line) for line in lines if line)


def _own_title(blocks: list[Block]) -> str:
    match blocks[:1]:
        case [Heading(text=text, level=1)] if not rule_heading(text):
            return text
        case [Paragraph(text=text)] if _RULES_NAME.fullmatch(text) and not rule_heading(text):
            return text
    return ""


def _sections(blocks: list[Block]) -> list[_Section]:
    sections = [_Section([])]
    for block in blocks:
        if isinstance(block, Table):
            sections[-1].blocks.append(block)
        elif title := _title(block):
            sections.append(_Section(descend(sections[-1].path, title), block.page))
            if title.rest:
                sections[-1].blocks.append(Paragraph(title.rest, block.page))
        else:
            sections[-1].blocks.append(Paragraph(block.text, block.page))
    return sections


def _title(block: Paragraph | Heading) -> Title | None:
    found = rule_heading(block.text)
    if isinstance(block, Paragraph) or len(block.text) > _LONGEST_TITLE:
        return found
    return replace(found or Title(block.text), level=block.level)


def _pieces(section: _Section, following: _Section | None, document: str) -> Iterator[Piece]:
    path = [title.text for title in section.path]
    if path[:1] != [document]:
        path.insert(0, document)
    if section.path and (section.path[-1].rank != Rank.ARTICLE or not section.blocks):
        # A heading is found through the text under it. With none, it must be found by itself.
        leads = bool(section.blocks or (following and section.path[-1] in following.path[:-1]))
        category = _HEADINGS[min(len(path), len(_HEADINGS)) - 1]
        standing = Standing.UNSEARCHED if leads else _standing(path, "")
        yield Piece(path[-1], category, path, section.page, standing=standing)
    for is_table, run in itertools.groupby(section.blocks, lambda block: isinstance(block, Table)):
        blocks = list(run)
        if is_table:
            yield from (
                p for table in blocks if isinstance(table, Table) for p in tables.cut(table, path)
            )
            continue
        for lines in prose.cut([block for block in blocks if isinstance(block, Paragraph)]):
            text = "\n".join(line.text for line in lines)
            listed = any(rules.item_level(line.text) is not None for line in lines)
            category = Category.LIST if listed else Category.PARAGRAPH
            yield Piece(text, category, path, lines[0].page, standing=_standing(path, text))


def _standing(path: list[str], text: str) -> Standing:
    if text and all(map(rules.is_deleted, text.split("\n"))):
        return Standing.SPENT
    if any(title.startswith("부칙") for title in path[1:]) and not _STILL_GOVERNS.search(
        path[-1] + text
    ):
        return Standing.SPENT
    return Standing.IN_FORCE
