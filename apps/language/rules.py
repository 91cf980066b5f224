"""How Korean rules are written: their numbering, provisos and amendment marks."""

import re

ARTICLE = re.compile(r"제\s*(\d{1,4})\s*조(?:\s*의\s*(\d{1,3})(?!\d))?")
PARAGRAPH_MARK = re.compile(r"[①-⑳㉑-㉟㊱-㊿]")
# A sentence that qualifies the one before it.
PROVISO = re.compile(
    r"[(※*\s]*(?:다만|단\s*[,:]|단 |그러나|이 경우|이 때|이때|However|Provided|Except)|※"
)

_ITEM_LEVELS = (
    re.compile(r"\d{1,3}(?:의\d+)?\.(?!\s*\d{1,2}\s*\.)(?:\s|(?=[^\d\s]))"),
    re.compile(r"[가나다라마바사아자차카타파하거너더러머버서어저처커터퍼허]\.\s*"),
    re.compile(r"\(?\d{1,2}\)\s*"),
    re.compile(r"\(?[가나다라마바사아자차카타파하a-z]\)\s*"),
    re.compile(r"[□■◆◇▣]\s*"),
    re.compile(r"[○●◦•▶▷►❍◎]\s*|[ㅇo]\s"),
    re.compile(r"[-–·∙ㆍ*]\s"),
)

_PART = r"(?:본조|본항|본호|전문|제목|조|항|호)\s*"
# By itself, (변경: 2026. 3. 9.) is a notice's new date.
_CHANGE = rf"(?:(?:{_PART}|(?:일부|전부|타법)\s*)?(?:개정|신설)|{_PART}(?:이동|변경))"
_DATES = r"\s*+:?\s*+['’]?\d{2,4}\s*[.년-]"
_AMENDMENT = re.compile(
    rf"""[<〈＜]\s*{_CHANGE}{_DATES}[^<>〈〉＜＞]{{0,1500}}[>〉＞]
       | \[\s*{_CHANGE}{_DATES}[^\[\]]{{0,1500}}\]
       | \(\s*{_CHANGE}{_DATES}[\d\s.,년월일개정신설-]{{0,1500}}\)
       | \[(?:종전\s*)?제\d+조[^\[\]]{{0,120}}이동[^\[\]]{{0,120}}\]""",
    re.VERBOSE,
)
_DELETION = re.compile(
    r"[<〈\[(]\s*(?:조\s*)?삭\s*제[\d\s.,:]*[>〉\])]|삭\s*제\s*[<〈\[(][\d\s.,]+[>〉\])]"
)


def article_label(found: re.Match[str]) -> str:
    """제40조 or 제15조의2, however `ARTICLE` found it spaced."""
    return f"제{int(found[1])}조" + (f"의{int(found[2])}" if found[2] else "")


def item_level(line: str) -> int | None:
    """Which kind of list marker starts the line (호, 목, a bullet...), outer kinds first."""
    return next((level for level, marker in enumerate(_ITEM_LEVELS) if marker.match(line)), None)


def without_marker(line: str) -> str:
    for marker in (PARAGRAPH_MARK, *_ITEM_LEVELS):
        if found := marker.match(line):
            return line[found.end() :].lstrip()
    return line


def without_amendment_marks(text: str) -> str:
    return _AMENDMENT.sub("", _DELETION.sub("삭제", text))


def is_deleted(line: str) -> bool:
    return without_marker(line).strip(" .") == "삭제"


def is_numbered(line: str) -> bool:
    """Whether the line starts with an article's number, a paragraph's, or any list marker."""
    return bool(ARTICLE.match(line) or PARAGRAPH_MARK.match(line)) or item_level(line) is not None
