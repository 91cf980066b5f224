"""Pages to blocks: paragraphs that run over a page's end, tables, and the margins set apart."""

import itertools
from dataclasses import replace

from apps.documents.blocks import Block, Paragraph, Parsed, ReadingWarning, Table
from apps.documents.parsers.flow import on_page
from apps.documents.parsers.grids import Cell, grid_blocks
from apps.documents.parsers.pdf.lines import (
    Line,
    Spacing,
    cell_text,
    is_wrapped,
    lines_of,
    starts_afresh,
)
from apps.documents.parsers.pdf.margins import is_page_number, running_lines
from apps.documents.parsers.pdf.pages import Page
from apps.documents.parsers.pdf.ruled import Grid
from apps.evidence.tables import grid as shapes
from apps.evidence.tables.headers import header_depth


def laid_out(pages: list[Page]) -> Parsed:
    items = [_items(page) for page in pages]
    lines = [[item for item in page if isinstance(item, Line)] for page in items]
    spacing = Spacing(line.text for page in lines for line in page)
    margins = running_lines([(own, page.height) for own, page in zip(lines, pages, strict=True)])
    blocks: list[Block] = []
    # The paragraph whose last line was full, and the table that ended the page before.
    wrapped: int | None = None
    last_table: tuple[list[int], Table] | None = None
    for number, (page, own, every) in enumerate(zip(pages, lines, items, strict=True), 1):
        blocks += [
            Paragraph(line.text, number, margins[id(line)])
            for line in own
            if id(line) in margins and not is_page_number(line.text)
        ]
        body = [line for line in own if id(line) not in margins]
        full = {id(line) for at, line in enumerate(body) if is_wrapped(body, at, page.width)}
        for at, item in enumerate(item for item in every if id(item) not in margins):
            if isinstance(item, Grid):
                found, lefts = on_page(_blocks(item, spacing), number), _starts(item, 0)
                if isinstance(table := found[0], Table):
                    if not at and last_table and last_table[0] == lefts:
                        found[0] = table = _continued(table, last_table[1])
                    last_table = lefts, table
                blocks += found
                wrapped = None
                continue
            before = None if wrapped is None else blocks[wrapped]
            if (
                wrapped is not None
                and isinstance(before, Paragraph)
                and not starts_afresh(item.text, before.text)
            ):
                blocks[wrapped] = replace(before, text=spacing.joined(before.text, item.text))
            else:
                wrapped = len(blocks)
                blocks.append(Paragraph(item.text, number))
            wrapped, last_table = wrapped if id(item) in full else None, None
        blocks += on_page(page.figures, number)
    warnings = [
        ReadingWarning(
            code, [number for number, page in enumerate(pages, 1) if page.warning == code]
        )
        for code in sorted({page.warning for page in pages} - {""})
    ]
    return Parsed(blocks, warnings=warnings)


def _items(page: Page) -> list[Line | Grid]:
    grids = {id(grid.first_word): grid for grid in page.grids}
    items: list[Line | Grid] = []
    for grid, words in itertools.groupby(page.words, lambda word: grids.get(id(word))):
        items += [grid] if grid else lines_of(words)
    return items


def _starts(grid: Grid, axis: int) -> list[int]:
    return sorted({round(box[axis]) for box in grid.cells})


def _blocks(grid: Grid, spacing: Spacing) -> list[Block]:
    lefts, tops = _starts(grid, 0), _starts(grid, 1)
    cells = []
    for (left, top, right, bottom), words in grid.cells.items():
        height = sum(round(top) <= y < round(bottom) for y in tops)
        width = sum(round(left) <= x < round(right) for x in lefts)
        text = [Paragraph(cell_text(words, right, spacing))]
        cells.append(Cell(tops.index(round(top)), lefts.index(round(left)), height, width, text))
    return list(grid_blocks(cells))


def _continued(table: Table, before: Table) -> Table:
    """A table that runs over a page's end gets its header again, unless the file repeats it."""
    if table.rows[0] == before.rows[0] or len(table.rows[0]) != len(before.rows[0]):
        return table
    depth = header_depth(shapes.Grid.of(before.rows, before.merges, before.header_rows))
    merges = [merge for merge in before.merges if merge.row + merge.rows <= depth]
    merges += [merge._replace(row=merge.row + depth) for merge in table.merges]
    return replace(
        table, rows=before.rows[:depth] + table.rows, merges=tuple(merges), header_rows=depth
    )
