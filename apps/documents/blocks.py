"""What parsers and the chunker hand on. No Django here: they run in a child process."""

from dataclasses import dataclass, field
from enum import StrEnum


class Category(StrEnum):
    HEADING1 = "heading1"
    HEADING2 = "heading2"
    HEADING3 = "heading3"
    PARAGRAPH = "paragraph"
    LIST = "list"
    TABLE = "table"


class Standing(StrEnum):
    """How search treats a chunk."""

    IN_FORCE = "in_force"
    SPENT = "spent"
    """A deleted article or a 부칙 that has done its work. It ranks lower."""
    UNSEARCHED = "unsearched"
    """Shown with the document but never a hit, such as a heading."""


class Unreadable(Exception):
    """An expected way for a file to fail. `problems.py` has the wording for each code."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


@dataclass(frozen=True)
class Paragraph:
    text: str
    page: int | None = None


@dataclass(frozen=True)
class Heading:
    text: str
    level: int
    page: int | None = None


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]
    """The first row is the header."""
    caption: str = ""
    page: int | None = None


Block = Paragraph | Heading | Table


@dataclass(frozen=True)
class ReadingWarning:
    code: str
    pages: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Parsed:
    blocks: list[Block]
    title: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    warnings: list[ReadingWarning] = field(default_factory=list)


@dataclass(frozen=True)
class Piece:
    """A chunk before it is stored."""

    text: str
    category: Category
    heading_path: list[str]
    page: int | None = None
    caption: str = ""
    table: list[list[str]] | None = None
    standing: Standing = Standing.IN_FORCE


@dataclass(frozen=True)
class Reading:
    title: str
    pieces: list[Piece]
    metadata: dict[str, str]
    warnings: list[ReadingWarning]
