"""The kinds of search term. A prefix keeps each kind apart from words with the same letters."""

import datetime
import re
import unicodedata

BIGRAM_PREFIX = "~"
VERB_PREFIX = "^"
ARTICLE_PREFIX = "§"
FACT_PREFIX = "@"

_NO_LETTER = re.compile(r"[\W_]+")
# To Unicode, the dot in 초ㆍ중등 is a letter.
_MIDDLE_DOT = re.compile("ㆍ")


def is_word(term: str) -> bool:
    """A noun, an English word or a number."""
    return not term.startswith((BIGRAM_PREFIX, VERB_PREFIX, ARTICLE_PREFIX))


def own_article_term(label: str) -> str:
    """Carried only by the article itself, unlike the term of a mention of it."""
    return ARTICLE_PREFIX * 2 + label


def body(term: str) -> str:
    """The term without its prefix."""
    return term.lstrip(BIGRAM_PREFIX + VERB_PREFIX + ARTICLE_PREFIX)


def squeezed(text: str) -> str:
    """Letters and digits alone, so that spacing, case and punctuation do not matter."""
    return _NO_LETTER.sub("", unicodedata.normalize("NFKC", _MIDDLE_DOT.sub("", text))).lower()


def bigrams(word: str) -> list[str]:
    return [BIGRAM_PREFIX + word[index : index + 2] for index in range(len(word) - 1)]


def day_term(day: datetime.date) -> str:
    """Without the year, which a document may not tell."""
    return f"{FACT_PREFIX}{day:%m%d}"


def genre_term(genre: str) -> str:
    return FACT_PREFIX + genre
