"""The child process that turns a workbook on standard input into JSON on standard output."""

import contextlib
import io
import json
import resource
import sys
from datetime import datetime

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_MOST_MEMORY = 512 * 1024**2
_MOST_OUTPUT = 32 * 1024**2


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return value.date().isoformat()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _cells(row: list[object]) -> list[str]:
    cells = [_text(value) for value in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def main() -> None:
    # macOS refuses this limit.
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = [
        (
            sheet.name,
            [
                _cells(list(row))
                for row in book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            ],
        )
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    output = json.dumps(sheets)
    if len(output) > _MOST_OUTPUT:
        sys.exit("too large")
    sys.stdout.write(output)


if __name__ == "__main__":
    main()
