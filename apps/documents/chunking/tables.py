"""Cut a table between rows. Each row is one line that names its columns, so it can be quoted alone."""

from collections.abc import Iterator

from apps.documents.blocks import Category, Piece, Table
from apps.documents.chunking.prose import LONGEST
from apps.language.rules import without_amendment_marks
from apps.language.text import one_line


def row_text(header: list[str], row: list[str]) -> str:
    return " | ".join(
        f"{name}: {cell}" if name else cell for name, cell in zip(header, row, strict=True) if cell
    )


def cut(table: Table, heading_path: list[str]) -> Iterator[Piece]:
    rows = [[one_line(without_amendment_marks(cell)) for cell in row] for row in table.rows]
    rows = [row for row in rows if any(row)]
    if not rows:
        return
    width = max(map(len, rows))
    header, *body = [row + [""] * (width - len(row)) for row in rows]
    if not body:
        header, body = [""] * width, [header]
    runs: list[list[list[str]]] = []
    size = LONGEST
    for row in body:
        length = len(row_text(header, row))
        if size + length > LONGEST:
            runs.append([])
            size = 0
        runs[-1].append(row)
        size += length
    for run in runs:
        text = "\n".join(row_text(header, row) for row in run)
        yield Piece(text, Category.TABLE, heading_path, table.page, table.caption, [header, *run])
