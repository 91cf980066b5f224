"""The kinds of search term. A prefix keeps each kind apart from words with the same letters."""

BIGRAM_PREFIX = "~"
VERB_PREFIX = "^"
ARTICLE_PREFIX = "§"


def is_word(term: str) -> bool:
    """A noun, an English word or a number."""
    return not term.startswith((BIGRAM_PREFIX, VERB_PREFIX, ARTICLE_PREFIX))


def own_article_term(label: str) -> str:
    """Carried only by the article itself, unlike the term of a mention of it."""
    return ARTICLE_PREFIX * 2 + label
