"""Lay out line charts for templates/evaluation/_chart.html, which needs no script or inline style."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

# Small, so that its text stays legible when a phone shrinks it.
WIDTH, HEIGHT = 400, 200
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 384, 12, 172
_STEPS = 4
_MOST_DATES = 4
_MOST_MARKERS = 31


@dataclass(frozen=True)
class Tick:
    at: int
    text: str


@dataclass(frozen=True)
class Series:
    name: str
    path: str
    points: list[tuple[int, int]]


@dataclass(frozen=True)
class Chart:
    title: str
    series: list[Series]
    levels: list[Tick]
    dates: list[Tick]
    rows: list[tuple[str, list[str]]]
    """The same values as a table."""
    box = f"0 0 {WIDTH} {HEIGHT}"
    left, right = _LEFT, _RIGHT


def points(share: float | None) -> str:
    """A share as people read it: out of 100."""
    return "—" if share is None else f"{100 * share:.1f}"


def line_chart(
    title: str,
    dates: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    *,
    counts: bool = False,
) -> Chart:
    """Of shares, unless `counts`. A missing value breaks its line and is never drawn as zero."""
    highest = max((value or 0 for values in series.values() for value in values), default=0)
    top = _STEPS * max(1, math.ceil(highest / _STEPS)) if counts else 1.0

    def x(index: int) -> int:
        along = index / (len(dates) - 1) if dates[1:] else 0.5
        return round(_LEFT + (_RIGHT - _LEFT) * along)

    def y(value: float) -> int:
        return round(_BOTTOM - (_BOTTOM - _TOP) * value / top)

    def drawn(name: str, values: Sequence[float | None]) -> Series:
        known = {at: (x(at), y(value)) for at, value in enumerate(values) if value is not None}
        path = "".join(f"{'L' if at - 1 in known else 'M'}{a} {b}" for at, (a, b) in known.items())
        return Series(name, path, list(known.values()) if len(dates) <= _MOST_MARKERS else [])

    def told(value: float | None) -> str:
        return str(value) if counts else points(value)

    levels = [top * step / _STEPS for step in range(_STEPS + 1)]
    named = {round(n * (len(dates) - 1) / (_MOST_DATES - 1)) for n in range(_MOST_DATES)}
    return Chart(
        title,
        [drawn(name, values) for name, values in series.items()],
        [Tick(y(level), f"{level if counts else 100 * level:.0f}") for level in levels],
        [
            Tick(x(index), date.partition(" ")[0])
            for index, date in enumerate(dates)
            if index in named
        ],
        [(date, [told(values[at]) for values in series.values()]) for at, date in enumerate(dates)],
    )
