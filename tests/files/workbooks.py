"""Small workbooks, built for the test that needs them."""

import io

import xlsxwriter
import xlwt

from tests.documents.samples import zipped

FEES = [["강좌", "평가", "수강료"], ["로봇", "교체 검토", "32,000원"], ["바둑", "우수", "27,000원"]]


def xlsx(fill, rows=FEES):
    """`fill` gets the sheet, and a function that makes a format."""
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet("안내")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        fill(sheet, lambda **style: book.add_format(style))
    return file.getvalue()


def xls(fill, rows=FEES):
    book = xlwt.Workbook()
    sheet = book.add_sheet("안내", cell_overwrite_ok=True)
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    fill(sheet)
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(table):
    styles = '<style name="old"><text-properties text-line-through-style="solid"/></style>'
    body = f'<body><spreadsheet><table name="안내">{table}</table></spreadsheet></body>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "content.xml": f"<document-content>{styles}{body}</document-content>",
        }
    )
