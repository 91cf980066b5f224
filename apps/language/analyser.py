"""Text to search terms. The index and the query both go through `Analyser.terms`."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import snowballstemmer
from kiwipiepy import Kiwi, Token

from apps.language import rules
from apps.language.terms import ARTICLE_PREFIX, VERB_PREFIX, bigrams
from apps.language.text import normalize

_NOUNS = {"NNG", "NNP", "XR", "SH"}
_NOUN_PARTS = _NOUNS | {"XPN", "XSN"}
_VERBS = {"VV", "VA"}
# Light verbs, and the words that make a sentence a question without saying what it is about.
_EMPTY_VERBS = frozenset(
    [
        "하",
        "되",
        "있",
        "없",
        "같",
        "어떻",
        "그렇",
        "이렇",
        "대하",
        "위하",
        "관하",
        "따르",
        "의하",
        "알리",
        "궁금하",
        "싶",
    ]
)
_EMPTY_NOUNS = frozenset(
    ["얼마", "며칠", "언제", "어디", "누구", "무엇", "경우", "때", "정도", "궁금"]
)
_EMPTY_ENGLISH = frozenset(
    [
        "a",
        "an",
        "and",
        "are",
        "as",
        "at",
        "be",
        "by",
        "can",
        "do",
        "does",
        "for",
        "from",
        "has",
        "have",
        "how",
        "i",
        "if",
        "in",
        "is",
        "it",
        "its",
        "many",
        "much",
        "must",
        "my",
        "of",
        "on",
        "or",
        "that",
        "the",
        "their",
        "there",
        "this",
        "to",
        "was",
        "were",
        "what",
        "when",
        "where",
        "which",
        "who",
        "why",
        "will",
        "with",
    ]
)
_LONGEST_TERM = 40
_LATIN_OR_NUMBER = re.compile(r"[a-z]+[a-z0-9]*\+?|\d+(?:,\d{3})*(?:\.\d+(?![.\d]))?")
_COUNTED = re.compile(r"(?<!\d)(\d+)\s?(학년|학기|학점|개월|시간|등급|[일주월년명회호급차세])")
# 130¹⁾ is 130 with a note, and not 1301.
_NOTE_MARK = re.compile("[⁰¹²³⁴-⁹]{1,3}⁾")
_MIDDLE_DOTS = str.maketrans(dict.fromkeys("ㆍ·‧・･", ","))


class Analyser:
    def __init__(self) -> None:
        # The dictionary of multi-word names joins common phrases, and doubles the memory.
        self._kiwi = Kiwi(num_workers=1, load_multi_dict=False)
        self._kiwi.tokenize("준비")

    def morphemes(self, text: str) -> list[Token]:
        return list(self._kiwi.tokenize(text))

    def terms(self, text: str) -> list[str]:
        """Korean morphemes and bigrams, stemmed English, numbers and article references."""
        # Compatibility forms (ＡＢＣ, ㎡) match their plain spelling; paragraph marks are no numbers.
        text = rules.PARAGRAPH_MARK.sub(" ", normalize(text).translate(_MIDDLE_DOTS))
        text = unicodedata.normalize("NFKC", _NOTE_MARK.sub(" ", text)).lower()
        terms = [
            ARTICLE_PREFIX + rules.article_label(found) for found in rules.ARTICLE.finditer(text)
        ]
        text = rules.ARTICLE.sub(" ", text)
        terms += [number + unit for number, unit in _COUNTED.findall(text)]
        terms += [
            _stem(word.replace(",", ""))
            for word in _LATIN_OR_NUMBER.findall(text)
            if word not in _EMPTY_ENGLISH
        ]
        terms += _korean_terms(self.morphemes(text))
        return [term[:_LONGEST_TERM] for term in terms]


def _korean_terms(tokens: list[Token]) -> Iterator[str]:
    """Bigrams run across neighbouring nouns, so 수강 신청 and 수강신청 meet however Kiwi cut them."""
    run = ""
    for token in tokens:
        tag, form = token.tag.split("-")[0], token.form.replace(" ", "")
        if form in _EMPTY_NOUNS:
            tag = ""
        if tag in _NOUNS:
            yield form
        elif tag in _VERBS and form not in _EMPTY_VERBS:
            yield VERB_PREFIX + form
        if tag in _NOUN_PARTS:
            run += form
        else:
            yield from bigrams(run)
            run = ""
    yield from bigrams(run)


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
