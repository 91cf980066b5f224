"""What the usual formats need, imported once by the server that the readers are forked from."""

# ruff: noqa: F401
import chardet
import markdown_it.tree

from apps.documents.parsers import child, hwp, hwpx, word
from apps.documents.parsers.pdf import layout, pages
from apps.files import stylesheets
from apps.files.sheets import xlsx
