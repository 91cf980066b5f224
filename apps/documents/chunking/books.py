"""Find the regulations in a rule book, each of which starts again at 제1조."""

import re

from apps.documents.blocks import MARGINS, Block, Heading, Paragraph, Table, text_of
from apps.documents.chunking.headings import Rank, rule_heading

_KINDS = "학칙|규정|규칙|세칙|내규|지침|정관|준칙|회칙|규약|요령|강령|헌장|기준|규준|수칙|요강|조례|법률|시행령|법"
_NAME = re.compile(rf"[^:。]{{0,70}}?(?:{_KINDS})(?:[(\[<][^)\]>]*[)\]>])*")
_CODE = re.compile(r"^(?:[\[(]?\d+(?:[-.]\d+)+[\])]?\.?|\d+\.)\s*")
_HISTORY = re.compile(
    r"[\W\d년월일]*(?:(?:전문|전부|일부|최종)\s*)?(?:제\s*정|개\s*정|시\s*행)[\s:일자]*(?:\d|\W*$)|[\W\d년월일]+$"
)
_ADDENDUM = re.compile(r"[\[<(]?부\s*칙")
# A long history of amendments can stand between a title and its first article.
_FARTHEST_TITLE = 200


def regulation_name(line: str) -> str:
    """The line as a regulation's name, if it is one. Titles are often spaced out: 학 칙."""
    if len(line) > 100 or not _NAME.fullmatch(line.replace(" ", "")) or rule_heading(line):
        return ""
    name = _CODE.sub("", line)
    return name.replace(" ", "") if all(len(word) == 1 for word in name.split()) else name


def regulations(blocks: list[Block]) -> dict[int, str]:
    """Their names, by the block at which each starts."""
    found: dict[int, str] = {}
    for at, block in enumerate(blocks):
        if not _is_line(block):
            continue
        text = text_of(block)
        title = rule_heading(text)
        if title and re.match(r"제1조(?!의)", title.text):
            found |= _title_above(blocks, at, "목적" in title.text)
        elif (
            at
            and _HISTORY.match(text)
            and re.search(r"제\s*정", text)
            and _is_line(blocks[at - 1])
            and (name := regulation_name(text_of(blocks[at - 1])))
        ):
            found[at - 1] = name
    return dict(sorted(found.items()))


def _is_line(block: Block) -> bool:
    return isinstance(block, Heading) or (
        isinstance(block, Paragraph) and not block.is_contents and block.category not in MARGINS
    )


def _title_above(blocks: list[Block], first: int, states_purpose: bool) -> dict[int, str]:
    other: dict[int, str] = {}
    header: dict[int, str] = {}
    for at in range(first - 1, max(first - _FARTHEST_TITLE, -1), -1):
        block, text = blocks[at], text_of(blocks[at])
        if isinstance(block, Table):
            if name := next(
                filter(
                    None,
                    map(regulation_name, [block.caption, *block.rows[0]] if block.rows else []),
                ),
                "",
            ):
                header = header or {at: name}
            continue
        if not _is_line(block):
            if (
                isinstance(block, Paragraph)
                and block.category in MARGINS
                and (name := regulation_name(re.sub(r"[\d\s-]+$", "", text)))
            ):
                header = header or {at: name}
            continue
        title = rule_heading(text)
        if (
            _ADDENDUM.match(text)
            or (title and title.rank in (Rank.ARTICLE, Rank.APPENDIX))
            or text.endswith("다.")
        ):
            break
        if name := regulation_name(text):
            return {at: name}
        if (
            not other
            and not title
            and not _HISTORY.match(text)
            and ":" not in text
            and 1 < len(text) <= 60
        ):
            other = {at: text}
    return (header or other) if states_purpose else {}
