"""Recognise the headings of Korean rules (편, 장, 절, 관, 조, 부칙, 별표) and keep their path."""

import re
from dataclasses import dataclass
from enum import IntEnum

from apps.language import rules


class Rank(IntEnum):
    APPENDIX = 0
    """부칙, 별표 and 별지, which close the body of the rules."""
    PART = 1
    CHAPTER = 2
    SECTION = 3
    SUBSECTION = 4
    ARTICLE = 5


_RANKS = {"편": Rank.PART, "장": Rank.CHAPTER, "절": Rank.SECTION, "관": Rank.SUBSECTION}
_DIVISION = re.compile(r"제\s*(\d+)\s*([편장절관])(의\s*\d+)?(?:\s+([^.]{1,60}))?$")
_ARTICLE_TITLE = re.compile(r"\s*[(（\[【]((?:[^()（）\[\]【】]|\([^()]*\)){1,80})[)）\]】]")
# What follows an article's number when a sentence only refers to it.
_REFERENCE = re.compile(
    r"(?:[의에을를은는이가와과,ㆍ·]|부터|까지|에서|에도|및|또는|내지|중|규정[에의을])(?:\s|$)|제\s*\d+\s*[조항호]|[~∼]"
    r"|각\s?[호항](?:[의에를중]|\s)|(?:단서|본문|전단|후단)[의에을를은는와과]|소정의"
)
_JOINED = re.compile(r"\s*(?:및|또는|내지)\s|\s*,")
# A printed line can start with the name of an attachment in the middle of a sentence.
_GOES_ON = re.compile(
    r"(?:[의에을를은는와과로]|으로|에서|에는|대로|부터|및|또는|서식[의에을은과]|서식으로)(?:\s|$)|[와과]같|[,.]$|참[조고]\W*$"
)
_ADDENDUM = re.compile(
    r"[\[<(〈]?(?:부\s*칙|附\s*則)[\]>)〉]?\s*([<(〈\[][^>)〉\]]*[>)〉\]])?(?:\s+|$|(?=[(①제]))"
)
_ATTACHMENT = re.compile(
    r"(?:■[^\[]{0,60})?[\[<〈(【［]\s*(별\s*[표지][^\]>〉)】］]{0,20})[\]>〉)】］]\s*+(.{0,80})$"
    r"|(별\s*표\s*[\d의-]*|별\s*지\s*+제?\s*[\d-]+\s*호(?:\s*서식)?)(?:$|[.:]\s++(.{1,80})$)"
)


@dataclass(frozen=True)
class Title:
    text: str
    rank: Rank | None = None
    level: int | None = None
    """The level that the file itself gave it."""
    rest: str = ""
    """Body text that followed it on the same line."""


def rule_heading(line: str) -> Title | None:
    if found := rules.ARTICLE.match(line):
        return _article(rules.article_label(found), line[found.end() :])
    if (found := _DIVISION.match(line)) and not _REFERENCE.match(found[4] or ""):
        label = f"제{found[1]}{found[2]}{(found[3] or '').replace(' ', '')}"
        return Title(f"{label} {found[4] or ''}".strip(), _RANKS[found[2]])
    if (found := _ADDENDUM.match(line)) and (
        found[1]
        or found.end() == len(line)
        or re.match(r"①|제\s*1\s*조\s*\(시행|이 .*시행한다", line[found.end() :])
    ):
        return Title(f"부칙 {found[1] or ''}".strip(), Rank.APPENDIX, rest=line[found.end() :])
    if found := _ATTACHMENT.match(line):
        label = re.sub(r"별\s*([표지])\s*", r"별\1 ", found[1] or found[3]).strip()
        name = found[2] or found[4] or ""
        if not _GOES_ON.match(name) and not name.endswith("다."):
            return Title(f"{label} {name}".strip(), Rank.APPENDIX)
    return None


def _article(label: str, rest: str) -> Title | None:
    if title := _ARTICLE_TITLE.match(rest):
        label, rest = f"{label}({title[1].strip()})", rest[title.end() :]
        # After a title, only a particle with no space before it makes a reference: "이 법은" is a body.
        if re.match(r"[가-힣,]", rest) and _REFERENCE.match(rest) and not rest.startswith("이 "):
            return None
        if _JOINED.match(rest):
            return None
    elif rest and (
        not re.match(r"[\s①]", rest)
        or (_REFERENCE.match(rest.lstrip()) and not rest.startswith(" 이 "))
    ):
        return None
    return Title(label, Rank.ARTICLE, rest=rest.strip())


def descend(path: list[Title], title: Title) -> list[Title]:
    """The heading path once `title` has opened."""
    path = list(path)
    while path and _closes(title, path[-1]):
        path.pop()
    return [*path, title]


def _closes(new: Title, old: Title) -> bool:
    if new.rank is not None and old.rank is not None:
        return old.rank >= new.rank or (old.rank == Rank.APPENDIX and new.rank != Rank.ARTICLE)
    if new.level is None:
        return False
    return old.level is None or old.level >= new.level
