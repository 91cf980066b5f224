"""Tables under each other: each has a header of its own, or the same header again."""

import itertools
from dataclasses import replace

from apps.evidence.tables.cells import (
    FIGURES,
    Look,
    is_figure,
    is_name,
    is_total,
    look_of,
    weekday_columns,
)
from apps.evidence.tables.grid import Grid, Part, Row, is_line, same, texts_of
from apps.evidence.tables.headers import DEEPEST_HEADER, header_depth
from apps.evidence.tables.labels import MARKED_TITLE
from apps.evidence.tables.shapes.form import is_form
from apps.evidence.tables.shapes.titled import QUALIFIER, is_title, titles_and_notes

# Rows that are enough to tell what a table is.
_SAMPLE = DEEPEST_HEADER + 2


def read(grid: Grid) -> list[Part] | None:
    rows = grid.rows
    wide = [at for at, row in enumerate(rows) if any(row) and not is_line(row)]
    if len(wide) < 2:
        return None
    starts, headers = [0], [wide[0]]
    table = _Table([rows[at] for at in wide[:_SAMPLE]], grid.header_rows)
    top = 0
    for place in range(1, len(wide)):
        before, at = wide[place - 1], wide[place]
        row, is_apart = rows[at], at - before > 1
        if not (
            is_apart
            or row[0] == table.header[0]
            or is_name(row[-1] or row[0])
            or look_of(row[-1]) is Look.WEEKDAY
        ):
            continue
        ahead = [rows[later] for later in wide[place : place + _SAMPLE]]
        if table.ends_before(ahead, rows[before], place - top, rows[before + 1 : at]):
            starts.append(_first_title(rows, before + 1, at))
            headers.append(at)
            table, top = _Table(ahead), place
    if len(starts) == 1:
        return None
    parts: list[Part] = []
    titles = grid.titles
    for (start, end), header in zip(itertools.pairwise([*starts, len(rows)]), headers, strict=True):
        if not start:
            parts.append(replace(grid, rows=rows[:end]))
            continue
        own, _ = titles_and_notes(rows[start:header])
        inherited = _inherited(titles, own)
        is_repeat = rows[header] == rows[headers[0]]
        parts.append(
            Grid(
                rows[start:end],
                inherited,
                grid.header_rows if is_repeat and start == header else None,
            )
        )
        titles = (*inherited, *own)
    return parts


class _Table:
    """The table that is being passed, as its first rows show it."""

    def __init__(self, rows: list[Row], header_rows: int | None = None) -> None:
        self.header = rows[0]
        self.depth = header_depth(Grid(rows, header_rows=header_rows))
        self.opens_as_form = any(is_form(rows[:height], header_rows) for height in (2, 1))

    def ends_before(self, ahead: list[Row], last: Row, passed: int, between: list[Row]) -> bool:
        row = ahead[0]
        if any(map(same, row, last)):
            return False
        texts = texts_of(row)
        is_titled = any(map(any, between))
        if self.opens_as_form and not _is_all_names(row):
            is_table = len(ahead) > 1 and not is_form(ahead[:2]) and _heads(row, ahead[1])
            return bool(between) and (is_titled or is_table)
        if len(ahead) < 2 or (passed <= self.depth and not self.opens_as_form):
            # Two titles or labels side by side, far above a header
            return (
                len(ahead) > 1
                and bool(between)
                and passed == 1
                and _is_all_names(row)
                and not _is_all_names(last)
                and self.depth == 1
            )
        if row == self.header:
            return bool(self.depth)
        if _is_all_names(row):
            if weekday_columns(row) and not between:
                return _columns(row) != _columns(last) and not weekday_columns(self.header)
            return bool(between) or len(texts) > 2 or _heads(row, ahead[1])
        if not between or any(map(is_total, texts)):
            return False
        if is_form(ahead[:2]) and not is_form([last]) and _columns(row) != _columns(self.header):
            return True
        if row[0] and row[0] == self.header[0] and self.depth and is_titled:
            return True
        if any(look_of(text) in (*FIGURES, Look.SENTENCE) for text in texts):
            return False
        if _heads(row, ahead[1]) and (_heads(row, last) or _columns(row) != _columns(self.header)):
            return True
        named = sum(map(is_name, texts))
        if named > sum(map(is_name, texts_of(last))) and named > sum(
            map(is_name, texts_of(ahead[1]))
        ):
            return is_titled or 2 * named >= len(texts)
        return is_titled and not _columns(row) <= _columns(self.header)


def _is_all_names(row: Row) -> bool:
    return bool(weekday_columns(row)) or all(map(is_name, texts_of(row)))


def _heads(row: Row, other: Row) -> bool:
    """Whether `row` has words wherever the other row has figures."""
    over = [cell for cell, value in zip(row, other, strict=True) if is_figure(value) and cell]
    return bool(over) and all(
        look_of(cell) in (Look.WORDS, Look.STEP, Look.WEEKDAY) for cell in over
    )


def _columns(row: Row) -> set[int]:
    return {at for at, cell in enumerate(row) if cell and not (at and same(cell, row[at - 1]))}


def _first_title(rows: list[Row], start: int, header: int) -> int:
    """Where the lines between two tables stop being the first one's."""
    lines = [at for at in range(start, header) if any(rows[at])]
    gap = next((at for at in range(start, header) if not any(rows[at])), None)
    for at in lines:
        text = texts_of(rows[at])[0]
        is_free = gap is None or at > gap or bool(MARKED_TITLE.match(text))
        if is_free and (is_title(text) or QUALIFIER.fullmatch(text)):
            return at
    touches = bool(lines) and gap is not None and lines[-1] == header - 1
    return max(at for at in range(start, header) if not any(rows[at])) if touches else header


def _inherited(titles: tuple[str, ...], own: tuple[str, ...]) -> tuple[str, ...]:
    """Of the titles over the table before, those that stand over this one too."""
    named = [at for at, title in enumerate(titles) if not QUALIFIER.fullmatch(title)]
    new = [title for title in own if not QUALIFIER.fullmatch(title)]
    if not new:
        return tuple(titles[at] for at in named) if own else titles
    if len(new) < len(named):
        return titles[: named[-len(new)]]
    # A sheet's title over its first table, and a numbered one over the next
    if named and MARKED_TITLE.match(new[0]) and not MARKED_TITLE.match(titles[named[0]]):
        return (titles[named[0]],)
    return ()
