"""The one kind of fact: a sentence, a labelled line, an FAQ's reply or a cell, with its exact place."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from apps.evidence.layers import Layer
from apps.language.sentences import Span
from apps.language.values.days import Days
from apps.language.values.qualifiers import Qualifiers

Origin = TypeVar("Origin")


class Form(StrEnum):
    SENTENCE = "sentence"
    LINE = "line"
    """A label with its value: 신청 기한: 12월 23일."""
    REPLY = "reply"
    """A sentence of the answer to a question that the document itself puts."""
    CELL = "cell"


class Genre(StrEnum):
    """What a table is, which its words often leave unsaid."""

    MENU = "menu"
    CALENDAR = "calendar"
    TIMETABLE = "timetable"

    @property
    def words(self) -> str:
        """What people call it."""
        return {"menu": "급식 식단 메뉴", "calendar": "행사 일정", "timetable": "시간표 수업"}[self]


class Named(NamedTuple):
    name: str
    value: str


@dataclass(frozen=True, eq=False)
class Fact(Generic[Origin]):
    chunk: Origin
    """Whatever the caller keeps the text in."""
    body: str
    """The text that the spans point into: one layer of the chunk."""
    span: Span
    """The sentence, line or table row that is cited."""
    leads: list[Span] = field(default_factory=list)
    """The lead-ins of a list item, or the rule that a proviso qualifies."""
    items: list[Span] = field(default_factory=list)
    """The list that it introduces."""
    provisos: list[Span] = field(default_factory=list)
    layer: Layer = Layer.TEXT

    # The rest is known only of a fact that was read with the whole of its document.
    form: Form = Form.SENTENCE
    value: str = ""
    """What it says, as it is told: without its marker or label, with its unit."""
    name: str = ""
    """What the value is: its column's name, its label, or the question that it answers."""
    keys: tuple[str, ...] = ()
    """What it is the value of: the cells that head its row, or the titles above its line."""
    beside: tuple[Named, ...] = ()
    """The other cells that describe the same thing."""
    path: tuple[str, ...] = ()
    """The document's title, its headings and the table's caption."""
    topics: tuple[str, ...] = ()
    """What else it is about: its table's lead-in, or the place and programme of its notice's one event."""
    genre: Genre | None = None
    days: tuple[Days, ...] = ()
    weekdays: frozenset[int] = frozenset()
    period: tuple[Days, ...] = ()
    """The time that its table or section covers."""
    qualifiers: Qualifiers = field(default_factory=dict)
    block: int = 0
    """Shared within a document by the facts of one table, article, reply or titled section."""
    record: tuple[int, ...] = ()
    """Shared within a block by the cells that describe one thing, or the sentences of one line."""
    column: int | None = None
    is_key: bool = False
    """It is one of the cells that head its row."""
    is_unsure: bool = False
    """OCR was not sure of it."""
    is_change: bool = False
    """It announces that something said earlier has changed."""
    was: str = ""
    """The value that it replaces, if it names one."""

    @property
    def text(self) -> str:
        return self.span.of(self.body)

    def reading(self, *, whole: bool = False) -> str:
        """As one passage. `whole` adds its provisos."""
        spans = [*self.leads, self.span, *self.items, *(self.provisos if whole else [])]
        return "\n".join(span.of(self.body) for span in spans)


@dataclass(frozen=True)
class Excerpt:
    """One layer of one chunk, as facts are read from it."""

    text: str
    layer: Layer = Layer.TEXT
    headings: tuple[str, ...] = ()
    """Below the document's title."""
    caption: str = ""
    table: tuple[tuple[str, ...], ...] = ()
    """The column names, then one row for each line of the text, with merged cells filled in."""
    unsure: frozenset[tuple[int, int]] = frozenset()
    """The row and column in `table` of each cell that OCR was not sure of."""
