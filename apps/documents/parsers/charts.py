"""The values behind a chart. 한글, Word and PowerPoint all store them as DrawingML."""

from apps.documents.blocks import Block, Category, Figure, Paragraph
from apps.documents.parsers.markup import Element, parse_xml


def chart(content: bytes | None, caption: str = "") -> list[Block]:
    if not content:
        return [Figure(caption=caption, category=Category.CHART)]
    root = parse_xml(content)
    title = "".join(run.text or "" for run in root.iterfind("{*}chart/{*}title//{*}t"))
    lines = [_series(series) for series in root.iterfind(".//{*}ser")]
    text = "\n".join(filter(None, [title, *lines]))
    return [Figure(caption=caption or title, text=text, category=Category.CHART)]


def _series(series: Element) -> str:
    labels = _points(series, "cat") or _points(series, "xVal")
    values = _points(series, "val") or _points(series, "yVal")
    cells = [f"{labels[at]}: {value}" if at in labels else value for at, value in values.items()]
    return " | ".join(filter(None, [series.findtext("{*}tx//{*}v"), *cells]))


def _points(series: Element, name: str) -> dict[str, str]:
    points = series.iterfind(f"{{*}}{name}//{{*}}pt")
    return {point.get("idx"): point.findtext("{*}v") or "" for point in points}


def diagram(content: bytes | None) -> list[Block]:
    """The words of a SmartArt diagram."""
    paragraphs = parse_xml(content).iterfind(".//{*}p") if content else []
    return [Paragraph("".join(run.text or "" for run in p.iter("{*}t"))) for p in paragraphs]
