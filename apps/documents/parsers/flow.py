"""A paragraph as it is walked: its text, and the tables, notes and pictures anchored in it."""

from collections.abc import Iterable
from dataclasses import replace

from apps.documents.blocks import Block, Category, Heading, Paragraph, text_of

# A word processor's heading style on more text than this is only a way to indent.
_LONGEST_HEADING = 80


class Flow:
    def __init__(self, label: str = "", level: int | None = None) -> None:
        self._label, self._level = label, level
        self._text: list[str] = []
        self._equations: list[str] = []
        self._blocks: list[Block] = []
        self._floating: list[Block] = []

    def write(self, text: str | None) -> None:
        self._text.append(text or "")

    def equation(self, script: str) -> None:
        self._equations.append(script := " ".join(script.split()))
        self.write(f" {script} ")

    def insert(self, blocks: Iterable[Block]) -> None:
        """Something that stands between the text before it and the text after it."""
        self._flush()
        self._blocks += blocks

    def anchor(self, blocks: Iterable[Block]) -> None:
        """Something that must not break the sentence it is tied to."""
        self._floating += blocks

    def blocks(self) -> list[Block]:
        self._flush()
        return self._blocks + self._floating

    def _flush(self) -> None:
        text, self._text = "".join(self._text).strip(), []
        if not text:
            return
        is_equation = self._equations == [text]
        if self._label:
            text, self._label = f"{self._label}{'' if text[0] == '(' else ' '}{text}", ""
        if self._level and len(text) <= _LONGEST_HEADING and not text.endswith("다."):
            self._blocks.append(Heading(text, self._level))
        else:
            category = Category.EQUATION if is_equation else Category.PARAGRAPH
            self._blocks.append(Paragraph(text, category=category))


def plain(blocks: Iterable[Block]) -> str:
    return " ".join(filter(None, map(text_of, blocks)))


def as_category(blocks: Iterable[Block], category: Category) -> list[Block]:
    text = plain(blocks)
    return [Paragraph(text, category=category)] if text.strip() else []


def on_page(blocks: Iterable[Block], page: int | None) -> list[Block]:
    return [replace(block, page=page) for block in blocks]
