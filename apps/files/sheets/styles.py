"""What a cell's style does to its value, in XLSX and XLS alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from apps.files.looks import Look, Run
from apps.files.sheets.number_formats import NumberFormat
from apps.files.sheets.sheet import Gap, StoredSheet


@dataclass(frozen=True)
class CellStyle:
    number_format: NumberFormat
    look: Look = Look.PLAIN

    def put_number(self, sheet: StoredSheet, row: int, column: int, value: float) -> None:
        text = self.number_format.of_number(value)
        # A format that blanks zeros only tidies. One that blanks anything else hides it.
        if value and not text:
            sheet.gaps[Gap.HIDDEN].append((row, column))
        if day := self.number_format.date_of(value):
            sheet.dates[row, column] = day
        self._put(sheet, row, column, text)

    def put_text(self, sheet: StoredSheet, row: int, column: int, text: str) -> None:
        if text := text.strip():
            if not (shown := self.number_format.of_text(text)):
                sheet.gaps[Gap.HIDDEN].append((row, column))
            self._put(sheet, row, column, shown)

    def put_runs(
        self, sheet: StoredSheet, row: int, column: int, runs: Sequence[tuple[str, Look | None]]
    ) -> None:
        """A run with no look of its own has the cell's."""
        own: list[Run] = [(text, look or self.look) for text, look in runs]
        CellStyle(self.number_format).put_text(sheet, row, column, sheet.read((row, column), own))

    def _put(self, sheet: StoredSheet, row: int, column: int, text: str) -> None:
        if self.look is not Look.PLAIN:
            sheet.put((row, column), [(text, self.look)])
        elif text:
            sheet.cells[row][column] = text
