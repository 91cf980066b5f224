"""Put a report together in Markdown, numbering its sources as they are first cited."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from apps.language.text import one_line
from apps.reports.audit.auditing import Reference
from apps.reports.audit.syntax import escaped
from apps.reports.claims import Source


class Manuscript:
    def __init__(self, title: str) -> None:
        self._blocks = [f"# {escaped(title)}"]
        self._references: dict[str, Reference] = {}

    @property
    def references(self) -> tuple[Reference, ...]:
        return tuple(self._references.values())

    def heading(self, text: str) -> None:
        self._blocks.append(f"## {escaped(text)}")

    def block(self, markdown: str) -> None:
        self._blocks.append(markdown)

    def marks(self, sources: Iterable[Source]) -> str:
        marks = ""
        for source in sources:
            new = Reference(len(self._references) + 1, one_line(source.reference), source.chunk_id)
            marks += f"[{self._references.setdefault(source.chunk_id, new).number}]"
        return f" {marks}" if marks else ""

    def text(self) -> str:
        entries = "\n".join(f"{one.number}. {escaped(one.text)}" for one in self.references)
        listed = ["## " + _("참고문헌"), entries] if entries else []
        return "\n\n".join([*self._blocks, *listed]) + "\n"
