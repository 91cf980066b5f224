"""Cut a table between rows. Each row is one line that names its columns, so it can be quoted alone."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from apps.documents import entities
from apps.documents.blocks import Category, EntityAuthor, Merge, Piece, Standing, Table
from apps.documents.chunking.prose import LONGEST
from apps.documents.chunking.table_headers import header_depth

Rows = list[list[str]]
_LONGEST_CAPTION = 180


def row_text(header: list[str], row: list[str]) -> str:
    pairs = (
        f"{name}: {cell}" if name else cell for name, cell in zip(header, row, strict=True) if cell
    )
    return " | ".join(pairs)


def cut(table: Table, heading_path: list[str], longest: int = LONGEST) -> Iterator[Piece]:
    table, titles, notes = _trimmed(table)
    caption = " ".join(filter(None, [table.caption, *titles]))
    if caption:
        is_repeated = table.rows and len(caption) <= _LONGEST_CAPTION
        standing = Standing.UNSEARCHED if is_repeated else Standing.IN_FORCE
        yield Piece(caption, Category.CAPTION, heading_path, table.page, standing=standing)
    if table.rows:
        yield from _runs(table, caption[:_LONGEST_CAPTION], heading_path, longest)
    if notes:
        yield Piece("\n".join(notes), Category.PARAGRAPH, heading_path, table.page, caption)


def _runs(table: Table, caption: str, path: list[str], longest: int) -> Iterator[Piece]:
    depth, filled = header_depth(table), _filled(table)
    columns = range(len(filled[0]))
    names = [
        " ".join(dict.fromkeys(filter(None, (row[at] for row in filled[:depth])))) for at in columns
    ]
    # A cell that spans columns is said once, under the first of them.
    rows = _filled(table, across=False)
    starts, size = [], longest
    for at in range(depth, len(rows)):
        length = len(row_text(names, rows[at])) + 1
        if size + length > longest:
            starts.append(at)
            size = 0
        size += length
    in_head = [m._replace(rows=min(m.rows, depth - m.row)) for m in table.merges if m.row < depth]
    by_row = defaultdict(list)
    for merge in table.merges:
        for at in range(max(merge.row, depth), merge.row + merge.rows):
            by_row[at].append(merge)
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        run = rows[start:end]
        merges = in_head + [
            Merge(at - start + depth, m.column, min(m.row + m.rows, end) - at, m.columns)
            for at in range(start, end)
            for m in by_row[at]
            if at in (start, m.row)
        ]
        yield Piece(
            "\n".join(row_text(names, row) for row in run),
            Category.TABLE,
            path,
            table.page,
            caption,
            [names, *run],
            layout={"head": table.rows[:depth], "merges": [list(merge) for merge in merges]},
            entity=entities.of_table(caption or path[-1], names, run).stored(),
            entity_author=EntityAuthor.PARSER,
        )
    if not all(any(row[at] for row in rows[depth:]) for at in columns if names[at]):
        # The name of a column that a form leaves blank is in no row's text.
        yield Piece(" | ".join(filter(None, names)), Category.CAPTION, path, table.page, caption)


def _filled(table: Table, across: bool = True) -> Rows:
    rows = [list(row) for row in table.rows]
    for top, left, height, width in table.merges:
        for row in rows[top : top + height]:
            for column in range(left, left + (width if across else 1)):
                row[column] = row[column] or table.rows[top][left]
    return rows


def _trimmed(table: Table) -> tuple[Table, list[str], list[str]]:
    """Without empty rows and columns, the titles above its header and the notes below its last row."""
    width = max(map(len, table.rows), default=0)
    rows = [row + [""] * (width - len(row)) for row in table.rows]
    kept = [at for at, row in enumerate(rows) if any(row)]
    wide = [at for at in kept if sum(map(bool, rows[at])) > 1]
    titles = [at for at in kept if wide and at < wide[0] and not table.header_rows]
    notes = [
        at
        for at in kept
        if wide and at > wide[-1] and re.match(r"[※*]|주\s*[):]|자료|출처", "".join(rows[at]))
    ]
    kept = sorted(set(kept) - {*titles, *notes})
    columns = [at for at in range(width) if any(rows[row][at] for row in kept)]
    row_at, column_at = ({old: new for new, old in enumerate(old)} for old in (kept, columns))
    merges = tuple(
        Merge(
            row_at[top],
            column_at[left],
            bisect_left(kept, top + height) - row_at[top],
            bisect_left(columns, left + across) - column_at[left],
        )
        for top, left, height, across in table.merges
        if top in row_at and left in column_at
    )
    marked = table.header_rows and sum(at < table.header_rows for at in kept)
    trimmed = replace(
        table,
        rows=[[rows[row][at] for at in columns] for row in kept],
        merges=merges,
        header_rows=marked,
    )
    return trimmed, ["".join(rows[at]) for at in titles], ["".join(rows[at]) for at in notes]
