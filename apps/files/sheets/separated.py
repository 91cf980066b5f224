"""CSV, and text that is cut by tabs, semicolons or bars."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator

from apps.files import limits
from apps.files.sheets.sheet import Gap, Place, Sheet
from apps.files.unreadable import Unreadable

_SEPARATORS = "\t,;|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
# What comes along when a table is copied from a chat or a page: ```csv and ```.
_FENCE = re.compile(r"\A```\w*(?=\n)|```\s*\Z")
_SNIFFED_ROWS, _SNIFFED_CHARACTERS = 200, 200_000
_ERROR = re.compile(r"#(?:REF!|N/A|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|SPILL!)")
csv.field_size_limit(limits.MOST_CHARACTERS)


def _lines(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def separator_of(text: str, expected: bool) -> str | None:
    """What cuts most lines into equally many cells. Prose has commas too, so it must be `expected` or clear."""
    if declared := _DECLARED_SEPARATOR.match(text):
        return declared[1]
    best, chosen = (0.0, 0), None
    for separator in _SEPARATORS:
        lines = itertools.islice(_lines(text[:_SNIFFED_CHARACTERS], separator), _SNIFFED_ROWS)
        rows = [row for row in lines if "".join(row).strip()]
        fewest = 1 if expected else 2
        widths = Counter(len(row) for row in rows if row[1:] and sum(map(bool, row)) >= fewest)
        for width, count in widths.most_common(1):
            sentences = sum(row[-1].rstrip().endswith(".") for row in rows)
            is_clear = count >= 3 and count >= 0.8 * len(rows) and sentences < count / 2
            if (expected or is_clear) and (count / len(rows), width) > best:
                best, chosen = (count / len(rows), width), separator
    return chosen


def separated_sheet(text: str, separator: str) -> Sheet:
    if declared := _DECLARED_SEPARATOR.match(text):
        text = text[declared.end() :]
    text = _FENCE.sub("", text) if text.startswith("```") else text
    if text.count(separator) > limits.MOST_CELLS:
        raise Unreadable("too_large", "cells")
    rows = [[cell.strip() for cell in row] for row in _lines(text, separator)]
    errors: list[Place] = []
    if _ERROR.search(text):
        for at, row in enumerate(rows):
            errors += ((at, column) for column, cell in enumerate(row) if _ERROR.fullmatch(cell))
    for at, column in errors:
        rows[at][column] = ""
    return Sheet("", rows, gaps={Gap.CELL_ERROR: errors} if errors else {})
