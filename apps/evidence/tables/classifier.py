"""Cut any grid into plain tables and notes. Every format's tables pass through here."""

from collections.abc import Iterator

from apps.evidence.tables.grid import Grid, Notes, PlainTable, Shape
from apps.evidence.tables.shapes import (
    day_columns,
    form,
    frame,
    letterhead,
    records,
    side_by_side,
    stacked,
    titled,
    weeks,
)

# The first that recognises a grid reads it. Those that cut a grid come before those that read one.
SHAPES: tuple[Shape, ...] = (
    frame.read,
    letterhead.read,
    titled.read,
    side_by_side.read,
    stacked.read,
    day_columns.read,
    weeks.read,
    form.read,
)
# No real sheet nests deeper, and the bound keeps the time linear in the cells.
_DEEPEST = 10


def understood(grid: Grid, depth: int = 0) -> Iterator[PlainTable | Notes]:
    grid = grid.trimmed()
    if not grid.rows:
        return
    shapes = SHAPES if depth < _DEEPEST else (frame.read,)
    parts = next((found for shape in shapes if (found := shape(grid)) is not None), None)
    for part in records.read(grid) if parts is None else parts:
        if isinstance(part, Grid):
            yield from understood(part, depth + 1)
        else:
            yield part
