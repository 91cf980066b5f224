"""Which of a table's rows name its columns."""

import itertools
import re
from dataclasses import replace

from apps.documents.blocks import Merge, Table

_DEEPEST_HEADER = 4
_LONGEST_NAME = 60
_VALUE = re.compile(r"(?!(?:19|20)\d\d$)[-+]?\d[\d\s.,:%~/-]*원?")


def header_depth(table: Table) -> int:
    """How many rows name the columns. None do in a table of labels and their values."""
    most = min(_DEEPEST_HEADER, len(table.rows) - 1)
    if table.header_rows is not None:
        return min(table.header_rows, most)
    first = [cell for cell in table.rows[0] if cell]
    is_pair = len(first) == 2 == len(table.rows[0]) and (
        len(first[1]) > 20 or re.search(r"\d[.:월원]|\d-\d", first[1])
    )
    values = sum(bool(_VALUE.fullmatch(cell)) for cell in first)
    if not most or is_pair or values == len(first) or max(map(len, first)) > _LONGEST_NAME:
        return 0
    depth = 1
    while depth < most:
        above, below = table.rows[depth - 1], table.rows[depth]
        reaches = any(merge.row < depth < merge.row + merge.rows for merge in table.merges)
        divides = any(
            m.row == depth - 1 and sum(map(bool, below[m.column : m.column + m.columns])) > 1
            for m in table.merges
        )
        repeats = above[0] and above[0] == below[0] and len(set(above)) < len(above)
        is_names = not any(
            _VALUE.fullmatch(cell) or len(cell) > _LONGEST_NAME / 2 for cell in below
        )
        over_values = any(map(_VALUE.fullmatch, table.rows[depth + 1]))
        if not (is_names and (reaches or repeats or (divides and (not below[0] or over_values)))):
            break
        depth += 1
    return depth


def with_header_merges(table: Table) -> Table:
    """Saving as CSV leaves only blanks of the merged cells in a header of two rows."""
    filled = [at for at, row in enumerate(table.rows) if any(row)]
    wide = itertools.dropwhile(lambda at: sum(map(bool, table.rows[at])) < 2, filled)
    if len(first := list(itertools.islice(wide, 3))) < 3:
        return table
    below = table.rows[first[1]]
    above = table.rows[first[0]] + [""] * (len(below) - len(table.rows[first[0]]))
    # A column with one name has nothing under it. Without that, a record may have unnamed cells.
    if below[0] or not above[0] or any(map(_VALUE.fullmatch, below)):
        return table
    starts = [at for at, cell in enumerate(above) if cell]
    across = [
        Merge(first[0], start, 1, width)
        for start, end in itertools.pairwise([*starts, len(above)])
        if (width := len(list(itertools.takewhile(bool, below[start:end])))) > 1
    ]
    return replace(table, merges=tuple(across))
