"""ODS, which stores each cell's text as it is shown."""

import contextlib
import datetime
from collections.abc import Iterator

from apps.files import limits
from apps.files.looks import Look, Run
from apps.files.markup import Element, attribute, name_of, outermost, parse_xml
from apps.files.packages import Package
from apps.files.sheets.sheet import Gap, Place, StoredSheet
from apps.files.unreadable import Unreadable

_SPACES = {"s": " ", "tab": " ", "line-break": "\n"}
_MOST_COLUMNS = 16_384


def ods_sheets(package: Package) -> Iterator[StoredSheet]:
    if b"encryption-data" in package.get("META-INF/manifest.xml", b""):
        raise Unreadable("password_protected")
    root = parse_xml(package["content.xml"])
    if (body := root.find("{*}body/{*}spreadsheet")) is None:
        raise Unreadable("unsupported_format")
    looks = {attribute(style, "name"): _look(style) for style in root.iter("{*}style")}
    for table in body.iterfind("{*}table"):
        is_hidden = looks.get(attribute(table, "style-name")) == Look.HIDDEN
        _fill(sheet := StoredSheet(attribute(table, "name"), is_hidden), table, looks)
        yield sheet


def _look(style: Element) -> Look:
    text = style.find("{*}text-properties")
    if attribute(style.find("{*}table-properties"), "display") == "false":
        return Look.HIDDEN
    if attribute(text, "text-line-through-style") not in ("", "none"):
        return Look.STRUCK
    offset = attribute(text, "text-position")  # "super 58%", "-33% 58%", "0% 100%"
    if offset.startswith(("sub", "-")):
        return Look.LOWERED
    return Look.RAISED if offset and not offset.startswith("0") else Look.PLAIN


def _repeats(parent: Element, axis: str, *names: str) -> Iterator[tuple[range, Element]]:
    at = 0
    for element in outermost(parent, *names):
        count = int(attribute(element, f"number-{axis}-repeated") or 1)
        yield range(at, at := at + count), element


def _is_hidden(line: Element) -> bool:
    return attribute(line, "visibility") in ("collapse", "filter")


def _fill(sheet: StoredSheet, table: Element, looks: dict[str, Look]) -> None:
    usual: dict[int, str] = {}
    for columns, column in _repeats(table, "columns", "table-column"):
        columns = columns[:_MOST_COLUMNS]
        usual |= dict.fromkeys(columns, attribute(column, "default-cell-style-name"))
        sheet.hidden_columns.update(columns if _is_hidden(column) else ())
    count = 0
    for rows, line in _repeats(table, "rows", "table-row"):
        for columns, cell in _repeats(line, "columns", "table-cell", "covered-table-cell"):
            if not len(cell) and not attribute(cell, "formula"):
                continue
            if (count := count + len(rows) * len(columns)) > limits.MOST_CELLS:
                raise Unreadable("too_large", "cells")
            sheet.hidden_rows.update(rows if _is_hidden(line) else ())
            for place in ((row, column) for row in rows for column in columns):
                style = attribute(cell, "style-name") or usual.get(place[1], "")
                _put(sheet, place, cell, looks.get(style, Look.PLAIN), looks)
    for box in table.iter("{*}text-box", "{*}custom-shape"):
        for paragraph in box.iter("{*}p"):
            sheet.text_boxes.append(sheet.read((0, 0), _runs(paragraph, Look.PLAIN, looks)))


def _put(
    sheet: StoredSheet, place: Place, cell: Element, look: Look, looks: dict[str, Look]
) -> None:
    paragraphs = cell.findall("{*}p")
    if cell.find("{*}annotation") is not None:
        sheet.gaps[Gap.COMMENT].append(place)
    if any(key.endswith("}value-type") and value == "error" for key, value in cell.items()):
        sheet.gaps[Gap.CELL_ERROR].append(place)
        return
    if attribute(cell, "formula") and not paragraphs:
        sheet.gaps[Gap.UNSAVED_FORMULA].append(place)
    sheet.put(
        place, (run for p in paragraphs for run in (*_runs(p, look, looks), ("\n", Look.PLAIN)))
    )
    with contextlib.suppress(ValueError):
        sheet.dates[place] = datetime.date.fromisoformat(attribute(cell, "date-value")[:10])
    height, width = (
        int(attribute(cell, f"number-{axis}-spanned") or 1) for axis in ("rows", "columns")
    )
    if height * width > 1:
        sheet.merges.append((*place, height, width))


def _runs(element: Element, look: Look, looks: dict[str, Look]) -> Iterator[Run]:
    look = looks.get(attribute(element, "style-name"), look)
    yield element.text or _SPACES.get(name_of(element), ""), look
    for child in element:
        yield from _runs(child, look, looks)
        yield child.tail or "", look
