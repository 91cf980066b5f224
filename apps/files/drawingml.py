"""Text in shapes, which Excel and PowerPoint store alike."""

from collections.abc import Iterator

from apps.files.looks import Look, Run
from apps.files.markup import Element, is_on, name_of


def is_hidden_shape(shape: Element) -> bool:
    """Switched off in the selection pane."""
    about = shape.find("*/{*}cNvPr")
    return about is not None and is_on(about.get("hidden"))


def runs_of(paragraph: Element) -> Iterator[Run]:
    for child in paragraph:
        if (name := name_of(child)) == "br":
            yield "\n", Look.PLAIN
        elif name in ("r", "fld"):
            yield child.findtext("{*}t") or "", _look(child.find("{*}rPr"))


def _look(style: Element | None) -> Look:
    if style is None:
        return Look.PLAIN
    if style.get("strike", "noStrike") != "noStrike":
        return Look.STRUCK
    is_unfilled = style.find("{*}noFill") is not None and style.find("{*}ln/{*}solidFill") is None
    if is_unfilled or style.find("{*}solidFill/*/{*}alpha[@val='0']") is not None:
        return Look.HIDDEN
    if not (offset := float(style.get("baseline", "0").rstrip("%"))):
        return Look.PLAIN
    return Look.RAISED if offset > 0 else Look.LOWERED
