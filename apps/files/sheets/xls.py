"""XLS, the workbook of Excel 97 to 2003, which school systems still export."""

import io
import itertools
import struct
from collections.abc import Iterator
from typing import Any

import olefile
import xlrd

from apps.files.looks import Look
from apps.files.sheets.number_formats import BUILT_IN, number_format
from apps.files.sheets.sheet import Gap, StoredSheet
from apps.files.sheets.styles import CellStyle
from apps.files.unreadable import Unreadable

_OFFSETS = {1: Look.RAISED, 2: Look.LOWERED}
_WHITE = (255, 255, 255)
_SOLID = 1
# The kinds of record that xlrd passes over.
_BEGIN, _END, _CONTINUE, _OBJECT, _TEXT_OBJECT, _CONDITIONAL = 0x809, 0xA, 0x3C, 0x5D, 0x1B6, 0x1B0
_NOTE_OBJECT = 0x19
_WORKSHEET = 0x10


def xls_sheets(content: bytes) -> Iterator[StoredSheet]:
    with olefile.OleFileIO(io.BytesIO(content)) as compound:
        if compound.exists("EncryptedPackage"):
            raise Unreadable("password_protected")
        if not (name := next(filter(compound.exists, ("Workbook", "Book")), None)):
            raise Unreadable("unsupported_format", "old_office")
        stream = compound.openstream(name).read()
    try:
        book = xlrd.open_workbook(
            file_contents=stream, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        raise Unreadable("password_protected" if "encrypted" in str(error) else "corrupt") from None
    for source, records in itertools.zip_longest(book.sheets(), _extra_records(stream)):
        if source is not None:
            yield _sheet(book, source, records or [])


def _sheet(book: Any, source: Any, records: list[tuple[int, bytes]]) -> StoredSheet:
    sheet = StoredSheet(source.name, bool(source.visibility))
    may_be_coloured = any(kind == _CONDITIONAL for kind, _ in records)
    styles = [_style(book, style, may_be_coloured) for style in book.xf_list]
    sheet.hidden_rows = {at for at, row in source.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {
        at for at, column in source.colinfo_map.items() if column.hidden or not column.width
    }
    sheet.merges = [
        (top, left, end - top, right - left) for top, end, left, right in source.merged_cells
    ]
    sheet.gaps[Gap.COMMENT] += source.cell_note_map
    for row in range(source.nrows):
        cells = zip(source.row_types(row), source.row_values(row), strict=True)
        for column, (kind, value) in enumerate(cells):
            if value == "":
                continue
            style = styles[source.cell_xf_index(row, column)]
            if kind == xlrd.XL_CELL_ERROR:
                sheet.gaps[Gap.CELL_ERROR].append((row, column))
            elif kind == xlrd.XL_CELL_BOOLEAN:
                style.put_text(sheet, row, column, "TRUE" if value else "FALSE")
            elif kind != xlrd.XL_CELL_TEXT:
                style.put_number(sheet, row, column, float(value))
            elif changes := source.rich_text_runlist_map.get((row, column)):
                style.put_runs(sheet, row, column, _runs(book, value, changes))
            else:
                style.put_text(sheet, row, column, value)
    for text, changes in _text_boxes(records):
        runs = [(part, look or Look.PLAIN) for part, look in _runs(book, text, changes)]
        sheet.text_boxes += sheet.read((0, 0), runs).splitlines()
    return sheet


def _style(book: Any, style: Any, may_be_coloured: bool) -> CellStyle:
    # xlrd fills in the built-in formats as an American Excel shows them.
    stored = book.format_map.get(style.format_key)
    code = BUILT_IN.get(style.format_key) or (stored and stored.format_str) or "General"
    font, fill = book.font_list[style.font_index], style.background
    behind = None if may_be_coloured or fill.fill_pattern else _WHITE
    if fill.fill_pattern == _SOLID:
        behind = book.colour_map.get(fill.pattern_colour_index)
    is_unseen = behind and behind == book.colour_map.get(font.colour_index)
    return CellStyle(
        number_format(code, bool(book.datemode)), Look.HIDDEN if is_unseen else _look(font)
    )


def _look(font: Any) -> Look:
    return Look.STRUCK if font.struck_out else _OFFSETS.get(font.escapement, Look.PLAIN)


def _runs(book: Any, text: str, changes: list[tuple[int, int]]) -> list[tuple[str, Look | None]]:
    """`changes` says from which letter on each font is used."""
    starts = [0, *(start for start, _font in changes), len(text)]
    fonts = dict(enumerate(book.font_list))
    looks = [None, *(_look(fonts[font]) if font in fonts else None for _start, font in changes)]
    return [
        (text[start:end], look)
        for (start, end), look in zip(itertools.pairwise(starts), looks, strict=True)
    ]


def _extra_records(stream: bytes) -> Iterator[list[tuple[int, bytes]]]:
    """For each worksheet, its records about shapes and conditional formats."""
    at, depth, is_worksheet = 0, 0, False
    records: list[tuple[int, bytes]] = []
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        at += 4 + size
        if kind == _BEGIN:
            if not depth:
                is_worksheet, records = stream[at - size + 2] == _WORKSHEET, []
            depth += 1
        elif kind == _END:
            if not (depth := depth - 1) and is_worksheet:
                yield records
        elif depth == 1 and kind in (_OBJECT, _TEXT_OBJECT, _CONTINUE, _CONDITIONAL):
            records.append((kind, stream[at - size : at]))


def _text_boxes(records: list[tuple[int, bytes]]) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    """A text object follows its shape, and is continued by its letters and then by their fonts."""
    is_note = False
    following = iter(records)
    for kind, body in following:
        if kind == _OBJECT:
            is_note = body[4:5] == bytes([_NOTE_OBJECT])
        elif kind == _TEXT_OBJECT and not is_note:
            units, letters = struct.unpack_from("<H", body, 10)[0], b""
            while len(letters) < 2 * units and (part := next(following, (0, b""))[1]):
                letters += part[1:] if part[0] else part[1:].decode("latin-1").encode("utf-16-le")
            fonts = next(following, (0, b""))[1] if units else b""
            changes = [struct.unpack_from("<HH", fonts, at) for at in range(0, len(fonts) - 15, 8)]
            yield letters.decode("utf-16-le", "replace"), changes
