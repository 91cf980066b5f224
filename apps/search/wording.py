"""The text that stands for a chunk in each part of search."""

import re

from apps.documents.models import Chunk
from apps.language import rules

_OWN_ARTICLE = re.compile(rf"{rules.ARTICLE.pattern}\((.*)\)")


def topic(chunk: Chunk) -> str:
    """Its nearest heading, without an article's number."""
    heading = chunk.heading_path[-1]
    return found[3] if (found := _OWN_ARTICLE.fullmatch(heading)) else heading


def keyword_text(chunk: Chunk) -> str:
    return "\n".join(
        [chunk.heading_path[0], *chunk.heading_path[1:][-2:], chunk.caption, chunk.text]
    )


def model_text(chunk: Chunk, text: str | None = None) -> str:
    """The chunk, or a part of it, under its heading. The models read little, so the heading is short."""
    heading = " ".join(filter(None, (topic(chunk), chunk.caption)))
    return f"{heading}: {chunk.text if text is None else text}"
