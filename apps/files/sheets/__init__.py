"""A spreadsheet as it is shown: XLSX, XLS, ODS, separated text, or a web page named .xls."""

import re

from apps.files import limits
from apps.files.decoding import decode
from apps.files.packages import Package
from apps.files.sheets.separated import separated_sheet, separator_of
from apps.files.sheets.sheet import Sheet
from apps.files.unreadable import Unreadable

COMPOUND = b"\xd0\xcf\x11\xe0"


def sheets_of(content: bytes) -> list[Sheet]:
    """By its content, whatever its name says. Each reader is imported only when it is needed."""
    if content.startswith(b"PK\3\4"):
        package = Package(content)
        if "content.xml" in package:
            from apps.files.sheets.ods import ods_sheets

            found = ods_sheets(package)
        else:
            from apps.files.sheets.xlsx import xlsx_sheets

            found = xlsx_sheets(package)
    elif content.startswith(COMPOUND):
        from apps.files.sheets.xls import xls_sheets

        found = xls_sheets(content)
    elif re.match(r"\s*<.*?(?<=<)table", text := decode(content), re.DOTALL | re.IGNORECASE):
        from apps.files.sheets.html import html_sheets

        found = html_sheets(text)
    else:
        return [separated_sheet(text, separator_of(text, expected=True) or ",")]
    sheets, cells = [], 0
    for stored in found:
        if (cells := cells + stored.area) > limits.MOST_CELLS:
            raise Unreadable("too_large", "cells")
        sheets.append(stored.shown())
    return sheets


def shown_sheets(content: bytes) -> list[Sheet]:
    return [sheet for sheet in sheets_of(content) if not sheet.is_hidden]
