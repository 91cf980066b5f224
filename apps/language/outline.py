"""Which line leads into which: a lead-in owns its list items, and a rule owns its provisos."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from apps.language import rules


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


def outline(lines: Sequence[str]) -> list[Node]:
    roots: list[Node] = []
    path: list[Node] = []
    for index, line in enumerate(lines):
        node = Node(index, rules.item_level(line))
        if node.level is None:
            if path and rules.PROVISO.match(line):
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
