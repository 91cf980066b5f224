"""Lay chunks out for reading, with a quoted span marked."""

from dataclasses import dataclass

from apps.documents.models import Chunk
from apps.language.sentences import Span


@dataclass(frozen=True)
class Shown:
    chunk: Chunk
    opens_article: bool = False
    """Its heading has no chunk of its own and must be printed above it."""
    mark: Span | None = None

    @property
    def parts(self) -> tuple[str, str, str]:
        """The text before, inside and after the mark."""
        text = self.chunk.text
        start, end = self.mark or (0, 0)
        return text[:start], text[start:end], text[end:]

    @property
    def rows(self) -> list[tuple[list[str], bool]]:
        """A table's body rows, and whether the mark touches each."""
        before, inside, _after = self.parts
        first = before.count("\n")
        marked = range(first, first + inside.count("\n") + 1) if inside else range(0)
        return [(row, index in marked) for index, row in enumerate((self.chunk.table or [])[1:])]


def laid_out(
    chunks: list[Chunk], marked: Chunk | None = None, mark: Span | None = None
) -> list[Shown]:
    shown, path = [], chunks[0].heading_path[:1] if chunks else []
    for chunk in chunks:
        opens = chunk.heading_path != path and not chunk.category.startswith("heading")
        shown.append(Shown(chunk, opens, mark if chunk == marked else None))
        path = chunk.heading_path
    return shown
