"""Lay chunks out for reading, with a quoted span marked."""

from dataclasses import dataclass

from apps.documents.models import Chunk
from apps.evidence.tables.mending import mended
from apps.language.sentences import Span


@dataclass(frozen=True)
class Row:
    cells: list[tuple[str, int, int, bool]]
    """Text, rows spanned, columns spanned, and whether OCR is unsure of it."""
    is_header: bool
    is_marked: bool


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
    def mended(self) -> list[list[str]] | None:
        """The table that staff put in place of the one that was read."""
        return mended(self.chunk.table, self.chunk.human_feedback)

    @property
    def rows(self) -> list[Row]:
        """A table's rows as they are drawn, with merged cells spanning."""
        names, *body = self.chunk.table or [[]]
        layout = self.chunk.layout or {"head": [names], "merges": []}
        depth, grid = len(layout["head"]), layout["head"] + body
        spans = {(row, column): (height, width) for row, column, height, width in layout["merges"]}
        covered = {
            (row + down, column + across)
            for (row, column), (height, width) in spans.items()
            for down in range(height)
            for across in range(width)
            if down or across
        }
        unsure = {(depth + row - 1 if row else 0, at) for row, at in layout.get("unsure", ())}
        if self.mended:
            unsure = set()
        before, inside, _after = self.parts
        first = depth + before.count("\n")
        marked = range(first, first + inside.count("\n") + 1) if inside else range(0)
        return [
            Row(
                [
                    (text, *spans.get((at, column), (1, 1)), (at, column) in unsure)
                    for column, text in enumerate(cells)
                    if (at, column) not in covered
                ],
                at < depth,
                at in marked,
            )
            for at, cells in enumerate(grid)
        ]


def laid_out(
    chunks: list[Chunk], marked: Chunk | None = None, mark: Span | None = None
) -> list[Shown]:
    shown, path = [], chunks[0].heading_path[:1] if chunks else []
    for chunk in chunks:
        opens = chunk.heading_path != path and not chunk.category.startswith("heading")
        shown.append(Shown(chunk, opens, mark if chunk == marked else None))
        path = chunk.heading_path
    return shown
