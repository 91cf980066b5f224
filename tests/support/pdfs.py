"""Small PDFs, typeset for the test that needs them."""

import sys
from pathlib import Path

import typst


def pdf(markup):
    source = f'#set text(font: "Noto Sans CJK KR", lang: "ko")\n{markup}'
    return typst.compile(source.encode(), font_paths=[Path(sys.prefix) / "fonts"])
