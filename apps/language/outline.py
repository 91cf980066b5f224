"""Which line leads into which: a lead-in owns its list items, and a rule owns its provisos."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from apps.language import rules

_QUALIFIES = re.compile(r"^※\s?(?:단[,: ]|다만|위 |상기)|예외|제외")
# A word's first two syllables stand for it, whatever its particle or ending.
_WORD = re.compile(
    r"(?<![가-힣])(?!학생|학교|있[습는으]|없[습는으]|않[습는으]|합니|주세|바랍|경우)[가-힣]{2}"
)
_LINES_ABOVE = 12


@dataclass
class Node:
    line: int
    """The index of the line."""
    level: int | None
    """Its kind of list marker, if it has one."""
    items: list["Node"] = field(default_factory=list)
    provisos: list[int] = field(default_factory=list)

    def lines(self) -> Iterator[int]:
        yield self.line
        for item in self.items:
            yield from item.lines()
        yield from self.provisos


def _bears_on(note: str, above: Sequence[str]) -> bool:
    """A ※ note qualifies the lines above it only if it says so, or shares a word with them."""
    if not note.startswith("※") or _QUALIFIES.search(note):
        return True
    lines = [line for line in above[-_LINES_ABOVE:] if not line.startswith("※")]
    return any(word in line for word in _WORD.findall(note) for line in lines)


def outline(lines: Sequence[str]) -> list[Node]:
    roots: list[Node] = []
    path: list[Node] = []
    for index, line in enumerate(lines):
        node = Node(index, rules.item_level(line))
        if node.level is None:
            if path and rules.PROVISO.match(line) and _bears_on(line, lines[path[0].line : index]):
                path[0].provisos.append(index)
                continue
            path = []
        else:
            # A marker already in use returns to its depth; a new kind of marker goes one deeper.
            levels = [ancestor.level for ancestor in path]
            if node.level in levels:
                del path[levels.index(node.level) :]
        (path[-1].items if path else roots).append(node)
        path.append(node)
    return roots
