"""Follow 제3조에 따른: a rule that cites an article is also about that article's subject or 별표."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from apps.documents.models import Chunk
from apps.evidence.facts import Fact
from apps.evidence.layers import Layer
from apps.language import rules
from apps.language.terms import squeezed
from apps.search.statements import statements

_CITED = re.compile(
    rf"(?:「(?P<title>[^」]{{1,80}})」\s?|(?<![가-힣])(?P<kind>법|영|학칙|규정|정관)\s?)?(?P<article>{rules.ARTICLE.pattern})"
)
_IN_PLACE_OF_A_SUBJECT = re.compile(
    r"\s?(?:제(?P<항>\d+)항)?\s?(?:제(?P<호>\d+)호)?(?: 및 제\d+[항호])?"
    r"(?:[을를에] 위반|의 (?:행위|경우|학생|사람|자)|에 해당하는 (?:경우|학생|사람|자))"
)
ATTACHMENT = re.compile(r"별표\s?(\d+(?:(?:의|-)\d+)?)?")
_MOST_FOLLOWED = 5
_SUBORDINATE = re.compile(r"시행(?:령|규칙|세칙)$")


class Articles:
    """The articles among a search's candidates. A cited article that is no candidate adds nothing."""

    def __init__(self, chunks: Sequence[Chunk]) -> None:
        self._chunks: dict[tuple[str, str], list[Chunk]] = defaultdict(list)
        for chunk in chunks:
            if found := rules.ARTICLE.match(chunk.heading_path[-1]):
                key = (squeezed(chunk.heading_path[0]), rules.article_label(found))
                self._chunks[key].append(chunk)

    def cited_in(self, text: str, citing: Chunk) -> Iterator[Chunk]:
        for found in _CITED.finditer(text):
            yield from self._of(found, citing)[:1]

    def meant_by(self, statement: Fact[Chunk]) -> Fact[Chunk] | None:
        """The rule that stands in for its subject: "whoever breaks 제7조" says nothing itself."""
        found = _CITED.match(rules.without_marker(statement.text))
        rest = found and _IN_PLACE_OF_A_SUBJECT.match(found.string, found.end())
        if not found or not rest:
            return None
        chunks = sorted(self._of(found, statement.chunk), key=lambda chunk: chunk.position)
        own = (one for chunk in chunks for one in statements(chunk) if one.layer is Layer.TEXT)
        return next((one for one in own if _is_numbered(one, rest["항"], rest["호"])), None)

    def _of(self, found: re.Match[str], citing: Chunk) -> list[Chunk]:
        own = squeezed(citing.heading_path[0])
        title = _SUBORDINATE.sub("", own) if found["kind"] else squeezed(found["title"] or own)
        if found["kind"] == "영":
            title += "시행령"
        article = rules.ARTICLE.match(found["article"])
        chunks = self._chunks.get((title, rules.article_label(article)), []) if article else []
        return [chunk for chunk in chunks if chunk.heading_path != citing.heading_path]


def _is_numbered(statement: Fact[Chunk], paragraph: str | None, item: str | None) -> bool:
    opening = statement.reading()[0]
    if paragraph and unicodedata.numeric(opening, 0) != int(paragraph):
        return False
    return statement.text.startswith(f"{item}.") if item else not statement.leads


def attachment_named(sentence: str) -> str | None:
    """The 별표 that the sentence points to, as its heading begins."""
    found = ATTACHMENT.search(sentence)
    return f"별표 {found[1] or ''}".strip() if found else None


def attachment_of(chunk: Chunk, sentence: str) -> list[Chunk]:
    """The first chunks of the 별표 that a sentence of this chunk points to, if it was loaded."""
    if not (label := attachment_named(sentence)):
        return []
    near = Chunk.objects.filter(
        version=chunk.version_id, position__gt=chunk.position, heading_path__0=chunk.heading_path[0]
    )
    heading = rf"^{re.escape(label)}( |\(|$)"
    rows = near.filter(heading_path__1__regex=heading).exclude(category__startswith="heading")
    return list(rows.select_related("version__document").order_by("position")[:_MOST_FOLLOWED])


def penalties_for(chunk: Chunk) -> list[Chunk]:
    """The penalty clauses that cite this chunk's article, and so share no words with a question."""
    if not (article := rules.ARTICLE.match(chunk.heading_path[-1])):
        return []
    citing = Chunk.objects.filter(
        version=chunk.version_id,
        heading_path__0=chunk.heading_path[0],
        text__regex=rf"{rules.article_label(article)}(?!의\d).*(징역|금고|벌금|과태료|징계)",
    )
    return list(citing.select_related("version__document").order_by("position")[:_MOST_FOLLOWED])
