"""Find where a line of a draft names a source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from apps.language import rules

_RULE = r"(?:(?<![방위불적합문수용])법|예방법|법률|시행령|규칙|규정|학칙|조례|세칙|지침|내규|정관|고시|훈령)"
_STUDY = (
    r"(?:연구|조사|보고서|논문|통계|백서|연보|자료집|가이드라인|가이드북|매뉴얼|안내서|편람|판결)"
)
_ENDS_AS_RULE = re.compile(rf"{_RULE}$")
_ENDS_AS_WORK = re.compile(rf"(?:{_RULE}|{_STUDY})$")
# These say what kind of rule it is. Which one is said by the words before them.
_GENERIC = re.compile(
    r"(?:시행|운영|관리|특별|기본|특례)?(?:법|법률|령|규칙|규정|조례|세칙|지침|내규|고시)|관한|대한|위한|등에|및"
)
_POINTING = re.compile(r"(?:같은|동|이|본|위|해당|현행|관련|그)(?:법률?)?|법률?")
_NOT_A_NOUN = re.compile(
    r".*(?:[은는이가을를에도며고서면와과나만데로]|[^\w])|또한|한편|특히|먼저|아울러|다만|즉|또|우선|반면|실제|예컨대"
)
_PLACE = rf"{rules.ARTICLE.pattern}(?:\([^()]{{1,40}}\))?(?:\s*+제?\s*+\d+\s*[항호](?:의\d+)?|\s*[①-⑳]항?)*"
_ARTICLE = re.compile(_PLACE)
_TITLE = re.compile(r"[「『《〈]([^「『《〈」』》〉\n]{2,120})[」』》〉](\s?시행(?:령|규칙|세칙))?")
_YEAR = r"((?:19|20)\d\d)[a-z]?"
_PERSON = r"[A-Z][A-Za-z'’-]{1,30}"
_AUTHOR = (
    rf"([가-힣]{{2,20}}(?:[·ㆍ][가-힣]{{2,4}}){{0,5}}|{_PERSON}(?:\s(?:&\s|and\s)?{_PERSON}){{0,4}})"
    r"(?:\s?(?:외|등|et al\.?))?"
)
_PAGES = r"(?:\s?[,:]\s?(?:pp?\.\s?)?[\d–-]+쪽?)?"
_AUTHOR_THEN_YEAR = re.compile(rf"(?<![가-힣A-Za-z]){_AUTHOR}\s?\({_YEAR}{_PAGES}\)")
_AUTHOR_AND_YEAR = re.compile(rf"{_AUTHOR}(?:,[^;\d]{{0,80}}?)?[,\s]\s?{_YEAR}년?{_PAGES}")
_DOI = re.compile(r"(?:https?://(?:dx\.)?doi\.org/|doi:?\s?)?(10\.\d{4,9}/[!-~]*[A-Za-z0-9])", re.I)
_MARK = re.compile(r"\[(\^[\w-]{1,30}|\d{1,4}(?:\s?,\s?\d{1,4}){0,20})\](?![(:])")
_ASIDE = re.compile(r"\((?:[^()]|\([^()]{0,80}\)){2,300}\)|\[[^\[\]]{2,200}\](?!\()")
_SOURCE_LABEL = re.compile(
    r"(?:[※*\s]*(?:(?:출처|근거|자료|참고|sources?)\s?[:：]|[—―–]|--))+\s*", re.I
)
_FILLER = re.compile(
    r"참조|참고|및|각\s?호|단서|본문|전단|후단|부칙|부터|까지|같은|see|cf|[\W\d_ㆍ]"
)
ACCORDING = re.compile(
    r"\s?(?:결과)?(?:에 (?:따르면|의하면|따라|의해|의하여)|을 보면|를 보면),?\s*"
)
_ATTRIBUTED = re.compile(
    rf"(?:(?:19|20)\d\d년\s)?(?:[가-힣]{{1,20}}(?:[원부청소회팀]|센터|대학교?|재단|공단|학회)|[가-힣]{{2,4}}\s(?:교수|박사)(?:팀)?|[A-Z][A-Za-z]{{1,40}})"
    rf"(?:의|이|가|에서)?\s(?:\S{{1,20}}\s){{0,6}}?\S{{0,20}}?{_STUDY}(?={ACCORDING.pattern}|(?:\s결과)?(?:에서|[은는])\S?\s)"
    r"|(?<=[Aa]ccording to )(?:the |an? )?(?:\d{4} )?[A-Z][\w'’-]+(?: [\w'’-]+){0,8}? "
    r"(?:[Rr]eport|[Ss]tudy|[Ss]urvey|Act|Handbook)\b"
)
# ○○ 신문 보도에 따르면, 한빛일보에 따르면, 언론 보도에 의하면, KBS 뉴스를 보면
_PRESS = re.compile(
    r"(?<![가-힣A-Za-z○△□])(?:(?:[○△□]{1,4}|[A-Z]{2,5}|한|어느|지역)\s)?"
    r"(?:[가-힣A-Za-z○△□]{0,12}(?:신문|일보|뉴스|방송|언론|매체|타임스|저널)사?(?:의?\s?(?:보도|기사|인터뷰))?"
    rf"|(?:[가-힣A-Za-z○△□]{{2,12}}\s)?(?:보도|기사))(?={ACCORDING.pattern}|[이가은는]\s(?:보도|전했))"
)
_ISSUER = re.compile(r"[가-힣A-Za-z]{3,40}?(?=(?:의|이|가|에서)?\s)")
_LAW = re.compile(
    rf"(?<![가-힣ㆍ·])[가-힣ㆍ·]{{2,30}}{_RULE}(?:\s시행(?:령|규칙))?(?=에 (?:따르면|의하면))"
)
_LONGEST_NAME_IN_WORDS = 10
_LONGEST_CREDIT = 300


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    names: tuple[str, ...] = ()
    """What the work may be called, longest first: unbracketed names have no clear beginning."""
    article: str = ""
    author: str = ""
    year: int | None = None
    doi: str = ""
    mark: str = ""
    """The key of an entry in the list of references."""
    points_back: bool = False
    """같은 법 제3조, or an article with no name at all."""
    is_aside: bool = False
    """The sentence reads the same without it."""
    text: str = ""


def find_mentions(line: str) -> list[Mention]:
    """In reading order. Mentions in one pair of brackets share its span."""
    if credited := _credited(line):
        return [replace(one, start=0, end=len(line), is_aside=True) for one in credited]
    found = [
        Mention(*mark.span(), mark=key.strip(" ^"), is_aside=True, text=f"[{key.strip()}]")
        for mark in _MARK.finditer(line)
        for key in mark[1].split(",")
    ]
    for aside in _ASIDE.finditer(_without(line, found)):
        inside = [one for part in aside[0][1:-1].split(";") for one in _in_aside(part)]
        found += [
            replace(one, start=aside.start(), end=aside.end(), is_aside=True) for one in inside
        ]
    return sorted(found + inline_mentions(_without(line, found)), key=lambda one: one.start)


def inline_mentions(text: str) -> list[Mention]:
    found: list[Mention] = []
    for finder in (_dois, _articles, _titles, _authors, _attributions):
        found += [
            replace(one, text=text[one.start : one.end]) for one in finder(_without(text, found))
        ]
    return sorted(found, key=lambda one: one.start)


def _without(text: str, found: list[Mention]) -> str:
    letters = list(text)
    for one in found:
        letters[one.start : one.end] = "\0" * (one.end - one.start)
    return "".join(letters)


def _credited(text: str) -> list[Mention]:
    """After "출처:" any words name a source. A dash may also begin a signature or a sentence."""
    label = _SOURCE_LABEL.match(text)
    if not label or len(text) > _LONGEST_CREDIT or re.search(r"[다요]\.?$", text):
        return []
    found = []
    for part in text[label.end() :].split(";"):
        named = _in_aside(part) or inline_mentions(part)
        if not named and re.search("출처|source", label[0], re.I) and re.search(r"\w", part):
            names = tuple(name.strip() for name in re.split(r"[,(]", part))
            named = [Mention(0, 0, names, text=part.strip())]
        found += named
    return found


def _in_aside(text: str) -> list[Mention]:
    text = text.strip()
    if _SOURCE_LABEL.match(text):
        return _credited(text)
    if cited := _AUTHOR_AND_YEAR.fullmatch(text):
        if re.fullmatch(r"개정|신설|시행|기준|제정|현재|[가-힣]*(?:학년도|연도)", cited[1]):
            return []
        return [Mention(0, 0, (cited[1],), author=cited[1], year=int(cited[2]), text=text)]
    found = inline_mentions(text)
    rest = _FILLER.sub("", _without(text, found))
    longest = max((len(name) for one in found for name in one.names), default=0)
    if found and (len(rest) <= longest + 2 or re.search(_YEAR, text)):
        return found if not re.search(r"[가-힣]다\.?$", text) else []
    if len(text.split()) <= 3 and len(text) > 3 and _ENDS_AS_RULE.search(text):
        # (학원법) cites. So may (이하 학원법) or (실험 기법), which must not count as invented.
        return [Mention(0, 0, (text,), points_back=True, text=text)]
    return []


def _dois(text: str) -> Iterator[Mention]:
    return (Mention(*found.span(), doi=found[1].lower()) for found in _DOI.finditer(text))


def _articles(text: str) -> Iterator[Mention]:
    for found in _ARTICLE.finditer(text):
        label, begin = rules.article_label(found), max(0, found.start() - 130)
        before = re.sub(
            r"(?:\s부칙|\s?\(이하[^()]*\))?[\s,*]{0,130}+$", "", text[begin : found.start()]
        )
        titles = [title for title in _TITLE.finditer(before) if title.end() == len(before)]
        if titles:
            name = titles[0][1] + (titles[0][2] or "")
            yield Mention(begin + titles[0].start(), found.end(), (name,), label)
        elif _ENDS_AS_RULE.search(before):
            names, points_back = _rule_names(re.split(r"[\0(\[,.;:*]", before)[-1].split())
            start = begin + before.rfind(names[-1].split()[0])
            yield Mention(start, found.end(), names, label, points_back=points_back)
        else:
            yield Mention(*found.span(), article=label, points_back=True)


def _rule_names(words: list[str]) -> tuple[tuple[str, ...], bool]:
    """The names that these words may end with, and whether they only point at an earlier one."""
    words = words[-_LONGEST_NAME_IN_WORDS:]
    least = 1
    while _GENERIC.fullmatch(words[-least]) or _POINTING.fullmatch(words[-least]):
        earlier = words[-least - 1] if least < len(words) else ""
        is_linked = words[-least] in ("관한", "대한", "위한", "등에", "및")
        is_pointer = _POINTING.fullmatch(earlier) and earlier != "법률"
        if not earlier or is_pointer or (_NOT_A_NOUN.fullmatch(earlier) and not is_linked):
            while least < len(words) and _POINTING.fullmatch(words[-least - 1]):
                least += 1
            return (" ".join(words[-least:]),), True
        least += 1
    while least + 2 <= len(words) and words[-least - 1] == "및" and least > 2:
        least += 2
    return tuple(" ".join(words[-count:]) for count in range(len(words), least - 1, -1)), False


def _titles(text: str) -> Iterator[Mention]:
    """Brackets also mark a mere term, so a title must look like a work or be cited as one."""
    for found in _TITLE.finditer(text):
        name, after = found[1] + (found[2] or ""), text[found.end() :]
        is_cited = ACCORDING.match(after) or re.match(rf"\s?(?:\({_YEAR}|{_STUDY})", after)
        if is_cited or _ENDS_AS_WORK.search(name) or found[0][0] in "『《":
            yield Mention(*found.span(), (name,))


def _authors(text: str) -> Iterator[Mention]:
    for found in _AUTHOR_THEN_YEAR.finditer(text):
        yield Mention(*found.span(), (found[1],), author=found[1], year=int(found[2]))


def _attributions(text: str) -> Iterator[Mention]:
    for found in _ATTRIBUTED.finditer(text):
        year, issuer = re.search(_YEAR, found[0]), _ISSUER.search(found[0])
        author = issuer[0] if issuer else ""
        yield Mention(*found.span(), (found[0],), author=author, year=year and int(year[1]))
    for found in _PRESS.finditer(text):
        yield Mention(*found.span(), (found[0],))
    for found in _LAW.finditer(text):
        names, points_back = _rule_names(f"{text[: found.start()][-80:]}{found[0]}".split())
        yield Mention(*found.span(), names, points_back=points_back)
