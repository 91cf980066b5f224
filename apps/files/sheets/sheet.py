"""A sheet as its file stores it, and as it is shown."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum

from apps.files import limits
from apps.files.looks import Look, Run, as_read, left_out_of
from apps.files.unreadable import Unreadable

Place = tuple[int, int]
"""A row and a column, from 0."""
Span = tuple[int, int, int, int]
"""A merged cell's row, column, height and width."""


class Gap(StrEnum):
    """Why something in a file is missing from what was read."""

    HIDDEN = "hidden"
    STRUCK = "struck"
    UNSAVED_FORMULA = "unsaved_formula"
    CELL_ERROR = "cell_error"
    COMMENT = "comment"


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[list[str]]
    """The first is row 1 as the spreadsheet program numbers it. What is left out is blank."""
    merges: tuple[Span, ...] = ()
    is_hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    gaps: dict[Gap, list[Place]] = field(default_factory=dict)
    dates: dict[Place, datetime.date] = field(default_factory=dict)
    """The whole date behind a cell that may show only 3월 3일."""
    text_boxes: tuple[str, ...] = ()

    def with_whole_dates(self) -> "Sheet":
        """Each date as YYYY-MM-DD, for a reader that computes with it."""
        rows = [list(row) for row in self.rows]
        for (row, column), day in self.dates.items():
            rows[row][column] = day.isoformat()
        return replace(self, rows=rows)

    def rows_left_out(self) -> dict[int, Gap]:
        """The rows that are blank only because they are hidden or struck through, by number."""
        return {
            row + 1: gap
            for gap in (Gap.STRUCK, Gap.HIDDEN)
            for row, _column in self.gaps.get(gap, [])
            if row >= len(self.rows) or not any(self.rows[row])
        }


def reference(place: Place) -> str:
    """(1, 27) is AB2."""
    return f"{column_letters(place[1])}{place[0] + 1}"


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


class StoredSheet:
    """What the reader of one format fills in."""

    def __init__(self, name: str, is_hidden: bool = False) -> None:
        self.name, self.is_hidden = name, is_hidden
        self.cells: dict[int, dict[int, str]] = defaultdict(dict)
        self.merges: list[Span] = []
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.gaps: dict[Gap, list[Place]] = defaultdict(list)
        self.dates: dict[Place, datetime.date] = {}
        self.text_boxes: list[str] = []

    def read(self, place: Place, runs: Iterable[Run]) -> str:
        """The text of a cell or a box whose parts differ in their look."""
        runs = list(runs)
        for look in left_out_of(runs):
            self.gaps[Gap.STRUCK if look == Look.STRUCK else Gap.HIDDEN].append(place)
        return as_read(runs).strip()

    def put(self, place: Place, runs: Iterable[Run]) -> None:
        if text := self.read(place, runs):
            self.cells[place[0]][place[1]] = text

    @property
    def area(self) -> int:
        filled = [row for row, cells in self.cells.items() if cells]
        if not filled:
            return 0
        return (max(filled) + 1) * (max(max(self.cells[row]) for row in filled) + 1)

    def shown(self) -> Sheet:
        self._unmerge()
        rows: list[list[str]] = []
        for row, cells in sorted(self.cells.items()):
            unseen = cells.keys() if row in self.hidden_rows else cells.keys() & self.hidden_columns
            for column in sorted(unseen):
                self.gaps[Gap.HIDDEN].append((row, column))
                del cells[column]
            if cells:
                rows += ([] for _ in range(row - len(rows)))
                rows.append([cells.get(column, "") for column in range(max(cells) + 1)])
        gaps = {
            gap: sorted({p for p in places if gap == Gap.HIDDEN or not self._is_hidden(p)})
            for gap, places in self.gaps.items()
        }
        gaps[Gap.COMMENT] = sorted(self.gaps[Gap.COMMENT])
        # A struck cell in a hidden row is still something that nobody has seen.
        unseen_struck = filter(self._is_hidden, self.gaps[Gap.STRUCK])
        gaps[Gap.HIDDEN] = sorted({*gaps.get(Gap.HIDDEN, []), *unseen_struck})
        return Sheet(
            self.name,
            rows,
            tuple(self.merges),
            self.is_hidden,
            frozenset(self.hidden_rows),
            frozenset(self.hidden_columns),
            {gap: places for gap, places in gaps.items() if places},
            {(row, at): day for (row, at), day in self.dates.items() if at in self.cells[row]},
            tuple(filter(None, self.text_boxes)),
        )

    def _is_hidden(self, place: Place) -> bool:
        return place[0] in self.hidden_rows or place[1] in self.hidden_columns

    def _unmerge(self) -> None:
        """A merged cell shows its corner's text in whatever part of it is not hidden, and no other."""
        last_row = max(self.cells, default=0)
        last_column = max((max(cells) for cells in self.cells.values() if cells), default=0)
        merges, covered = [], 0
        for top, left, height, width in self.merges:
            # One past the last filled line, which may itself be hidden.
            rows = range(top, min(top + height, last_row + 2))
            columns = range(left, min(left + width, last_column + 2))
            if (covered := covered + len(rows) * len(columns)) > 2 * limits.MOST_CELLS:
                raise Unreadable("too_large", "cells")
            row = next((at for at in rows if at not in self.hidden_rows), None)
            column = next((at for at in columns if at not in self.hidden_columns), None)
            if row is None or column is None:
                continue
            text = self.cells[top].pop(left, "")
            for place in [(r, c) for r in rows for c in columns if c in self.cells.get(r, ())]:
                under = self.cells[place[0]].pop(place[1])
                # Some programs keep a value in each covered cell, or in another than the corner.
                if under != (text := text or under):
                    self.gaps[Gap.HIDDEN].append(place)
            if text:
                self.cells[row][column] = text
            if day := self.dates.pop((top, left), None):
                self.dates[row, column] = day
            merges.append((row, column, rows.stop - row, columns.stop - column))
        self.merges = merges
