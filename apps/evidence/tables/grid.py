"""A grid as a file holds it, what it is understood to be, and the protocol between the two."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

Row = list[str]


class Merge(NamedTuple):
    """A cell that covers several, by its top left corner."""

    row: int
    column: int
    rows: int
    columns: int


class Cell(str):
    """Text that is more than its letters. A merged cell is one object in every place that it covers.

    So rows and columns can be cut out freely, and ordinary cells stay plain strings.
    """

    is_unsure = False
    """OCR may have misread it."""

    def reworded(self, text: str) -> "Cell":
        cell = Cell(text)
        cell.is_unsure = self.is_unsure
        return cell


@dataclass(frozen=True)
class Grid:
    rows: list[Row]
    """Equally long. Empty rows and columns inside are kept, as they may part two tables."""
    titles: tuple[str, ...] = ()
    header_rows: int | None = None
    """What the file marks as the header. 0 means that it marks headings down the side."""

    @classmethod
    def of(
        cls,
        rows: Sequence[Row],
        merges: Iterable[Sequence[int]] = (),
        header_rows: int | None = None,
        unsure: Iterable[Sequence[int]] = (),
    ) -> "Grid":
        """From rows that hold a merged cell's text in its top left corner only."""
        width = max(map(len, rows), default=0)
        filled = [row + [""] * (width - len(row)) for row in rows]
        for top, left in unsure:
            filled[top][left] = doubted = Cell(filled[top][left])
            doubted.is_unsure = True
        for top, left, height, across in merges:
            if top >= len(rows) or left >= len(rows[top]) or not rows[top][left]:
                continue
            cell = as_cell(filled[top][left])
            for row in filled[top : top + height]:
                for column in range(left, min(left + across, width)):
                    if not row[column] or row[column] == cell:
                        row[column] = cell
        return cls(filled, header_rows=header_rows)

    @property
    def width(self) -> int:
        return len(self.rows[0]) if self.rows else 0

    def trimmed(self) -> "Grid":
        """Without its empty margin, and without rows and columns that only widen a merged cell."""
        rows = self.rows
        kept = [
            at
            for at, row in enumerate(rows)
            if not (at and Cell in map(type, row) and _only_widens(row, rows[at - 1]))
        ]
        filled = [at for at in kept if any(rows[at])]
        if not filled:
            return replace(self, rows=[])
        kept = [at for at in kept if filled[0] <= at <= filled[-1]]
        used = [c for c in range(self.width) if any(rows[at][c] for at in filled)]
        columns = [
            c
            for c in range(used[0], used[-1] + 1)
            if c == used[0] or not self._only_widens_column(c, filled)
        ]
        marked = self.header_rows and sum(at < self.header_rows for at in kept)
        shorter = replace(self, rows=[rows[at] for at in kept], header_rows=marked)
        return shorter.with_columns(columns)

    def _only_widens_column(self, column: int, filled: list[int]) -> bool:
        pairs = ((self.rows[at][column], self.rows[at][column - 1]) for at in filled)
        widens = False
        for cell, left in pairs:
            if cell and not same(cell, left):
                return False
            widens = widens or bool(cell)
        # One that only a title crosses may be the gap between two tables.
        return widens and any(self.rows[at][column] and not is_line(self.rows[at]) for at in filled)

    def with_columns(self, columns: Sequence[int]) -> "Grid":
        if len(columns) == self.width:
            return self
        return replace(self, rows=[[row[c] for c in columns] for row in self.rows])

    def packed(self) -> "Grid":
        """Without any empty row or column."""
        rows = [row for row in self.rows if any(row)]
        columns = [c for c in range(self.width) if any(row[c] for row in rows)]
        return replace(self, rows=rows).with_columns(columns)


@dataclass(frozen=True)
class PlainTable:
    """One header over rows that each carry all of their labels."""

    titles: tuple[str, ...]
    names: Row
    """One for each column. All are empty in a form of labels and values."""
    rows: list[Row]
    """Each cell is one line. A merged cell stands in every place that it covers."""
    head: list[Row] = field(default_factory=list)
    """The header as it is drawn."""


@dataclass(frozen=True)
class Notes:
    """What stood in a grid but is no table."""

    titles: tuple[str, ...]
    lines: list[str]


Part = Grid | PlainTable | Notes


class Shape(Protocol):
    """One way to lay out a table. To add one, write a file in `shapes/` and list it in `classifier.py`.

    It gets a trimmed grid, and returns None if the grid has another shape. Otherwise it returns
    parts in reading order that together hold all of the grid's text. A part that is a `Grid` is
    classified again, so it must be simpler than the whole. Its time must be linear in the cells.
    """

    def __call__(self, grid: Grid, /) -> list[Part] | None: ...


def as_cell(text: str) -> Cell:
    return text if isinstance(text, Cell) else Cell(text)


def same(one: str, other: str) -> bool:
    """Whether two places are covered by one merged cell."""
    return one is other and isinstance(one, Cell)


def is_unsure(cell: str) -> bool:
    return isinstance(cell, Cell) and cell.is_unsure


def cells_of(row: Row) -> Row:
    """A row's cells, the empty ones too, with a merged cell once."""
    return [cell for at, cell in enumerate(row) if not (at and same(cell, row[at - 1]))]


def texts_of(row: Row) -> Row:
    return [cell for cell in cells_of(row) if cell]


def is_line(row: Row) -> bool:
    """Whether a row holds one text only, as a title, a band or a note does."""
    if len(row) > 1 and row[0] and row[1] and row[0] is not row[1]:
        return False
    first = ""
    for cell in row:
        if first and cell and not same(cell, first):
            return False
        first = first or cell
    return bool(first)


def merges_of(rows: Sequence[Row]) -> list[Merge]:
    merges = []
    covered: set[tuple[int, int]] = set()
    for top, row in enumerate(rows):
        for left, cell in enumerate(row if Cell in map(type, row) else ()):
            if not isinstance(cell, Cell) or (top, left) in covered:
                continue
            right, bottom = left + 1, top + 1
            while right < len(row) and row[right] is cell and (top, right) not in covered:
                right += 1
            while bottom < len(rows) and all(c is cell for c in rows[bottom][left:right]):
                bottom += 1
            if right - left > 1 or bottom - top > 1:
                merges.append(Merge(top, left, bottom - top, right - left))
                covered.update((r, c) for r in range(top, bottom) for c in range(left, right))
    return merges


def _only_widens(row: Row, above: Row) -> bool:
    for cell, upper in zip(row, above, strict=True):
        if cell and not same(cell, upper):
            return False
    return any(row)
