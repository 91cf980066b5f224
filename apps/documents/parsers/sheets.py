"""XLSX, XLS, CSV and TSV."""

import csv
import datetime
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from apps.documents.blocks import (
    Block,
    Heading,
    Merge,
    Paragraph,
    Parsed,
    ReadingWarning,
    Table,
    Unreadable,
)
from apps.documents.parsers import limits
from apps.documents.parsers.decoding import decode
from apps.documents.parsers.markup import number, parse_xml
from apps.documents.parsers.packages import Package

_SEPARATORS = "\t,;|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SNIFFED_ROWS = 200
_UNNAMED_SHEET = re.compile(r"(?:sheet|시트)\s*\d*", re.IGNORECASE)
_BUILT_IN_PERCENT = {9, 10}
csv.field_size_limit(limits.MOST_CHARACTERS)


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[list[str]]
    merges: tuple[Merge, ...] = ()
    is_hidden: bool = False


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK", b"\xd0\xcf\x11\xe0"))


def sheet_rows(content: bytes) -> list[list[str]]:
    """The first sheet that holds anything, from a workbook or from separated text."""
    if not is_workbook(content):
        text = decode(content)
        return separated_rows(text, separator_of(text, expected=True) or ",")
    shown = (sheet.rows for sheet in _sheets(content) if not sheet.is_hidden)
    return next((rows for rows in shown if any(map(any, rows))), [])


def parse_workbook(content: bytes) -> Parsed:
    blocks: list[Block] = []
    warnings = []
    for sheet in _sheets(content):
        if not any(map(any, sheet.rows)):
            continue
        if sheet.is_hidden:
            warnings.append(ReadingWarning("hidden_sheet", where=sheet.name))
            continue
        if blocks or not _UNNAMED_SHEET.fullmatch(sheet.name):
            blocks.append(Heading(sheet.name, 2))
        blocks += _tables(sheet)
    return Parsed(blocks, warnings=warnings)


def parse_separated(text: str, separator: str) -> Parsed:
    return Parsed(list(_tables(Sheet("", separated_rows(text, separator)))))


def separator_of(text: str, expected: bool) -> str | None:
    """What cuts most lines into equally many cells. Prose has commas too, so it must be `expected` or clear."""
    if declared := _DECLARED_SEPARATOR.match(text):
        return declared[1]
    best, chosen = (0.0, 0), None
    for separator in _SEPARATORS:
        lines = csv.reader(io.StringIO(text[:200_000]), delimiter=separator, skipinitialspace=True)
        rows = [row for row in itertools.islice(lines, _SNIFFED_ROWS) if "".join(row).strip()]
        widths = Counter(len(row) for row in rows if sum(map(bool, row)) > 1)
        for width, count in widths.most_common(1):
            sentences = sum(row[-1].rstrip().endswith(".") for row in rows)
            is_clear = count >= 3 and count >= 0.8 * len(rows) and sentences < count / 2
            if (expected or is_clear) and (count / len(rows), width) > best:
                best, chosen = (count / len(rows), width), separator
    return chosen


def separated_rows(text: str, separator: str) -> list[list[str]]:
    if declared := _DECLARED_SEPARATOR.match(text):
        text = text[declared.end() :]
    if text.count(separator) > limits.MOST_CELLS:
        raise Unreadable("too_large", "cells")
    lines = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in lines]


def _tables(sheet: Sheet) -> Iterator[Block]:
    """A title after an empty row starts another table. An empty row alone is only spacing."""
    filled = [sum(map(bool, row)) for row in sheet.rows]
    starts, has_rows = [0], False
    for at, count in enumerate(filled):
        if (
            has_rows
            and count == 1
            and not filled[at - 1]
            and _heads_table(sheet.rows[at + 1 : at + 6])
        ):
            starts.append(at)
            has_rows = False
        has_rows |= count > 1
    for start, end in itertools.pairwise([*starts, len(filled)]):
        rows = sheet.rows[start:end]
        if max(filled[start:end], default=0) < 2:
            yield from (Paragraph(cell) for row in rows for cell in row if cell)
            continue
        merges = (m._replace(row=m.row - start) for m in sheet.merges if start <= m.row < end)
        yield Table(rows, merges=tuple(merges))


def _heads_table(rows: list[list[str]]) -> bool:
    first = next((row for row in rows if sum(map(bool, row)) > 1), [])
    return not any(re.fullmatch(r"[\d.,%/: -]+", cell) for cell in first)


def _sheets(content: bytes) -> Iterator[Sheet]:
    percentages = _percentages(Package(content)) if content.startswith(b"PK") else {}
    cells = 0
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in workbook.sheets_metadata:
            sheet = workbook.get_sheet_by_name(about.name)
            if (cells := cells + sheet.height * sheet.width) > limits.MOST_CELLS:
                raise Unreadable("too_large", "cells")
            top, left = sheet.start or (0, 0)
            marked = percentages.get(about.name, set())
            rows = [
                [_shown(value, (row, column) in marked) for column, value in enumerate(line, left)]
                for row, line in enumerate(sheet.to_python(), top)
            ]
            merges = tuple(
                Merge(row - top, column - left, last - row + 1, right - column + 1)
                for (row, column), (last, right) in sheet.merged_cell_ranges or []
                if row >= top and column >= left
            )
            yield Sheet(about.name, rows, merges, about.visible != SheetVisibleEnum.Visible)
    except PasswordError:
        raise Unreadable("password_protected") from None
    except CalamineError:
        raise Unreadable("corrupt") from None


def _shown(value: object, is_percentage: bool) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return f"{value * 100:.12g}%" if is_percentage else f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    if isinstance(value, datetime.time):
        return f"{value:%H:%M}"
    return str(value).strip()


def _percentages(package: Package) -> dict[str, set[tuple[int, int]]]:
    """The cells of each sheet that show 0.3 as 30%. Calamine gives values without their formats."""
    styles = parse_xml(package.get("xl/styles.xml", b"<none/>"))
    formats = _BUILT_IN_PERCENT | {
        number(shape, "numFmtId")
        for shape in styles.iter("{*}numFmt")
        if "%" in re.sub(r'"[^"]*"|\\.', "", shape.get("formatCode", ""))
    }
    used = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    if not (marked := {str(at) for at, style in used if number(style, "numFmtId") in formats}):
        return {}
    links = package.relations("xl/workbook.xml")
    found = {}
    for sheet in parse_xml(package["xl/workbook.xml"]).iter("{*}sheet"):
        part = next(links[key] for name, key in sheet.items() if name.endswith("}id"))
        cells = parse_xml(package[part]).iter("{*}c")
        found[sheet.get("name")] = {_place(c.get("r", "")) for c in cells if c.get("s") in marked}
    return found


def _place(reference: str) -> tuple[int, int]:
    letters, column = reference.rstrip("0123456789"), 0
    for letter in letters:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(reference[len(letters) :] or 0) - 1, column - 1
