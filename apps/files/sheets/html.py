"""A web page's tables as one sheet. School systems export this under the name .xls."""

from collections.abc import Iterator

from apps.files import webpages
from apps.files.markup import outermost
from apps.files.sheets.sheet import StoredSheet


def html_sheets(text: str) -> Iterator[StoredSheet]:
    if (root := webpages.parse_page(text)) is None:
        return
    sheet, looks, top = StoredSheet(""), webpages.Looks(root), 0
    for table in root.iter("table"):
        hidden = webpages.hidden_columns(table, looks)
        for cell, row, column, _height, _width in webpages.placed_cells(table, looks):
            # A table that only lays out others has no values of its own.
            if column not in hidden and cell.find(".//table") is None:
                sheet.put((top + row, column), looks.runs(cell))
        top += sum(1 for _row in outermost(table, "tr"))
    yield sheet
